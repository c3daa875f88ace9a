package evidence_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

// recordWith loads one entry. headers is "Name: value" pairs, split by "|".
func recordWith(t *testing.T, line, headers string, status int, mediaType, text string) *evidence.Record {
	t.Helper()
	method, path, _ := strings.Cut(line, " ")
	var pairs []string
	for header := range strings.SplitSeq(headers, "|") {
		if name, value, ok := strings.Cut(header, ": "); ok {
			pairs = append(pairs, fmt.Sprintf(`{"name": %q, "value": %q}`, name, value))
		}
	}
	file := filepath.Join(t.TempDir(), "one.har")
	har := fmt.Sprintf(`{"log": {"entries": [{"request": {"method": %q, "url": "http://app.test%s", "headers": [%s]},
		"response": {"status": %d, "content": {"mimeType": %q, "text": %q}}}]}}`, method, path, strings.Join(pairs, ","), status, mediaType, text)
	if err := os.WriteFile(file, []byte(har), 0o600); err != nil {
		t.Fatal(err)
	}
	capture, err := evidence.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	return &capture.Records[0]
}

func TestABrowsersOwnTrafficIsToldFromCalls(t *testing.T) {
	const call, page = evidence.Reason(""), evidence.PageOrAsset
	for _, c := range []struct {
		why, line, headers string
		status             int
		mediaType, text    string
		want               evidence.Reason
	}{
		{"a page in a window", "GET /books/7", "Sec-Fetch-Dest: document", 200, "text/html", "<p>", page},
		{"the same over plain HTTP", "GET /books/7", "Accept: text/html,application/xhtml+xml,*/*", 200, "text/html", "<p>", page},
		{"a page with no headers", "GET /", "", 200, "text/html", "<p>", page},
		{"a cached image", "GET /avatar/7", "Sec-Fetch-Dest: image", 304, "x-unknown", "", page},
		{"a script that a script loads", "GET /chunk.js", "Sec-Fetch-Dest: empty", 200, "text/javascript", "1", page},
		{"JSON in a window", "GET /books", "Sec-Fetch-Dest: document", 200, "application/json", "[]", call},
		{"text in a window", "GET /health", "Sec-Fetch-Dest: document", 200, "text/plain", "ok", call},
		{"markup for a script", "GET /books/7", "Sec-Fetch-Dest: empty", 200, "text/html", "<html>", call},
		{"a fragment over plain HTTP", "GET /books/7", "Accept: */*", 200, "text/html", "<p>", call},
		{"an error page", "GET /books/8", "", 404, "text/html", "<html>", call},
		{"an image for a program", "GET /cover.png", "User-Agent: curl/8", 200, "image/png", "PNG", call},
		{"a form", "POST /books", "Sec-Fetch-Dest: document", 200, "text/html", "<html>", call},
		{"a preflight", "OPTIONS /books", "Access-Control-Request-Method: PUT", 200, "text/plain", "OK", evidence.Preflight},
		{"one with no headers", "OPTIONS /books", "", 204, "", "", evidence.Preflight},
		{"an OPTIONS that describes", "OPTIONS /books", "", 200, "application/json", "{}", call},
		{"a websocket", "GET /live", "", 101, "", "", evidence.WebSocket},
	} {
		if got := recordWith(t, c.line, c.headers, c.status, c.mediaType, c.text).BrowserTraffic(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestOnlyAHeaderThatLogsInAuthorizes(t *testing.T) {
	for headers, want := range map[string]evidence.Sender{
		"":                                  {},
		"Accept: text/csv":                  {Accept: "text/csv", Anonymous: true},
		"Cookie: a=b|X-CSRF-Token: hunter2": {Anonymous: true},
		"authorization: Bearer hunter2":     {Authorized: true},
		"X-Api-Key: hunter2":                {Authorized: true},
	} {
		if got := recordWith(t, "GET /me", headers, 200, "", "").Request.Sender; got != want {
			t.Errorf("%s: got %+v, want %+v", headers, got, want)
		}
	}
}

func TestACredentialThatTheRecorderLeftOutWasStillSent(t *testing.T) {
	const har = `{"log": {"entries": [{"request": {"method": "GET", "url": "http://app.test/me", "headers": [{"name": "Host", "value": "app.test"}],
		"comment": "credentials that this recording did not issue were left out of: %s"}, "response": {"status": 204}}]}}`
	for leftOut, want := range map[string]evidence.Sender{"Authorization, Cookie": {Authorized: true}, "Cookie": {Anonymous: true}} {
		file := filepath.Join(t.TempDir(), "one.har")
		if err := os.WriteFile(file, fmt.Appendf(nil, har, leftOut), 0o600); err != nil {
			t.Fatal(err)
		}
		capture, err := evidence.Load(file)
		if err != nil {
			t.Fatal(err)
		}
		if got := capture.Records[0].Request.Sender; got != want {
			t.Errorf("%s: got %+v, want %+v", leftOut, got, want)
		}
	}
}
