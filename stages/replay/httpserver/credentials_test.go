package httpserver_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/httpserver"
)

func TestWhatTheServerIssuesInAHeaderIsMaskedWhereABodyRepeatsIt(t *testing.T) {
	for _, c := range []struct{ header, form, value string }{
		{"Set-Cookie", "sid=%s; Path=/; Domain=shop1.example.com", "k3J9x7Qm2Vb8Lw4Z"},
		{"Set-Cookie", "_shop=%s", "9f86d081884c7d659a2feaa0c55ad015"},
		{"Set-Cookie", `remember="%s"; HttpOnly`, "azNKOXg3UW0yVmI4THc0Wg=="},
		{"Set-Cookie", "connect.sid=%s", "s%3Ak3J9x7Qm2Vb8Lw4Z.Yt5%2BcD1"},
		{"X-Auth-Token", "%s", "k3J9x7Qm2Vb8Lw4Z"},
		{"Authorization", "Bearer %s", "k3J9x7Qm2Vb8Lw4Z"},
	} {
		t.Run(c.header+" "+c.form, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set(c.header, fmt.Sprintf(c.form, c.value))
				w.Header().Add("Set-Cookie", "theme=dark-blue-2")
				w.Header().Set("Content-Type", "application/json")
				_, _ = fmt.Fprintf(w, `{"note": "you are %s", "look": "dark-blue-2 at shop1.example.com"}`, c.value)
			}))
			defer server.Close()
			text := replayOneRead(t, server.URL)
			if strings.Contains(text, c.value[:12]) || !strings.Contains(text, "you are ***") {
				t.Errorf("the credential is not masked:\n%s", text)
			}
			if !strings.Contains(text, "dark-blue-2 at shop1.example.com") {
				t.Errorf("a setting or an attribute is masked:\n%s", text)
			}
		})
	}
}

// replayOneRead returns the JSON report, with details, of a probe that was answered {}.
func replayOneRead(t *testing.T, url string) string {
	t.Helper()
	env, err := httpserver.New(httpserver.Options{URLs: []string{url}})
	if err != nil {
		t.Fatal(err)
	}
	probe := &evidence.Capture{Label: "probe", Records: []evidence.Record{{
		Origin: url, Request: evidence.Request{Method: "GET", Path: "/me"},
		Status: http.StatusOK, Response: evidence.NewBody("application/json", "{}"),
	}}}
	result, err := compare.Run(t.Context(), env, []compare.Probe{compare.Loaded(probe)}, compare.Options{Details: true})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := result.WriteJSON(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}
