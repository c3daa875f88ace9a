package serve_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/serve"
)

func TestReadsReflectWrites(t *testing.T) {
	c := onLoopback(t, notes(t, serve.Options{}))
	// Each read is made often enough to come from the cache.
	list := func() (text string) {
		for range 3 {
			text = c.want(200, "GET /api/notes?limit=50", "").text
		}
		return text
	}
	first := list()
	made := c.want(201, "POST /api/notes", note("Tides"))
	contains(t, made.Get("Content-Type"), "application/json")
	contains(t, list(), "Tides")
	c.want(200, "PATCH /api/notes/3", `{"title":"Neap"}`)
	contains(t, list(), "Neap")
	equal(t, c.want(200, "HEAD /api/notes/3", "").text, "")
	c.want(204, "DELETE /api/notes/1", "")
	c.want(404, "DELETE /api/notes/1", "")
	c.want(404, "GET /api/notes/1", "")

	hasJSON(t, c.control("data/reset", "{}"), "", `{"jsonrpc":"2.0","id":7,"result":{}}`)
	equal(t, list(), first)
	curl := c.with("Content-Type", "application/x-www-form-urlencoded")
	equal(t, curl.want(201, "POST /api/notes", note("Tides")).text, made.text)
}

func TestHeadersFollowTheState(t *testing.T) {
	const capture = "../../../../shared/corpus/json-server/capture.har.gz"
	if _, err := os.Stat(capture); err != nil {
		t.Skip("there is no ../shared")
	}
	c := onLoopback(t, must(serve.Load(capture)))
	equal(t, c.want(201, "POST /authors", `{"name":"Ada","country":"GB","born":1815}`).Get("Location"), c.address+"/authors/6")
	page := c.want(200, "GET /books?_page=1&_limit=5", "")
	equal(t, page.Get("X-Total-Count"), "12")
	contains(t, page.Get("Link"), "<"+c.address+`/books?_page=3&_limit=5>; rel="last"`)
	c.want(200, "DELETE /books/1", "")
	c.want(200, "DELETE /books/2", "")
	page = c.want(200, "GET /books?_page=1&_limit=5", "")
	equal(t, page.Get("X-Total-Count"), "10")
	contains(t, page.Get("Link"), "<"+c.address+`/books?_page=2&_limit=5>; rel="last"`)
}

func TestADeclinedCallSaysWhy(t *testing.T) {
	c := inMemory(t, notes(t, serve.Options{}))
	hasJSON(t, c.want(501, "GET /api/other", "").json, "/error", `"no-tool"`)
	refused := c.want(501, "POST /api/notes", "[1]")
	equal(t, refused.Get("Fidelity-Error"), "refused")
	contains(t, refused.json.Get("reason").Text(), "body must be an object")
}

func TestURLsLeadBackToTheServer(t *testing.T) {
	const body = `["http://app.test/a","http:\/\/app.test\/b","http://app.test.org/c","http://app.test:81/d","See http://app.test."]`
	record := get("/api/links", "application/json", body, evidence.Header{Name: "Link", Value: "<http://app.test/e>"})
	got := inMemory(t, replaying(t, serve.Options{}, record)).with("Host", "here").want(200, "GET /api/links", "")
	equal(t, got.text, `["http://here/a","http:\/\/here\/b","http://app.test.org/c","http://app.test:81/d","See http://here."]`)
	equal(t, got.Get("Link"), "<http://here/e>")
	equal(t, inMemory(t, replaying(t, serve.Options{KeepURLs: true}, record)).want(200, "GET /api/links", "").text, body)
}

