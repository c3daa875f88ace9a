package serve_test

import (
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/fidelity/fidelity/stages/replay/serve"
)

func TestAThousandStatesWrittenAtOnceStayApart(t *testing.T) {
	shared := inMemory(t, notes(t, serve.Options{}))
	first := shared.want(200, "GET /api/notes?limit=50", "").text
	var written, done sync.WaitGroup
	const states = 1000
	written.Add(states)
	for i := range states {
		done.Go(func() {
			name := "rollout-" + strconv.Itoa(i)
			c := shared.in(name)
			if i%20 == 0 {
				c.tool("post_notes", `{"body":`+note(name)+`}`)
			} else {
				c.want(201, "POST /api/notes", note(name))
			}
			c.want(200, "PATCH /api/notes/1", `{"title":"first of `+name+`"}`)
			written.Done()
			written.Wait()
			for range 3 {
				hasJSON(t, c.want(200, "GET /api/notes?limit=50", "").json,
					"/0/title", `"first of `+name+`"`, "/2/id", "3", "/2/title", `"`+name+`"`, "/3", "")
			}
			equal(t, shared.want(200, "GET /api/notes?limit=50", "").text, first)
		})
	}
	done.Wait()
}

func TestOneStateTakesConcurrentWrites(t *testing.T) {
	c := inMemory(t, notes(t, serve.Options{}))
	var done sync.WaitGroup
	for i := range 40 {
		done.Go(func() {
			id := c.want(201, "POST /api/notes", note(strconv.Itoa(i))).json.Get("id").Text()
			contains(t, c.want(200, "GET /api/notes?limit=50", "").text, `"id":`+id+`,"title":"`+strconv.Itoa(i)+`"`)
		})
	}
	done.Wait()
}

func TestStatesAreLimitedAndCanBeDropped(t *testing.T) {
	c := inMemory(t, notes(t, serve.Options{MaxStates: 2, MaxStateSize: 4000}))
	a, b, extra := c.in("a"), c.in("b"), c.in("extra")
	a.want(201, "POST /api/notes", note("a"))
	b.want(201, "POST /api/notes", note(strings.Repeat("b", 2000)))
	contains(t, extra.want(507, "GET /api/notes/1", "").text, "limit of 2 isolated states")
	hasJSON(t, extra.tool("get_notes_by_id", `{"id":"1"}`), "/isError", "true")
	c.want(200, "GET /api/notes/1", "")
	c.in(strings.Repeat("n", 300)).want(400, "GET /api/notes/1", "")

	b.want(507, "POST /api/notes", note(strings.Repeat("b", 2000)))
	b.want(404, "GET /api/notes/4", "")
	b.control("data/reset", "{}")
	b.want(404, "GET /api/notes/3", "")
	a.want(200, "GET /api/notes/3", "")

	a.control("data/drop", "{}")
	extra.want(404, "GET /api/notes/3", "")
	extra.control("data/drop", "{}")
	a.want(404, "GET /api/notes/3", "")
}

func TestAStateCanBeReadAndReplaced(t *testing.T) {
	c := inMemory(t, notes(t, serve.Options{}))
	c.want(201, "POST /api/notes", note("Tides"))
	c.want(204, "DELETE /api/notes/1", "")
	saved := c.control("data/get", "{}").Get("result")
	hasJSON(t, saved.At("/parts/0"), "/kind", `"data"`, "/data/rea_state/version", "1")
	hasJSON(t, saved.At("/parts/0/data/rea_state/entities/1"),
		"/type", `"/api/notes"`, "/collection", `"/api/notes"`, "/id", `"3"`, "/fields/title", `"Tides"`)

	copied := c.in("copy")
	hasJSON(t, copied.control("data/add", saved.Raw()), "/result", "{}")
	for _, bad := range []string{
		"{}", strings.Replace(saved.Raw(), `"version":1`, `"version":2`, 1),
		strings.Replace(saved.Raw(), `"fields"`, `"other"`, 1), strings.ReplaceAll(saved.Raw(), "/api/notes", "/api/unknown"),
	} {
		hasJSON(t, copied.control("data/add", bad), "/error/code", "-32602")
	}
	equal(t, copied.want(200, "GET /api/notes?limit=50", "").text, c.want(200, "GET /api/notes?limit=50", "").text)
	hasJSON(t, copied.want(201, "POST /api/notes", note("Next")).json, "/id", "4")

	hasJSON(t, c.control("data/other", "{}"), "/error/code", "-32601", "/id", "7")
	hasJSON(t, c.want(200, "POST /agentenv", "{").json, "/error/code", "-32700", "/id", "null")
	hasJSON(t, c.want(200, "POST /agentenv", "[]").json, "/error/code", "-32600")
	c.want(405, "GET /agentenv", "")
}

func FuzzControl(f *testing.F) {
	server := notes(f, serve.Options{})
	f.Add(rpc("data/add", inMemory(f, server).control("data/get", "{}").Get("result").Raw()))
	f.Add(rpc("data/reset", "null"))
	f.Fuzz(func(t *testing.T, body string) {
		c := inMemory(t, server)
		hasJSON(t, c.want(200, "POST /agentenv", body).json, "/jsonrpc", `"2.0"`)
		hasJSON(t, c.control("data/get", "{}"), "/error", "")
	})
}
