package serve_test

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/serve"
)

const seed = `{"version":1,"entities":[{"type":"/api/notes","id":7,"fields":{"id":7,"title":"Ebb","body":"text"}}]}`

func TestASeedIsOneStatesStart(t *testing.T) {
	shared := inMemory(t, notes(t, serve.Options{}))
	c := shared.in("task")
	hasJSON(t, c.control("data/seed", seed), "/result", "{}")
	for range 3 { // The later reads come from the cache.
		c.want(200, "GET /api/notes/7", "")
		shared.want(404, "GET /api/notes/7", "")
	}
	c.want(204, "DELETE /api/notes/7", "")
	c.control("data/reset", "{}")
	c.want(200, "GET /api/notes/7", "")
	c.control("data/drop", "{}")
	c.want(404, "GET /api/notes/7", "")
}

func TestAStateFileIsEveryStatesStart(t *testing.T) {
	c := inMemory(t, notes(t, serve.Options{StateFile: "../../../testdata/format1/state.json"}))
	c.want(204, "DELETE /api/notes/7", "")
	c.in("other").want(200, "GET /api/notes/7", "")
	c.control("data/reset", "{}")
	hasJSON(t, c.want(200, "GET /api/notes", "").json, "/0/id", "7", "/1", "")
}

func TestAnEpisodeGivesItsChangesAndCalls(t *testing.T) {
	c := inMemory(t, notes(t, serve.Options{}))
	for range 3 {
		c.want(200, "GET /api/notes/1?access_token=hunter2", "")
	}
	c.tool("patch_notes_by_id", `{"id":1,"body":{"title":"Shopping"}}`)
	c.want(201, "POST /api/notes", note("Kept"))
	c.want(201, "POST /api/notes", note("Gone again"))
	c.want(204, "DELETE /api/notes/4", "")
	c.want(204, "DELETE /api/notes/2", "")
	c.want(501, "GET /api/nowhere", "")

	hasJSON(t, c.control("data/changes", "{}").At("/result/changes"),
		"/0/change", `"updated"`, "/0/fields", `["title"]`, "/0/before/title", `"Groceries"`, "/0/after/title", `"Shopping"`,
		"/1/change", `"created"`, "/1/id", `"3"`, "/1/before", "", "/2/change", `"deleted"`, "/2/type", `"/api/notes"`, "/3", "")
	hasJSON(t, c.control("data/calls", "{}").Get("result"), "/unanswered", "1", "/grade", `"assumed"`,
		"/calls/2/query", `"access_token=***"`, "/calls/3/tool", `"patch_notes_by_id"`, "/calls/4/status", "201",
		"/calls/8/outcome", `"no-tool"`, "/calls/9", "")
	c.control("data/reset", "{}")
	hasJSON(t, c.control("data/changes", "{}"), "/result/changes", "[]")
	hasJSON(t, c.control("data/calls", "{}"), "/result/calls", "[]")
}

func TestAWrongSeedIsRefusedByName(t *testing.T) {
	capture := &evidence.Capture{Records: []evidence.Record{
		get("/api/authors", "application/json", `[{"id":11,"name":"Ann"},{"id":12,"name":"Bob"}]`),
		get("/api/authors/11", "application/json", `{"id":11,"name":"Ann"}`),
		get("/api/books", "application/json", `[{"id":1,"title":"Salt","author_id":11},{"id":2,"title":"Rain","author_id":12}]`),
		get("/api/theme.json", "application/json", `{"dark":true}`),
	}}
	c := inMemory(t, must(serve.New(t.Context(), []*evidence.Capture{capture}, serve.Options{})))
	for fields, want := range map[string]string{
		`{"id":6}`:                `entity "5" of /api/books: its key, the field id, is "6"`,
		`{"title":"Fog"}`:         `entity "5" of /api/books: it lacks its key, the field id`,
		`{"id":5,"titel":"Fog"}`:  `entity "5" of /api/books: there is no field "titel"`,
		`{"id":5,"author_id":11}`: `entity "5" of /api/books: author_id is "11", which names no entity of /api/authors`,
	} {
		reply := c.control("data/seed", `{"version":1,"entities":[{"type":"/api/books","id":"5","fields":`+fields+`}]}`)
		equal(t, reply.At("/error/message").Text(), want)
	}
	hasJSON(t, c.want(200, "GET /api/books", "").json, "/1/id", "2")
	hasJSON(t, c.control("data/seed", c.control("data/get", "{}").Raw()), "/result", "{}")
}
