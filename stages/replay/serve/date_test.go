package serve_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/serve"
)

func TestDateFollowsTheClockOfTheState(t *testing.T) {
	capture, err := evidence.Loader{}.Read(t.Context(), "capture", strings.NewReader(`{"log": {"entries": [{
		"startedDateTime": "2020-03-02T10:00:00Z", "request": {"method": "GET", "url": "http://app.test/books"},
		"response": {"status": 200, "content": {"mimeType": "application/json", "text": "[{\"id\": 1}]"}}}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	server, err := serve.New(t.Context(), []*evidence.Capture{capture}, serve.Options{})
	if err != nil {
		t.Fatal(err)
	}
	answer := httptest.NewRecorder()
	server.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/books", nil))
	if date := answer.Header().Get("Date"); !strings.HasPrefix(date, "Mon, 02 Mar 2020 10:0") {
		t.Errorf("Date is %q", date)
	}
}
