package structure

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

const upload = "--b\r\nContent-Disposition: form-data; name=\"n\"\r\n\r\n7\r\n" +
	"--b\r\nContent-Disposition: form-data; name=\"n\"; filename=\"a.txt\"\r\n\r\nhi\r\n--b--\r\n"

var cases = [][3]string{
	{"application/x-amz-json-1.1", `{"a":1}`, `{"a":1}`},
	{"application/json", "\ufeff[1]", `[1]`},
	{"application/json; charset=ISO-8859-1", "{\"a\":\"K\xf6ln\"}", `{"a":"Köln"}`},
	{"application/json; charset=utf-8", "{\"a\":\"K\xf6ln\"}", ``},
	{"application/x-ndjson", "{\"a\":1}\n", `[{"a":1}]`},
	{"text/plain", "{\"a\":1}\r\n\r\n{\"a\":2}", `[{"a":1},{"a":2}]`},
	{"application/x-ndjson", "{\"a\":1}\n{\"a\":", ``},
	{"text/event-stream", ": hi\n\nevent: a\ndata: [1,\ndata: 2]\n\ndata: [DONE]", `[{"event":"a","data":[1,2]},{"data":"[DONE]"}]`},
	{"text/event-stream", "Bad gateway", ``},
	{"text/xml", `<a id="1"> <id>2</id><b/><b>x</b></a>`, `{"a":{"@id":"1","id":"2","b":["","x"]}}`},
	{"text/xml", `<s:books xmlns:s="u"><s:book>x</s:book></s:books>`, `{"books":{"#namespace":"u","book":["x"]}}`},
	{"text/xml", `<p>a<b/>c</p>`, `{"p":{"b":"","#text":"a<>c"}}`},
	{"text/xml", `<a><b></a>`, ``},
	{"application/x-www-form-urlencoded", "a=1&b[]=2", `{"a":"1","b":["2"]}`},
	{"multipart/form-data", upload, `{"n":"7","n[1]":{"filename":"a.txt","type":"","content":"hi"}}`},
	{"multipart/form-data; boundary=b", upload[:60], ``},
	{"text/html", "12", ``},
}

func TestOf(t *testing.T) {
	for _, c := range cases {
		v := Of(evidence.NewBody(c[0], c[1]))
		if got := strings.ReplaceAll(v.Raw(), "\n", ""); got != c[2] {
			t.Errorf("%s %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func FuzzOf(f *testing.F) {
	for _, c := range cases {
		f.Add(c[0], c[1])
	}
	f.Fuzz(func(t *testing.T, mediaType, text string) {
		body := evidence.NewBody(mediaType, text)
		v := Of(body)
		if v.Exists() && !jsonview.Equal(v, Of(body)) {
			t.Errorf("%q is read in two ways", text)
		}
	})
}
