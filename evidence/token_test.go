package evidence_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

// An exchange has headers as "Name: value" lines.
type exchange struct{ path, sent, received, body string }

func headersOf(lines string) (headers []evidence.Header) {
	for line := range strings.Lines(lines) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		headers = append(headers, evidence.Header{Name: name, Value: value})
	}
	return headers
}

func mediaOf(body string) string {
	if strings.HasPrefix(body, "<") {
		return "text/html"
	}
	return "application/json"
}

func readExchanges(t testing.TB, exchanges ...exchange) []evidence.Record {
	t.Helper()
	spell := func(lines string) string {
		text, _ := json.Marshal(headersOf(lines))
		return strings.NewReplacer(`"Name"`, `"name"`, `"Value"`, `"value"`).Replace(string(text))
	}
	var entries []string
	for _, x := range exchanges {
		body, _ := json.Marshal(x.body)
		entries = append(entries, fmt.Sprintf(`{"request":{"method":"GET","url":"http://app.test/%s","headers":%s},
			"response":{"status":200,"headers":%s,"content":{"mimeType":%q,"text":%s}}}`,
			x.path, spell(x.sent), spell(x.received), mediaOf(x.body), body))
	}
	text := `{"log":{"entries":[` + strings.Join(entries, ",") + `]}}`
	capture, err := evidence.Loader{RequestHeaders: true}.Read(t.Context(), "test", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return capture.Records
}

func TestATokenLeadsFromWhereItWasIssuedToHowItWasSent(t *testing.T) {
	type place = evidence.TokenPlace
	for name, c := range map[string]struct {
		received, body, sent string
		want                 place
	}{
		"bearer":         {"", `{"type":"Bearer","a/b":[{"t":"SECRET-01"}]}`, "Authorization: Bearer SECRET-01", place{Pointer: "/a~1b/0/t"}},
		"short by name":  {"", `{"word":"SECRET","accessToken":"SECRET"}`, "Authorization: Bearer SECRET", place{Pointer: "/accessToken"}},
		"quoted":         {"", `{"t":"SECRET-01"}`, `Authorization: Token token="SECRET-01", v=1`, place{Pointer: "/t"}},
		"header":         {"X-Csrf-Token: SECRET-01", "", "X-Csrf-Token: SECRET-01", place{Header: "X-Csrf-Token"}},
		"version":        {`ETag: W/"SECRET-01"`, "", `If-Match: W/"SECRET-01"`, place{Header: "ETag"}},
		"short version":  {"ETag: SECRET", "", "If-Match: SECRET", place{Header: "ETag"}},
		"cookie":         {"Set-Cookie: sid=SECRET-01; Path=/", "", "Cookie: sid=SECRET-01", place{Cookie: "sid"}},
		"decoded cookie": {"Set-Cookie: XSRF=SECRET-01%3D", "", "X-Xsrf-Token: SECRET-01=", place{Cookie: "XSRF"}},
		"encoded cookie": {"", `{"t":"SECRET/01"}`, "Cookie: t=SECRET%2F01", place{Pointer: "/t"}},
		"redirect":       {"Location: /a#s=1&token=SECRET-01&b=2", "", "X-Key: SECRET-01", place{Header: "Location", Lead: "token="}},
		"page": {
			"", `<meta name="a" content="b"><meta name="csrf" content="SECRET&#43;01==">`, "X-Csrf-Token: SECRET+01==",
			place{Lead: `csrf" content="`},
		},
	} {
		r := readExchanges(t, exchange{}, exchange{received: c.received, body: c.body}, exchange{sent: c.sent})[2]
		if len(r.Tokens) != 1 || r.Tokens[0].Place != c.want || r.Tokens[0].Issuer != 1 || len(r.RequestHeaders) > 0 {
			t.Errorf("%s: got %+v and %v", name, r.Tokens, r.RequestHeaders)
			continue
		}
		other := strings.NewReplacer("SECRET", "ANOTHER").Replace
		token := r.Tokens[0]
		got := token.Spell(token.Place.Find(evidence.NewBody(mediaOf(c.body), other(c.body)), headersOf(other(c.received))))
		if token.Cookie != "" {
			got = token.Cookie + "=" + got
		}
		if got = token.Header + ": " + got; got != other(c.sent) || strings.Contains(fmt.Sprint(r), "SECRET") {
			t.Errorf("%s: spelled %q, from %+v", name, got, token)
		}
	}
}

func TestWhatAClientBringsIsNoTokenAndHasNoValue(t *testing.T) {
	own := exchange{sent: "X-Api-Key: SECRET-01\nAccept: text/plain\nX-Mode: draft", body: `{"key":"SECRET-01","as":"text/plain"}`}
	r := readExchanges(t, exchange{body: `{"state":"draft"}`}, own, own)[2]
	if want := headersOf("X-Api-Key\nAccept: text/plain\nX-Mode: draft"); r.Tokens != nil || !reflect.DeepEqual(r.RequestHeaders, want) {
		t.Errorf("got %+v and %v", r.Tokens, r.RequestHeaders)
	}
}

func TestASecondLoginIssuesATokenAgainAndAnEchoDoesNot(t *testing.T) {
	login, echo := exchange{path: "login", body: `{"t":"SECRET-01"}`}, exchange{path: "me", sent: "X-T: SECRET-01", body: `{"t":"SECRET-01"}`}
	records := readExchanges(t, login, echo, echo, login, echo)
	if first, second := records[2].Tokens[0].Issuer, records[4].Tokens[0].Issuer; first != 0 || second != 3 {
		t.Errorf("the issuers are %d and %d", first, second)
	}
}

func TestARequestThatWasCutIsNotTakenForWhole(t *testing.T) {
	capture, err := evidence.Loader{}.Read(t.Context(), "test", strings.NewReader(`{"log":{"entries":[{"request":{"method":"PUT",
		"url":"http://app.test/a","postData":{"mimeType":"text/plain","_partialText":"sta"}},"response":{"status":0}}]}}`))
	if err != nil || capture.Records[0].Request.Body.Kind != evidence.UnrecordedBody {
		t.Errorf("got %+v, %v", capture, err)
	}
}

func FuzzTokenFields(f *testing.F) {
	f.Add("a=1&user%5B_csrf%5D=x+y%2B", "a&b")
	f.Add(`{"a": {"refreshToken" : "x\"y"}}`, `a"b`)
	f.Add("--b\r\nContent-Disposition: form-data; name=\"_wpnonce\"\r\n\r\nx\r\n--b--", "ab")
	f.Fuzz(func(t *testing.T, text, value string) {
		for _, field := range evidence.TokenFields(text) {
			if replaced := field.Replace(text, value); !strings.Contains(replaced, field.Name) {
				t.Errorf("%q lost the name of %+v", replaced, field)
			}
		}
	})
}

func FuzzTokens(f *testing.F) {
	f.Add("Cookie: a=12345678; b\nX-T: Bearer abc%3Ddefgh==", "Set-Cookie: a=12345678", `<a b="abc=defgh==">`)
	f.Fuzz(func(t *testing.T, sent, received, body string) {
		records := readExchanges(t, exchange{received: received, body: body}, exchange{sent: sent})
		for _, token := range records[1].Tokens {
			if token.Spell(token.Place.Find(records[0].Response, headersOf(received))); token.Issuer != 0 {
				t.Errorf("%+v has a later issuer", token)
			}
		}
	})
}
