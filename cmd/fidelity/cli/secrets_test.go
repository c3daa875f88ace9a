package cli

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/serve"
)

// madeUp returns a credential of one side, which needs escaping everywhere. Both its halves start with a mark to look for.
func madeUp(side string, n int) string {
	return fmt.Sprintf("Zqx%s%dk7Vm/Zqx9%d+w2%sRt&8==", side, n, n, side)
}

// A madeUpCall is a line such as "GET /a?b=c", and the media type and text of each body.
type madeUpCall struct{ line, sentType, sent, answerType, answer string }

func quote(s string) string {
	text, _ := json.Marshal(s)
	return string(text)
}

func answering(mediaType, text string) madeUpCall { return madeUpCall{"GET ", "", "", mediaType, text} }
func sending(mediaType, text string) madeUpCall {
	return madeUpCall{"POST ", mediaType, text, "application/json", "{}"}
}

// namings are the ways in which a recording names a credential.
func namings() []func(string) madeUpCall {
	const asJSON = "application/json"
	inJSON := func(format string, spell func(string) string) func(string) madeUpCall {
		return func(s string) madeUpCall {
			return answering(asJSON, fmt.Sprintf(format, strings.Trim(quote(spell(s)), `"`)))
		}
	}
	same := func(s string) string { return s }
	return []func(string) madeUpCall{
		inJSON(`{"token":"%s"}`, same),
		inJSON(`{"secrets":{"STRIPE":"%s"}}`, same),
		inJSON(`{"credentials":[{"id":1,"github":{"pat":"%s"}}]}`, same),
		inJSON(`{"env":[{"name":"DB_PASSWORD","value":"%s"}]}`, same),
		inJSON(`{"link":"http://app.test/join?a=1&token=%s"}`, url.QueryEscape),
		inJSON(`{"link":"/in?next=%s"}`, func(s string) string { return url.QueryEscape("/a?api_key=" + url.QueryEscape(s)) }),
		inJSON(`{"dsn":"postgres://app:%s@db/x"}`, url.QueryEscape),
		inJSON(`{"dsn":"Server=db;Password=%s;Port=1"}`, same),
		inJSON(`{"error":"bad header Authorization: Bearer %s (expired)"}`, same),
		inJSON(`{"error":"sent Basic %s"}`, func(s string) string { return base64.StdEncoding.EncodeToString([]byte("bo:" + s)) }),
		inJSON(`{"config":"db:\n  password: %s\n"}`, same),
		inJSON(`{"command":"login --password %s --verbose"}`, same),
		inJSON(`{"command":"curl -u bo:%s app.test"}`, same),
		inJSON(`{"tokens":{"access":"%s"}}`, same),
		func(s string) madeUpCall {
			return answering("text/xml", `<meta content="`+html.EscapeString(s)+`" name="csrf-token"/>`)
		},
		inJSON(`{"raw":"{\"secret\":\"%s\"}"}`, same),
		func(s string) madeUpCall {
			return answering("application/xml", `<a><n>1</n><w:Password type="text">`+html.EscapeString(s)+`</w:Password></a>`)
		},
		func(s string) madeUpCall { return answering("text/xml", `<a apiKey="`+html.EscapeString(s)+`"/>`) },
		func(s string) madeUpCall {
			return answering("application/x-ndjson", `{"n":1}`+"\n"+`{"token":`+quote(s)+"}\n")
		},
		func(s string) madeUpCall { return answering("text/event-stream", `data: {"token":`+quote(s)+"}\n\n") },
		func(s string) madeUpCall { return madeUpCall{"GET ?token=" + url.QueryEscape(s), "", "", asJSON, "{}"} },
		func(s string) madeUpCall {
			return sending("application/x-www-form-urlencoded", "pw="+url.QueryEscape(s))
		},
		func(s string) madeUpCall {
			return sending("multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\n"+s+"\r\n--b--\r\n")
		},
		func(s string) madeUpCall {
			return sending(asJSON, `{"query":`+quote(`mutation { login(password: "`+s+`") { ok } }`)+`}`)
		},
		func(s string) madeUpCall {
			return sending(asJSON, `{"query":"mutation ($p: String) { login(password: $p) { ok } }","variables":{"p":`+quote(s)+`}}`)
		},
	}
}

// showings are the calls in which a credential shows with no name.
func showings(s string, n int) []madeUpCall {
	const asJSON = "application/json"
	encoded := base64.StdEncoding.EncodeToString([]byte("user:" + s))
	return []madeUpCall{
		{fmt.Sprintf("GET /api/check%d/%s", n, url.QueryEscape(s)), "", "", asJSON, `{"why":` + quote("no "+s+" here") + `}`},
		{fmt.Sprintf("POST /api/shown%d?q=%s", n, url.QueryEscape(url.QueryEscape(s))), asJSON, `{"note":` + quote(s) + `}`, asJSON, fmt.Sprintf(
			`{"id":%d,"by":{%s:1},"page":%s,"encoded":%q,"long":%s,"inner":%s}`, n, quote(s), quote("<p>"+html.EscapeString(s)), encoded,
			quote(strings.Repeat("ab ", 35)+s), quote(strings.ReplaceAll(quote(s), "/", `\/`)))},
	}
}