func TestRecordedCredentialsAreNotServed(t *testing.T) {
	const token = "hunter2aB3dE5fG7hJ9"
	c := inMemory(t, replaying(t, serve.Options{},
		get("/api/session?api_key=hunter1", "application/json", `{"access_token":"`+token+`","password":"hunter","next_page_token":"p2"}`,
			evidence.Header{Name: "Link", Value: "<http://app.test/api/session?api_key=hunter1>"}),
		get("/api/me?t=other", "application/json", `{"name":"Al"}`),
		get("/api/me?t="+token, "application/json", `{"name":"Bo","note":"use `+token+`"}`),
	))
	session := c.want(200, "GET /api/session", "")
	hasJSON(t, session.json, "/next_page_token", `"p2"`)
	me := c.want(200, "GET /api/me?t="+session.json.Get("access_token").Text(), "")
	hasJSON(t, me.json, "/name", `"Bo"`)
	for _, served := range []string{
		fmt.Sprint(session.Header), session.text, me.text, c.tool("get_session", "{}").Raw(),
		c.tool("get_me", `{"t":"`+token+`"}`).Raw(), c.want(200, "GET /.well-known/agent-env.json", "").text,
	} {
		if strings.Contains(served, "hunter") {
			t.Errorf("a credential is served: %s", served)
		}
	}
}

func TestHostAndOrigin(t *testing.T) {
	const page = "http://localhost:5173"
	closed := onLoopback(t, notes(t, serve.Options{}))
	for _, line := range []string{"GET /api/notes/1", "POST /agentenv", "POST /mcp", "GET /.well-known/agent-env.json"} {
		closed.with("Host", "other.test").want(403, line, "")
		closed.with("Origin", page).want(403, line, "")
		closed.with("Origin", "null").want(403, line, "")
		closed.with("Sec-Fetch-Site", "cross-site").want(403, line, "")
	}
	closed.with("Origin", closed.address).want(200, "GET /api/notes/1", "")
	closed.with("Host", "[::1]:80").want(200, "GET /api/notes/1", "")

	open := onLoopback(t, notes(t, serve.Options{AllowOrigins: []string{page + "/"}, AllowHosts: []string{"notes.test"}}))
	hasJSON(t, open.with("Host", "notes.test:80").tool("get_notes_by_id", `{"id":"1"}`), "/structuredContent/status", "200")
	open.with("Origin", "http://localhost:5174").want(403, "GET /api/notes/1", "")
	equal(t, open.with("Origin", page).want(200, "GET /api/notes/1", "").Get("Access-Control-Allow-Origin"), page)
	preflight := open.with("Origin", page).with("Access-Control-Request-Method", "PATCH").with("Access-Control-Request-Headers", "fidelity-state")
	equal(t, preflight.want(204, "OPTIONS /api/notes/1", "").Get("Access-Control-Allow-Headers"), "fidelity-state")
}

func TestAPrefixFreesTheApplicationsPaths(t *testing.T) {
	record := get("/mcp", "application/json", `{"own":true}`)
	equal(t, fmt.Sprint(replaying(t, serve.Options{}, record).Hidden()), "[/mcp]")
	c := inMemory(t, replaying(t, serve.Options{Prefix: "_env/"}, record))
	equal(t, c.want(200, "GET /mcp", "").text, `{"own":true}`)
	c.want(200, "POST /_env/agentenv", rpc("data/reset", "{}"))
	hasJSON(t, c.want(200, "GET /_env/.well-known/agent-env.json", "").json, "/mcp", `"/_env/mcp"`, "/tools/0/name", `"get_mcp"`)
}

func TestRequestsAreLimitedAndServingStops(t *testing.T) {
	server := notes(t, serve.Options{MaxRequestSize: 100, RequestTimeout: 300 * time.Millisecond})
	for _, path := range []string{"/api/notes", "/agentenv", "/mcp"} {
		inMemory(t, server).want(413, "POST "+path, note(strings.Repeat("a", 100)))
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- server.Serve(ctx, listener) }()
	for rest, status := range map[string]string{
		"Content-Length: 9\r\n\r\n{": " 408 ",
		"Transfer-Encoding: chunked\r\n\r\nff\r\n" + strings.Repeat("a", 255) + "\r\n0\r\n\r\n": " 413 ",
	} {
		conn := must(net.Dial("tcp", listener.Addr().String()))
		must(io.WriteString(conn, "POST /api/notes HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"+rest))
		answer, _ := io.ReadAll(conn) // the server may reset the connection after its answer
		contains(t, string(answer), status)
		_ = conn.Close()
	}
	stop()
	if err := <-served; err != nil {
		t.Error(err)
	}
}
