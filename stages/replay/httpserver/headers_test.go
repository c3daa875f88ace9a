package httpserver

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/step"
)

func TestSecretsAreHiddenInEverySpelling(t *testing.T) {
	h, err := ParseHeaders([]string{"X-Team: $A", "Authorization: Bearer t0k", "Cookie: a=cookie-value", "X-Cost: $$5 ok",
		"X-Gate: open&sesame", "Accept: application/json"},
		func(string) string { return "ab/cd+ef" })
	if err != nil {
		t.Fatal(err)
	}
	const text = `ab/cd+ef ab\/cd+ef ab%2Fcd%2Bef t0k cookie-value open\u0026sesame open&amp;sesame; application/json but0ken plain`
	hidden := h.hide(text)
	if strings.Count(hidden, "-HIDDEN") != 7 || !strings.HasSuffix(hidden, "json but0ken plain") || h.reveal(hidden) != text {
		t.Errorf("got %q", hidden)
	}
	if got := h.header.Get("X-Cost"); got != "$5 ok" {
		t.Errorf("X-Cost is %q", got)
	}
}

func FuzzParseHeaders(f *testing.F) {
	f.Add("Authorization: Bearer ${A}$$", "k3J9\xff", "a k3J9 b")
	f.Fuzz(func(t *testing.T, line, variable, text string) {
		h, err := ParseHeaders([]string{line}, func(string) string { return variable })
		if err == nil && !strings.Contains(text, "HIDDEN") && len(h.secrets) > 0 && h.hide(h.secrets[0]) == h.secrets[0] {
			t.Errorf("%q is not hidden", h.secrets[0])
		}
	})
}

func TestTheJarServesARecordingThatLostItsCookies(t *testing.T) {
	address := &url.URL{Scheme: "http", Host: "app.test", Path: "/"}
	for showsCookies, want := range map[bool]string{false: "sid=1", true: ""} {
		l, header := newLogin(step.Script{ShowsCookies: showsCookies}), http.Header{}
		l.take(0, address, &http.Response{Header: http.Header{"Set-Cookie": {"sid=1; Domain=live.test; Secure"}}}, evidence.Body{})
		if l.send(header, address, &step.Scripted{}); header.Get("Cookie") != want {
			t.Errorf("with ShowsCookies %v: got %v", showsCookies, header)
		}
	}
}

func TestAConditionThatTheServerDidNotIssueIsNamed(t *testing.T) {
	request := step.Scripted{Tokens: []evidence.Token{{Header: "If-Match"}, {Header: "Authorization"}}}
	if lacking := newLogin(step.Script{}).send(http.Header{}, &url.URL{}, &request); lacking != "If-Match" {
		t.Errorf("got %q", lacking)
	}
}

func TestStandInsKeepTheShapeOfACredential(t *testing.T) {
	const claims = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NSJ9."
	sent := http.Header{"Authorization": {"Bearer " + claims + "dQw4w9WgXcQ7Lm2"}, "Cookie": {"sessionid=sess_9f86d081884c7d65; tone=something"}}
	standIns := standInsFor([]*exchange{{request: &http.Request{Header: sent, URL: &url.URL{}}}})
	got := strings.Fields(standIns.Replace(claims + "dQw4w9WgXcQ7Lm2 sess_9f86d081884c7d65 sessionid=something"))
	isHex := strings.Trim(strings.TrimPrefix(got[1], "sess_"), "0123456789abcdef") == ""
	if !strings.HasPrefix(got[0], claims) || strings.Contains(got[0], "dQw4") || strings.Contains(got[1], "9f86") || !isHex ||
		got[2] != "sessionid=something" {
		t.Errorf("got %q", got)
	}
}