// leakyFiles writes a side's two recordings: one that names its credentials, and one that shows them.
func leakyFiles(t *testing.T, dir, side string) (named, shown []madeUpCall) {
	for i, naming := range namings() {
		call := naming(madeUp(side, i))
		call.line = strings.Replace(call.line, " ", fmt.Sprintf(" /api/named%d", i), 1)
		named, shown = append(named, call), append(shown, showings(madeUp(side, i), i)...)
	}
	writeCalls(t, filepath.Join(dir, side, "1-shown.har"), shown)
	writeCalls(t, filepath.Join(dir, side, "2-named.har"), named)
	writeCalls(t, filepath.Join(dir, side+".har"), append(shown[:len(shown):len(shown)], named...))
	return named, shown
}

func writeCalls(t *testing.T, path string, calls []madeUpCall) {
	var entries []string
	for _, c := range calls {
		method, target, _ := strings.Cut(c.line, " ")
		entries = append(entries, fmt.Sprintf(
			`{"request":{"method":%q,"url":%s,"postData":{"mimeType":%q,"text":%s}},"response":{"status":200,"content":{"mimeType":%q,"text":%s}}}`,
			method, quote("http://app.test"+target), c.sentType, quote(c.sent), c.answerType, quote(c.answer)))
	}
	writeMadeUp(t, path, `{"log":{"entries":[`+strings.Join(entries, ",")+`]}}`)
}

func writeMadeUp(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// noLeak looks for the credentials' mark, also as base64 spells it after "user:" and "bo:".
func noLeak(t *testing.T, where, text string) {
	t.Helper()
	for _, mark := range []string{"zqx", strings.ToLower("dXNlcjpacXh"), strings.ToLower("Ym86WnF4")} {
		if at := strings.Index(strings.ToLower(text), mark); at >= 0 {
			t.Errorf("%s shows %q", where, text[max(0, at-80):min(len(text), at+60)])
		}
	}
}

func printed(t *testing.T, args ...string) string {
	var out bytes.Buffer
	if status := Run(t.Context(), Extensions{}, args, nil, &out, &out); status > statusFailed {
		t.Fatalf("%v: status %d: %s", args, status, &out)
	}
	return out.String()
}

func TestNoReportShowsACredentialThatWasOnceNamed(t *testing.T) {
	dir := t.TempDir()
	leakyFiles(t, dir, "a")
	leakyFiles(t, dir, "b")
	t.Chdir(dir)
	for _, command := range []string{"diff a.har b.har", "diff a b", "compare -e a.har -p b.har", "compare -e a.har -p b -p a/1-shown.har"} {
		files := []string{"r.txt", "r.json", "r.html", "r.xml", "r.md"}
		args := strings.Fields(command + " -vvv --details --list-unverified -o " + strings.Join(files, " -o "))
		noLeak(t, command+", in its log,", printed(t, args...))
		for _, file := range files {
			text, _ := os.ReadFile(file)
			noLeak(t, command+" -o "+file, string(text))
		}
	}
	noLeak(t, "inspect", printed(t, "inspect", "-e", "a.har", "-vvv")+printed(t, "inspect", "-e", "a.har", "-f", "json"))
	if !strings.Contains(printed(t, "diff", "a.har", "b.har", "--show-secrets"), "Zqx") {
		t.Error("--show-secrets shows none")
	}
}

func TestSessionsShowNoCredentialThatWasOnceNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, side := range []string{"a", "b", "c"} {
		turn := func(id, arguments, result string) string {
			return fmt.Sprintf(`{"role":"assistant","content":%s,"tool_calls":[{"id":%q,"function":{"name":"fetch","arguments":%s}}]},`+
				`{"role":"tool","tool_call_id":%[2]q,"content":%[4]s}`, quote("I use "+madeUp(side, 0)), id, quote(arguments), quote(result))
		}
		results := `{"access_token":` + quote(madeUp(side, 0)) + `}`
		later := fmt.Sprintf(`{"url":"http://app.test/files/%s","run":%s}`, url.QueryEscape(madeUp(side, 0)), quote("echo "+madeUp(side, 1)))
		told := `{"role":"user","content":` + quote("Log in.\nPASSWORD="+madeUp(side, 1)) + `}`
		writeMadeUp(t, side+"/run.json", "["+told+","+turn("1", "{}", results)+","+turn("2", later, "ok")+"]")
	}
	for _, runs := range []string{"a/run.json b/run.json", "a/run.json b/run.json c/run.json", "a b"} {
		for _, format := range []string{"text", "json", "html", "junit", "markdown"} {
			noLeak(t, runs+" as "+format, printed(t, strings.Fields("sessions -v -f "+format+" "+runs)...))
		}
	}
}

