package serve_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/serve"
)

func TestToolsAreListedWithSchemasAndHints(t *testing.T) {
	tools := map[string]jsonview.Value{}
	for _, tool := range inMemory(t, notes(t, serve.Options{})).mcp("tools/list", "{}").Get("tools").Elements() {
		tools[tool.Get("name").Text()] = tool
	}
	hasJSON(t, tools["get_notes_by_id"], "/inputSchema/required", `["id"]`, "/inputSchema/additionalProperties", "false",
		"/inputSchema/properties/id/type", `["string","number"]`, "/inputSchema/properties/body/type", "",
		"/annotations", `{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,"openWorldHint":false}`)
	hasJSON(t, tools["post_notes"], "/title", `"Notes: create"`,
		"/inputSchema/properties/body/properties/title", `{"type":"string","examples":["Trip"]}`,
		"/annotations", `{"readOnlyHint":false,"destructiveHint":false,"idempotentHint":false,"openWorldHint":false}`)
	hasJSON(t, tools["delete_notes_by_id"], "/annotations/destructiveHint", "true", "/annotations/idempotentHint", "true")
}

func TestResultsAndRefusals(t *testing.T) {
	c := inMemory(t, notes(t, serve.Options{}))
	made := c.tool("post_notes", `{"body":`+note("3")+`}`)
	hasJSON(t, made, "/structuredContent", made.At("/content/0/text").Text(), "/_meta/fidelity~1answer/held", `["3"]`)
	hasJSON(t, made.Get("structuredContent"), "/status", "201", "/body/id", "3", "/replay/body_encoding", `"utf-8"`,
		"/state", `{"source":"state","view":"create","type":"/api/notes","collection":"/api/notes","id":"3"}`)
	hasJSON(t, c.mcp("fidelity/holds", `{"id":"3"}`), "/held", "true")
	hasJSON(t, c.in("other").mcp("fidelity/holds", `{"id":"3"}`), "/held", "false")
	hasJSON(t, c.tool("get_notes", `{"limit":50}`), "/structuredContent/body/2/id", "3")
	hasJSON(t, c.tool("get_notes_by_id", `{"id":"1/../2"}`), "/isError", "", "/structuredContent/status", "404")

	for arguments, reason := range map[string]string{
		`null`:                    "id is required",
		`[]`:                      "the arguments must be an object, not array",
		`{"id":true}`:             "id must be a string or a number, not boolean",
		`{"id":""}`:               "id must not be empty",
		`{"id":"1","other":2}`:    "other is unknown",
		`{"id":"1","body":"a=b"}`: "body must be an object, not string",
	} {
		refused := c.tool("patch_notes_by_id", arguments)
		hasJSON(t, refused, "/isError", "true", "/structuredContent", "")
		contains(t, refused.At("/content/0/text").Text(), "Invalid arguments: "+reason)
	}
}

func TestReplayedBodies(t *testing.T) {
	c := inMemory(t, replaying(t, serve.Options{},
		get("/api/exact", "application/json", `{"z":12345678901234567890,"a":1.0}`),
		get("/api/bytes", "image/png", "\xff\x00"),
		get("/api/long", "text/plain", "a"+strings.Repeat("é", 200_000)),
	))
	exact := c.tool("get_exact", "{}").Get("structuredContent")
	equal(t, exact.Get("body").Raw(), `{"z":12345678901234567890,"a":1.0}`)
	hasJSON(t, exact, "/state", "", "/replay/exact_match", "true", "/replay/recorded_path", `"/api/exact"`)
	hasJSON(t, c.tool("get_bytes", "{}").Get("structuredContent"), "/body", `"/wA="`, "/replay/body_encoding", `"base64"`)
	equal(t, c.want(200, "GET /api/bytes", "").text, "\xff\x00")
	hasJSON(t, c.tool("get_long", "{}").Get("structuredContent"),
		"/replay/truncated", "true", "/body", `"a`+strings.Repeat("é", 131_071)+`"`)
}

func TestAStreamIsAnsweredInOrderToItsEnd(t *testing.T) {
	var out strings.Builder
	in := strings.Join([]string{
		rpc("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}`),
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`, "", "not JSON", `{"id":8}`, strings.Repeat("a", 9000),
		rpc("tools/call", `{"name":"reset"}`),
		rpc("tools/call", `{"name":"post_notes","arguments":{"body":`+note("Tides")+`}}`),
		rpc("tools/call", `{"name":"get_notes_by_id","arguments":{"id":"3"}}`),
	}, "\r\n")
	if err := notes(t, serve.Options{MaxRequestSize: 5000}).ServeMCP(t.Context(), strings.NewReader(in), &out); err != nil {
		t.Fatal(err)
	}
	hasJSON(t, must(jsonview.Parse("["+strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", ",")+"]")),
		"/0/result/protocolVersion", `"2025-06-18"`, "/1/error/code", "-32700", "/2/error/code", "-32600", "/2/id", "8",
		"/3/error/code", "-32600", "/4/error/code", "-32602", "/6/result/structuredContent/body/title", `"Tides"`, "/7", "")
}

func TestNamesThatSpellOutAKeyStillAnswer(t *testing.T) {
	const asJSON = "application/json"
	cancel := get("/jobs/7:cancel", asJSON, `{"id":7,"state":"off"}`)
	cancel.Request.Method = "POST"
	c := inMemory(t, replaying(t, serve.Options{},
		get("/Books(10)", asJSON, `{"ID":10,"Title":"Tides"}`), get("/Books(11)", asJSON, `{"ID":11,"Title":"Reefs"}`), cancel,
		get("/Books(10)/reviews/1", asJSON, `{"id":1,"stars":4}`), get("/Books(10)/reviews/2", asJSON, `{"id":2,"stars":5}`),
	))
	hasJSON(t, c.tool("get_books_by_id", `{"id":10}`), "/structuredContent/body/Title", `"Tides"`)
	hasJSON(t, c.tool("get_books_11", `{}`), "/structuredContent/body/Title", `"Reefs"`)
	hasJSON(t, c.tool("post_jobs_7_cancel", `{}`), "/structuredContent/body/state", `"off"`)
	hasJSON(t, c.tool("get_books_10_reviews_by_id", `{"id":2}`), "/structuredContent/body/stars", "5")
	hasJSON(t, c.tool("get_books_11", `{"id":10}`), "/isError", "true")
	if listed := c.mcp("tools/list", "{}").Raw(); strings.Contains(listed, "get_books_11") {
		t.Errorf("it is listed: %s", listed)
	}
}
