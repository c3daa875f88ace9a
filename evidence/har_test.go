package evidence_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/fidelity/fidelity/evidence"
)

func harOf(entries ...string) string {
	return `{"log":{"entries":[` + strings.Join(entries, ",") + `]}}`
}

func read(t testing.TB, text string) *evidence.Capture {
	t.Helper()
	c, err := evidence.Loader{}.Read(t.Context(), "test.har", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

// answered returns an entry for a GET, with these members in its response.
func answered(response string) string {
	return `{"request":{"method":"GET","url":"http://app.test/a"},"response":{` + response + `}}`
}

// withContent returns an entry for a GET that was answered 200 with JSON, with these members in its content.
func withContent(content string) string {
	return answered(`"status":200,"content":{"mimeType":"application/json",` + content + `}`)
}

func requestTo(url string) string { return `{"request":{"method":"GET","url":` + quoted(url) + `}}` }

func inBase64(text string) string {
	return `"encoding":"base64","text":"` + base64.StdEncoding.EncodeToString([]byte(text)) + `"`
}

func compressed(coding, text string) string {
	var out bytes.Buffer
	var w io.WriteCloser
	switch coding {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "br":
		w = brotli.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	case "deflate":
		w = zlib.NewWriter(&out)
	default:
		w, _ = flate.NewWriter(&out, flate.BestCompression)
	}
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func encoded(coding, content string) string {
	return answered(`"status":200,"headers":[{"value":"` + coding + `","name":"Content-Encoding"}],` +
		`"content":{"mimeType":"application/json",` + content + `}`)
}

func TestRequestLines(t *testing.T) {
	for url, want := range map[string]string{
		"HTTP://App.Test:80":                   "http://app.test / ",
		"https://app.test:0443?a=1;b=2#top?x":  "https://app.test / a=1;b=2",
		"https://app.test:8443/a%2Fb/a+b?q=1%": "https://app.test:8443 /a%2Fb/a+b q=1%",
		"http://user:p@ss@app.test:/a/../b/":   "http://app.test /a/../b/ ",
		"ws://[0:0:0:0:0:0:0:1]:81/s":          "ws://[::1]:81 /s ",
		"http://bücher.test/é":                 "http://xn--bcher-kva.test /é ",
		"http://0x7f.1/":                       "http://127.0.0.1 / ",
		"http://my_service:3000/":              "http://my_service:3000 / ",
	} {
		r := read(t, harOf(requestTo(url))).Records[0]
		equal(t, url, r.Origin+" "+r.Request.Path+" "+r.Request.Query, want)
	}
}

func TestUnusableEntriesAreKeptWithTheirReason(t *testing.T) {
	cases := map[string]evidence.Reason{
		`null`: evidence.RequestUnavailable, `7`: evidence.RequestUnavailable, `{"request":[]}`: evidence.RequestUnavailable,
		`{"request":{"method":"GET","url":null}}`:                  evidence.URLRedacted,
		`{"request":{"method":"","url":7}}`:                        evidence.URLUnparseable,
		`{"request":{"method":"CONNECT","url":"app.test:443"}}`:    evidence.URLUnparseable,
		`{"request":{"method":null,"url":"http://app.test/"}}`:     evidence.MethodUnavailable,
		`{"request":{"method":"FOO-BAR","url":"http://app.test"}}`: "",
	}
	for _, url := range []string{
		"data:text/plain,http://a/", "about:blank", "/relative", "file:///a", "blob:http://app.test/1", "https://[app.test/a",
		"http:///a", "http://a b/", "http://app.test:99999/", "http://app\t.test/", `http://app.test\a`, "http://1.2.3.999/",
	} {
		cases[requestTo(url)] = evidence.URLUnparseable
	}
	for entry, want := range cases {
		records := read(t, harOf(entry, requestTo("http://app.test/next"))).Records
		equal(t, entry, []any{records[0].Unusable, records[1].Ordinal, records[1].Request.Path}, []any{want, 1, "/next"})
	}
}

func TestStatuses(t *testing.T) {
	for response, want := range map[string]int{
		`"status":0`: 0, ``: 0, `"status":-1`: 0, `"status":"200"`: 0, `"status":null`: 0, `"status":1e999`: 0,
		`"status":200,"_error":""`: 200, `"status":2.04e2`: 204, `"status":500,"status":404`: 404,
	} {
		equal(t, response, read(t, harOf(answered(response))).Records[0].Status, want)
	}
}

func TestUnusedFieldsCannotFail(t *testing.T) {
	r := read(t, `{"_x":[{}],"log":{"pages":7,"creator":null,"entries":[{"time":null,"timings":"x","_anything":{"request":1},
		"request":{"method":"GET","url":"http://app.test/a","httpVersion":"h3","headers":{"a":1},"cookies":3,"queryString":null},
		"response":{"status":200,"headers":[{"name":"a","value":["a"]},null,{"name":7},{},{"name":"\u0061"},{"names":""},[]],
		"content":{"size":"big","text":"hi","mimeType":{},"params":4}}}]}}`).Records[0]
	equal(t, "record", []any{r.Status, r.Response.Text, r.Duration}, []any{200, "hi", time.Duration(0)})
}

func startedAt(starts ...string) string {
	for i, start := range starts {
		starts[i] = `{"startedDateTime":"` + start + `","request":{"method":"GET","url":"http://app.test/a"}}`
	}
	return harOf(starts...)
}

func TestStartTimes(t *testing.T) {
	for start, want := range map[string]string{
		"2026-03-02T12:00:05.1234567+03:00": "09:00:05.1234567", "2026-03-02T10:00:05+0100": "09:00:05",
		"2026-03-02 09:00:05.5Z": "09:00:05.5", "2026-03-02T09:00:05": "09:00:05", "2026-03-02T10:00+01:00": "09:00:00",
		"2026-03-02t09:00:05z": "09:00:05", "Mon, 02 Mar 2026 09:00:05 GMT": "09:00:05",
		"Mon Mar 02 2026 10:00:05 GMT+0100 (Central European Time)": "09:00:05",
	} {
		equal(t, start, read(t, startedAt(start)).Records[0].Start.Format(time.RFC3339Nano), "2026-03-02T"+want+"Z")
	}
}

func TestOrder(t *testing.T) {
	for want, text := range map[string]string{
		"[2 0 1]": startedAt("2026-03-02T09:00:01Z", "2026-03-02T09:00:01.000Z", "2026-03-02T10:00:00+01:00"),
		"[0 1 2]": startedAt("2026-03-02T09:00:02Z", "2026-03-02T09:00:01Z", ""),
		"[1 0]":   startedAt("2026-03-02T09:00:00.0000000002Z", "2026-03-02T09:00:00.00000000019Z"),
	} {
		var got []int
		for _, r := range read(t, text).InOrder() {
			got = append(got, r.Ordinal)
		}
		equal(t, "order", fmt.Sprint(got), want)
	}
}

func TestRequestBodies(t *testing.T) {
	const params = `"params":[{"name":"a","value":"1"},{"name":"b c","value":"&"}]`
	for postData, want := range map[string]string{
		`null`: "", `{}`: "", `{"text":null}`: "", `{"mimeType":"","text":""}`: "", `{"mimeType":"a/b","params":[]}`: "",
		`{` + params + `}`: "a=1&b+c=%26",
		`{"mimeType":"a/b","text":"",` + params + `}`:  "a=1&b+c=%26",
		`{"mimeType":"a/b","text":"x",` + params + `}`: "x",
	} {
		body := read(t, harOf(`{"request":{"method":"POST","url":"http://app.test/","postData":`+postData+`}}`)).Records[0].Request.Body
		equal(t, postData, []any{body.Text, body.Kind == evidence.NoBody}, []any{want, want == ""})
	}
}

func TestResponseBodies(t *testing.T) {
	const value = `{"a":1}`
	zipped, mebibyte := compressed("gzip", value), `["`+strings.Repeat("x", 1<<20-2)
	chunks := func(encode func([]byte) string, data string) string {
		return `"text":` + quoted(`["`+encode([]byte(data[:7]))+`","`+encode([]byte(data[7:]))+`"]`)
	}
	type body struct {
		kind evidence.BodyKind
		text string
	}
	parsed, unrecorded, none := body{evidence.JSONBody, value}, body{evidence.UnrecordedBody, ""}, body{}
	cases := map[string]struct {
		entry string
		want  body
	}{
		"no text":               {withContent(`"size":12`), unrecorded},
		"no text, size 0":       {withContent(`"size":0`), unrecorded},
		"no content":            {answered(`"status":200`), unrecorded},
		"empty but with a size": {withContent(`"text":"","size":331`), unrecorded},
		"empty":                 {withContent(`"text":"","size":0`), none},
		"size -1":               {withContent(`"size":-1,"text":` + quoted(value)), parsed},
		"size too large":        {withContent(`"size":9999,"text":` + quoted(value)), parsed},
		"cut by Firefox":        {withContent(`"size":3000000,"text":` + quoted(mebibyte)), body{evidence.CutBody, mebibyte}},
		"304 from the cache":    {answered(`"status":304,"content":{"text":"cached"}`), none},
		"204 without text":      {answered(`"status":204,"content":{"size":-1}`), none},
		"HEAD":                  {strings.Replace(withContent(`"size":50`), "GET", "HEAD", 1), none},
		"base64":                {withContent(inBase64(value)), parsed},
		"base64 in lines":       {withContent(`"encoding":"base64","text":"eyJh\r\n IjoxfQ"`), parsed},
		"bad base64":            {withContent(`"encoding":"base64","text":"!!"`), unrecorded},
		"bytes":                 {withContent(inBase64("\xfe\x00")), body{evidence.BinaryBody, "\xfe\x00"}},
		"utf-8":                 {withContent(`"encoding":"utf-8","text":` + quoted(value)), parsed},
		"unknown encoding":      {withContent(`"encoding":"rot13","text":"x"`), unrecorded},
		"gzip, decoded":         {encoded("gzip", `"text":`+quoted(value)), parsed},
		"br, decoded":           {encoded("br", inBase64(value)), parsed},
		"br, a decoded image":   {encoded("br", inBase64("\x89PNG\r\n\x1a\n\x00")), body{evidence.BinaryBody, "\x89PNG\r\n\x1a\n\x00"}},
		"gzip with no header":   {withContent(inBase64(zipped)), body{evidence.BinaryBody, zipped}},
		"gzip, cut off":         {encoded("gzip", inBase64(zipped[:14])), body{evidence.BinaryBody, zipped[:14]}},
		"bare deflate":          {encoded("deflate", inBase64(compressed("bare", value))), parsed},
		"two codings":           {encoded("gzip, BR", inBase64(compressed("br", zipped))), parsed},
		"base64 chunks":         {encoded("gzip", chunks(base64.StdEncoding.EncodeToString, zipped)), parsed},
		"labelled chunks":       {encoded("gzip", `"encoding":"base64",`+chunks(base64.StdEncoding.EncodeToString, zipped)), parsed},
		"hex chunks":            {encoded("gzip", chunks(hex.EncodeToString, zipped)), parsed},
		"br chunks":             {encoded("br", chunks(base64.StdEncoding.EncodeToString, compressed("br", value))), parsed},
		"damaged chunks":        {encoded("gzip", chunks(hex.EncodeToString, zipped[:14])), unrecorded},
		"a real list":           {encoded("br", `"text":"[\"face\",\"beef\"]"`), body{evidence.JSONBody, `["face","beef"]`}},
	}
	for name, c := range cases {
		if got := read(t, harOf(c.entry)).Records[0].Response; (body{got.Kind, got.Text}) != c.want {
			t.Errorf("%s: got kind %d, %.40q; want kind %d, %.40q", name, got.Kind, got.Text, c.want.kind, c.want.text)
		}
	}
	for _, coding := range []string{"gzip", "br", "zstd", "deflate"} {
		got := read(t, harOf(encoded(coding, inBase64(compressed(coding, value))))).Records[0].Response
		equal(t, coding, got.JSON.Get("a").Text(), "1")
	}
}

func TestWhatIsOnlyLabelledJSONIsText(t *testing.T) {
	for _, text := range []string{
		"404 page not found", "{\"a\":1}\n{\"a\":2}", "NaN", "<html>", ")]}',\n{\"a\":1}", "while(1);{}", "\ufeff{}",
		strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000),
	} {
		got := read(t, harOf(withContent(`"text":`+quoted(text)))).Records[0].Response
		if got.Kind != evidence.TextBody || got.Text != text {
			t.Errorf("%.20q: got kind %d, %.20q", text, got.Kind, got.Text)
		}
	}
}

func TestBodiesAreUnescapedOnceAndExactly(t *testing.T) {
	for written, want := range map[string]string{
		`[\"\\u00e9\\\"\",9007199254740993]`: `["\u00e9\"",9007199254740993]`, `\u00e9\/\ud83d\ude00`: "é/😀",
		`\ud800`: "\xed\xa0\x80", `\ud801`: "\xed\xa0\x81", "\xff": "\xff",
	} {
		equal(t, written, read(t, harOf(withContent(`"text":"`+written+`"`))).Records[0].Response.Text, want)
	}
}

func TestCredentialsAreNotKept(t *testing.T) {
	c := read(t, harOf(`{"request":{"method":"GET","url":"http://me:SECRET@app.test/a","headers":[{"name":"Authorization","value":"SECRET"}]},
		"response":{"status":200,"headers":[{"name":"Set-Cookie","value":"SECRET"},{"name":"X-Account-Id","value":"SECRET"},
		{"name":"X-Page-Token","value":"SECRET"},{"name":"location","value":"http://me:SECRET@app.test/b@c"},
		{"name":"Link","value":["<http://me:SECRET@app.test/?page=2>","</?page=9>"]},{"name":"X-Total-Count","value":"12"}]}}`))
	equal(t, "headers", c.Records[0].Headers, []evidence.Header{
		{Name: "location", Value: "http://app.test/b@c"}, {Name: "Link", Value: "<http://app.test/?page=2>, </?page=9>"},
		{Name: "X-Total-Count", Value: "12"},
	})
	if all := fmt.Sprintf("%+v", c); strings.Contains(all, "SECRET") {
		t.Errorf("a credential is in %s", all)
	}
}

func TestWarnings(t *testing.T) {
	image, whole := answered(`"status":200,"content":{"mimeType":"image/png","size":9}`), withContent(`"text":"{}"`)
	for text, want := range map[string]string{
		harOf(withContent(`"size":9`), withContent(`"size":9`), whole): "saved without bodies (2 of 3",
		harOf(image): "saved without bodies (1 of 1",
		harOf(encoded("gzip", inBase64("\x1f\x8b"))): "left compressed",
		harOf(withContent(`"_file":"a.json"`)):       "attached files are missing",
		harOf(answered(`"status":"200"`)):            "nothing in it is compared",
		harOf(image, image, whole):                   "",
		harOf(answered(`"status":204`)):              "",
	} {
		if got := strings.Join(read(t, text).Warnings(), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestRealExportsGiveTheirJSON(t *testing.T) {
	for name, ordinal := range map[string]int{
		"browsermob-brotli.har": 0, "chrome-pastries.har": 5,
		"playwright-notes.har.zip": 1, "pollyjs.har": 0, "proxyman-graphql.har": 0,
	} {
		equal(t, name, load(t, shared(t, "har/"+name)).Records[ordinal].Response.Kind, evidence.JSONBody)
	}
	equal(t, "attached", len(load(t, shared(t, "har/playwright-attached/fruits.har")).Records[0].Response.Text), 762)
}
