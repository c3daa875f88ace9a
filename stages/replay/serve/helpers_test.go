package serve_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/serve"
)

const notesFile = "../../../testdata/samples/capture.har"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func notes(t testing.TB, options serve.Options) *serve.Server {
	return must(serve.New(t.Context(), []*evidence.Capture{must(evidence.Load(notesFile))}, options))
}

// get is a recorded GET of http://app.test.
func get(target, mediaType, body string, headers ...evidence.Header) evidence.Record {
	path, query, _ := strings.Cut(target, "?")
	return evidence.Record{
		Origin: "http://app.test", Request: evidence.Request{Method: "GET", Path: path, Query: query},
		Status: 200, Response: evidence.NewBody(mediaType, body), Headers: headers,
	}
}

func replaying(t *testing.T, options serve.Options, records ...evidence.Record) *serve.Server {
	for i := range records {
		records[i].Ordinal = i
	}
	options.Simulator.ReplayOnly = true
	return must(serve.New(t.Context(), []*evidence.Capture{{Records: records}}, options))
}

// A client calls a handler in memory or, if it has an address, over loopback.
type client struct {
	t       testing.TB
	handler http.Handler
	address string
	headers []string
}

func inMemory(t testing.TB, handler http.Handler) client { return client{t: t, handler: handler} }

func onLoopback(t *testing.T, handler http.Handler) client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return client{t: t, address: server.URL}
}

func (c client) with(name, value string) client {
	c.headers = append(c.headers[:len(c.headers):len(c.headers)], name, value)
	return c
}

func (c client) in(state string) client { return c.with(serve.StateHeader, state) }

type reply struct {
	http.Header
	text string
	json jsonview.Value
}

// want makes a call, such as "GET /api/notes", that must have this status.
func (c client) want(status int, line, body string) reply {
	c.t.Helper()
	method, target, _ := strings.Cut(line, " ")
	request := must(http.NewRequest(method, c.address+target, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(c.headers); i += 2 {
		if request.Header.Set(c.headers[i], c.headers[i+1]); c.headers[i] == "Host" {
			request.Host = c.headers[i+1]
		}
	}
	var response *http.Response
	if recorder := httptest.NewRecorder(); c.handler != nil {
		c.handler.ServeHTTP(recorder, request)
		response = recorder.Result()
	} else {
		response = must(http.DefaultClient.Do(request))
	}
	defer func() { _ = response.Body.Close() }()
	r := reply{Header: response.Header, text: string(must(io.ReadAll(response.Body)))}
	if r.json, _ = jsonview.Parse(r.text); response.StatusCode != status {
		c.t.Errorf("%s: status %d, want %d: %.300s", line, response.StatusCode, status, r.text)
	}
	return r
}

func rpc(method, params string) string {
	return `{"jsonrpc":"2.0","id":7,"method":"` + method + `","params":` + params + `}`
}

func (c client) control(method, params string) jsonview.Value {
	c.t.Helper()
	return c.want(200, "POST /agentenv", rpc(method, params)).json
}

func (c client) mcp(method, params string) jsonview.Value {
	c.t.Helper()
	return c.with("Accept", "application/json, text/event-stream").want(200, "POST /mcp", rpc(method, params)).json.Get("result")
}

func (c client) tool(name, arguments string) jsonview.Value {
	c.t.Helper()
	return c.mcp("tools/call", `{"name":"`+name+`","arguments":`+arguments+`}`)
}

func note(title string) string { return `{"title":"` + title + `","body":"text"}` }

func equal(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %.400s, want %.400s", got, want)
	}
}

func contains(t testing.TB, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%.400s lacks %s", got, want)
	}
}

// hasJSON checks pairs of a pointer and the JSON there, which is "" for none.
func hasJSON(t testing.TB, v jsonview.Value, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		want, _ := jsonview.Parse(pairs[i+1])
		if got := v.At(pairs[i]); got.Exists() != want.Exists() || got.Exists() && !jsonview.Equal(got, want) {
			t.Errorf("%s is %.200s, want %s, in %.600s", pairs[i], got.Raw(), pairs[i+1], v.Raw())
		}
	}
}