func TestNoCredentialIsServed(t *testing.T) {
	dir := t.TempDir()
	named, shown := leakyFiles(t, dir, "a")
	capture, err := evidence.Load(filepath.Join(dir, "a.har"))
	if err != nil {
		t.Fatal(err)
	}
	server, err := serve.New(t.Context(), []*evidence.Capture{capture}, serve.Options{})
	if err != nil {
		t.Fatal(err)
	}
	rpc := func(path, method string) madeUpCall {
		return madeUpCall{line: "POST " + path, sentType: "application/json", sent: `{"jsonrpc":"2.0","id":1,"method":"` + method + `"}`}
	}
	own := []madeUpCall{rpc("/mcp", "tools/list"), rpc("/agentenv", "data/get"), rpc("/agentenv", "data/calls"), rpc("/agentenv", "data/changes")}
	for _, call := range slices.Concat(named, shown, own) {
		method, target, _ := strings.Cut(call.line, " ")
		request, answer := httptest.NewRequest(method, target, strings.NewReader(call.sent)), httptest.NewRecorder()
		request.Header.Set("Content-Type", call.sentType)
		request.Header.Set("Accept", "application/json, text/event-stream")
		server.ServeHTTP(answer, request)
		if answer.Code != 200 && !strings.Contains(answer.Body.String(), "is withheld") {
			t.Errorf("%s: status %d: %s", call.line, answer.Code, answer.Body)
		}
		noLeak(t, call.line+" "+call.sent, fmt.Sprint(answer.Header(), answer.Body))
	}
}

func TestACredentialOfAHeaderIsMaskedWhereAnAnswerRepeatsIt(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, header := range [][2]string{{"Authorization", "Bearer %s"}, {"X-Api-Key", "%s"}, {"Cookie", "theme=solarized2; sid=%s"}} {
		for _, side := range []string{"a", "b"} {
			key := "Zqx" + side + "7k2Vm9w4Rt8"
			writeMadeUp(t, side+".har", fmt.Sprintf(`{"log":{"entries":[{"request":{"method":"GET","url":"http://app.test/me",`+
				`"headers":[{"name":%q,"value":%q}]},"response":{"status":401,"content":{"mimeType":"application/json","text":%q}}}]}}`,
				header[0], fmt.Sprintf(header[1], key), `{"error":"`+side+`: `+key+` is unknown to solarized2"}`))
		}
		for _, command := range []string{"diff a.har b.har", "compare -e a.har -p b.har"} {
			out := printed(t, strings.Fields(command+" -f json --details")...)
			noLeak(t, header[0]+" in "+command, out)
			if !strings.Contains(out, "*** is unknown to solarized2") {
				t.Errorf("%s in %s: the answer is spoilt: %s", header[0], command, out)
			}
		}
	}
}

func TestOrdinaryValuesNearACredentialsNameAreShown(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, side := range []string{"a", "b"} {
		writeCalls(t, side+".har", []madeUpCall{{"GET /credentials/tab", "", "", "application/json",
			`{"auth":"BASIC","labels":{"credentials":"credentials"},"tokens":["color-primary-500"],"note":"` + side + ` BASIC color-primary-500"}`}})
	}
	out := printed(t, "diff", "a.har", "b.har")
	if !strings.Contains(out, "GET /credentials/tab") || !strings.Contains(out, `"b BASIC color-primary-500"`) {
		t.Errorf("got %s", out)
	}
}

// The credential is named only by a later probe. It starts at each distance from the cuts on both sides of the change.
func TestALongValueIsCutAroundItsChangeAndShowsNoPartOfACredential(t *testing.T) {
	t.Chdir(t.TempDir())
	const token = "Zqx7k2Vm9w4Rt8LpJjz"
	filler := func(n int) string { return strings.Repeat("lorem ipsum ", 200)[:n] }
	for side, word := range map[string]string{"a": "yes", "b": "no"} {
		var calls []madeUpCall
		for n := range 90 {
			text := filler(2000) + token + " " + filler(n) + " said " + word + filler(n) + " " + token + filler(2000)
			calls = append(calls, madeUpCall{fmt.Sprintf("GET /note?n=%d", n), "", "", "application/json", `{"text":"` + text + `"}`})
		}
		writeCalls(t, side+"/1.har", calls)
		writeCalls(t, side+"/2.har", []madeUpCall{{"GET /login", "", "", "application/json", `{"token":"` + token + `"}`}})
	}
	for _, format := range []string{"text", "json", "html", "junit", "markdown"} {
		out := printed(t, "diff", "a", "b", "-f", format)
		if !strings.Contains(out, "said yes") || !strings.Contains(out, "said no") {
			t.Errorf("%s does not show the change: %.2000s", format, out)
		}
		for _, part := range []string{"Zqx", "Jjz", " Z…", "…z "} {
			if strings.Contains(out, part) {
				t.Errorf("%s shows %q", format, part)
			}
		}
	}
	if out := printed(t, "diff", "a", "b", "--strict", "-f", "json"); !strings.Contains(out, `"live": "\"`+filler(119)+`…"`) {
		t.Errorf("--strict does not keep the start: %.2000s", out)
	}
}
