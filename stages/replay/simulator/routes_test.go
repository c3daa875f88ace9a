package simulator_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator"
)

const textKeyRow = `{"id":"KEY","title":"TITLE","body":"BODY"}`

var routeConventions = map[string]convention{
	"plain":                {},
	"format suffix":        {list: "GET /notes.json", read: "GET /notes/KEY.json"},
	"trailing slashes":     {list: "GET /api/notes/", read: "GET /api/notes/KEY/", page: `{"count":COUNT,"next":null,"results":[ROWS]}`},
	"starts empty":         {seeds: -1, page: `{"notes":[ROWS],"total":COUNT}`},
	"starts empty in data": {seeds: -1, page: `{"data":[ROWS]}`, item: `{"data":ROW}`},
	"over 256 KiB":         {seeds: 300, row: `{"id":KEY,"title":"TITLE","body":"BODY","notice":"` + strings.Repeat("small print ", 80) + `"}`},
	"wrapped in its name": {
		page: `{"notes":[ROWS],"total_count":COUNT}`, item: `{"note":ROW}`, sent: `{"note":{FIELDS}}`, update: "PUT /api/notes/KEY", updated: "-",
	},
	"wrapped in an array": {
		list: "GET /admin/notes/", read: "GET /admin/notes/KEY/", update: "PUT /admin/notes/KEY/", row: textKeyRow, key: randomKey(24),
		page: `{"notes":[ROWS],"meta":{"pagination":{"total":COUNT}}}`, item: `{"notes":[ROW]}`, sent: `{"notes":[{FIELDS}]}`,
	},
	"wrapped in a result code":  {page: `{"code":0,"msg":"ok","data":{"list":[ROWS],"total":COUNT}}`, item: `{"code":0,"msg":"ok","data":ROW}`},
	"key is a name":             {row: `{"title":"KEY","body":"BODY"}`, key: keyByTitle},
	"key is a name, put":        {row: `{"title":"KEY","body":"BODY"}`, key: keyByTitle, create: "PUT /api/notes/KEY", update: "PUT /api/notes/KEY"},
	"key has a name of its own": {row: `{"noteId":KEY,"title":"TITLE","body":"BODY"}`},
	"key has slashes": {
		row: `{"path":"KEY","title":"TITLE","body":"BODY"}`, create: "PUT /api/notes/KEY", update: "PUT /api/notes/KEY",
		key: func(n int, title string) string { return strings.Repeat("old/", 1+n%2) + title + ".md" },
	},
	"key ends a URL": {row: `{"url":"http://notes.test/api/notes/KEY","title":"TITLE","body":"BODY"}`},
	"key ends a resource name": {
		row: `{"name":"notes/KEY","title":"TITLE","body":"BODY"}`, key: randomKey(22), page: `{"notes":[ROWS],"nextPageToken":""}`,
	},
	"key ends a resource name, beside a uid": {row: `{"name":"notes/KEY","uid":"TITLE","title":"TITLE","body":"BODY"}`},
	"key in metadata": {
		list: "GET /apis/v1/namespaces/home/notes", read: "GET /apis/v1/namespaces/home/notes/KEY", update: "PUT /apis/v1/namespaces/home/notes/KEY",
		row: `{"kind":"Note","metadata":{"name":"KEY","namespace":"home"},"spec":{"title":"TITLE","body":"BODY"}}`, key: keyByTitle,
		page: `{"kind":"NoteList","metadata":{},"items":[ROWS]}`, sent: `{"kind":"Note","metadata":{"name":"KEY"},"spec":{FIELDS}}`,
	},
	"key after uid": {
		list: "GET /api/search", read: "GET /api/notes/uid/KEY", create: "POST /api/notes", update: "PUT /api/notes/uid/KEY",
		row: `{"uid":"KEY","title":"TITLE","body":"BODY"}`, key: randomKey(14), item: `{"meta":{"canEdit":true},"note":ROW}`,
		sent: `{"note":{FIELDS},"overwrite":true}`, created: `{"uid":"KEY","status":"success"}`, updated: `{"uid":"KEY","status":"success"}`,
	},
	"key in the query": {
		read: "GET /api/notes?id=eq.KEY", item: "[ROW]", updated: "-", missing: "200 []",
	},
	"singular item path": {read: "GET /api/note/KEY", create: "POST /api/note", row: textKeyRow, key: randomKey(16), created: `{"id":"KEY"}`, updated: `{"id":"KEY"}`},
	"named collections": {
		list: "GET /api/collections/notes/records", read: "GET /api/collections/notes/records/KEY", key: randomKey(15),
		row: `{"collectionId":"c_1","collectionName":"notes","id":"KEY","title":"TITLE","body":"BODY"}`, page: `{"items":[ROWS],"page":1,"totalItems":COUNT}`,
		besides: []string{
			`GET /api/collections/tags/records => 200 {"items":[{"collectionId":"c_2","collectionName":"tags","id":"k3j9x0q2m7w1z5a","colour":"red"},` +
				`{"collectionId":"c_2","collectionName":"tags","id":"p8d2n6v4b0y7e1t","colour":"blue"}],"page":1,"totalItems":2}`,
		},
	},
	"created says only where": {
		list: "GET /admin/realms/home/notes", read: "GET /admin/realms/home/notes/KEY", update: "PUT /admin/realms/home/notes/KEY",
		row: textKeyRow, key: randomKey(20), created: "-", updated: "-", location: "http://notes.test/admin/realms/home/notes/KEY",
		besides: []string{`GET /admin/realms/home => 200 {"id":"x1","realm":"home","enabled":true}`},
	},
	"put creates and post updates": {
		list: "GET /api/projects/3/notes", create: "PUT /api/projects/3/notes", update: "POST /api/notes/KEY",
		row: `{"id":KEY,"project_id":3,"title":"TITLE","body":"BODY"}`,
	},
	"list ends in a parameter": {
		list: "GET /api/boards/7", read: "GET /api/notes/KEY", row: `{"id":KEY,"board_id":7,"title":"TITLE","body":"BODY"}`, seeds: 3,
	},
	"attributes": {
		row: `{"type":"notes","id":"KEY","attributes":{"title":"TITLE","body":"BODY"}}`, page: `{"data":[ROWS],"meta":{"total":COUNT}}`,
		item: `{"data":ROW}`, sent: `{"data":{"type":"notes","attributes":{FIELDS}}}`,
	},
	"attributes, sent flat": {
		row: `{"id":KEY,"attributes":{"title":"TITLE","body":"BODY"}}`, page: `{"data":[ROWS],"meta":{"total":COUNT}}`,
		item: `{"data":ROW,"meta":{}}`, sent: `{"data":{FIELDS}}`,
	},
	"verbs in the path": {
		list: "GET /api/notes/list", create: "POST /api/notes/create", update: "POST /api/notes/KEY/update", remove: "POST /api/notes/KEY/delete",
	},
}

func TestRouteConventions(t *testing.T) {
	for name, c := range routeConventions {
		t.Run(name, func(t *testing.T) { checkConvention(t, c) })
	}
}

func learnLines(t *testing.T, captures ...[]string) *simulator.Simulator {
	t.Helper()
	var all []*evidence.Capture
	for _, lines := range captures {
		all = append(all, captureOfRecords(nil, lines...))
	}
	return learnFrom(t, all, simulator.Options{})
}

func checkToolNames(t *testing.T, env *simulator.Simulator, want string) {
	t.Helper()
	var got []string
	for _, tool := range env.Tools() {
		got = append(got, tool.Name)
	}
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("tools are %v, want %s", got, want)
	}
}

func TestToolsAreNamedForTheirRoutes(t *testing.T) {
	checkToolNames(t, learnLines(t, []string{
		`GET /api/v1/users/7/keys => 200 []`,
		`GET /api/v1/users/7/keys/2.json => 200 {"id":2}`,
		`GET /api/boards/uid/a1b2c3d4e5f6g7 => 200 {"uid":"a1b2c3d4e5f6g7"}`,
		`GET /api/days/2030-01-02 => 200 {"open":true}`,
		`GET /api/v1/users/me => 200 {"id":7}`,
		`GET /app.js => 200 alert()`,
	}), "get_boards_by_uid get_days_by_date get_users_me get_users_keys_by_id get_users_keys_by_id_id_2")
}

func TestEachOperationIsATool(t *testing.T) {
	const graph = `POST /graphql {"operationName":"%[1]s","query":"query %[1]s($id:ID){x}","variables":{"id":%d}} => 200 {"data":%q}`
	const rpc = `POST /rpc {"jsonrpc":"2.0","id":%d,"method":"%s","params":[%d]} => 200 {"jsonrpc":"2.0","id":%[1]d,"result":%[4]q}`
	env := learnLines(t, []string{
		fmt.Sprintf(graph, "Book", 1, "Tides"), fmt.Sprintf(graph, "Book", 2, "Dunes"), fmt.Sprintf(graph, "BookAuthor", 2, "Ines"),
		fmt.Sprintf(rpc, 1, "getTask", 5, "Sweep"), fmt.Sprintf(rpc, 2, "getTask", 6, "Paint"), fmt.Sprintf(rpc, 3, "closeTask", 6, "done"),
	})
	checkToolNames(t, env, "post_graphql post_graphql_book post_graphql_book_author post_rpc post_rpc_close_task post_rpc_get_task")
	checkLines(t, env, fmt.Sprintf(graph, "BookAuthor", 2, "Ines"), fmt.Sprintf(graph, "Book", 2, "Dunes"), fmt.Sprintf(graph, "Book", 1, "Tides"),
		strings.Replace(fmt.Sprintf(graph, "Book", 2, "Dunes"), "{x}", " { x }", 1),
		fmt.Sprintf(rpc, 70, "getTask", 6, "Paint"), fmt.Sprintf(rpc, 71, "closeTask", 6, "done"), fmt.Sprintf(rpc, 72, "getTask", 5, "Sweep"))
}

func TestAFurtherCaptureAddsRoutesButNoRows(t *testing.T) {
	env := learnLines(t, []string{`GET /notes => 200 [{"id":1,"title":"Apples"},{"id":2,"title":"Bricks"}]`}, []string{
		`GET /notes => 200 [{"id":31,"title":"Apples"},{"id":32,"title":"Bricks"}]`,
		`GET /notes/31 => 200 {"id":31,"title":"Apples"}`, `DELETE /notes/31 => 204`, `GET /notes/31 => 404 {"error":"gone"}`,
	})
	checkLines(t, env, `GET /notes/2 => 200 {"id":2,"title":"Bricks"}`, `GET /notes/32 => 404 {"error":"gone"}`,
		`DELETE /notes/2 => 204`, `GET /notes => 200 [{"id":1,"title":"Apples"}]`)
}

func TestOneNameUnderTwoParentsIsTwoRows(t *testing.T) {
	const a, b, c = `{"host":"shop","name":"mail","size":1}`, `{"host":"bank","name":"mail","size":2}`, `{"host":"bank","name":"sms","size":3}`
	env := learnLines(t, []string{
		`GET /api/queues => 200 [` + a + `,` + b + `,` + c + `]`, `GET /api/queues/shop/mail => 200 ` + a, `GET /api/queues/bank/sms => 200 ` + c,
		`GET /api/queues?page=1&page_size=2 => 200 {"items":[` + a + `,` + b + `],"total":3}`, `GET /api/queues/shop/fax => 404 {}`,
	})
	checkLines(t, env, `GET /api/queues/bank/mail => 200 `+b, `GET /api/queues/shop/sms => 404 {}`,
		`GET /api/queues?page=2&page_size=2 => 200 {"items":[`+c+`],"total":3}`, `GET /api/queues?page_size=3 => 200 [`+a+`,`+b+`,`+c+`]`)
}

func TestAnUpdateIsOfferedUnderBothVerbsThatTheApplicationUses(t *testing.T) {
	lines := []string{
		`GET /notes/1 => 200 {"id":1,"title":"Apples","done":false}`, `PATCH /notes/1 {"done":true} => 200 {"id":1,"title":"Apples","done":true}`,
		`GET /tags/4 => 200 {"id":4,"name":"red","rank":1}`, `PUT /tags/4 {"name":"blue","rank":2} => 200 {"id":4,"name":"blue","rank":2}`,
	}
	checkToolNames(t, learnLines(t, lines[:2]), "get_notes_by_id patch_notes_by_id")
	checkLines(t, learnLines(t, lines), `PATCH /tags/4 {"rank":7} => 200 {"id":4,"name":"red","rank":7}`,
		`PUT /notes/1 {"title":"Pears","done":true} => 200 {"id":1,"title":"Pears","done":true}`)
}

func TestAReadThatOnlyMissedAnswersAsACreateDoes(t *testing.T) {
	checkLines(t, learnLines(t, []string{
		`GET /notes => 200 {"notes":[{"id":1,"title":"Apples"}]}`, `POST /notes {"title":"Bricks"} => 201 {"note":{"id":2,"title":"Bricks"}}`,
		`DELETE /notes/2 => 204`, `GET /notes/2 => 404 {}`,
	}), `GET /notes/1 => 200 {"note":{"id":1,"title":"Apples"}}`)
}

func TestCollectionsOfOtherThingsKeepApartAndANewOneIsEmpty(t *testing.T) {
	const films, books = `[{"id":1,"title":"Dunes","year":1984},{"id":2,"title":"Fog","year":1980}]`, `[{"id":1,"name":"Tides"},{"id":2,"name":"Salt"}]`
	env := learnLines(t, []string{
		`GET /indexes => 200 [{"uid":"films"},{"uid":"books"}]`, `GET /indexes/films/documents => 200 ` + films, `GET /indexes/books/documents => 200 ` + books,
		`POST /indexes {"uid":"songs"} => 201 {"uid":"songs"}`, `GET /indexes/songs/documents => 200 []`,
	})
	checkLines(t, env, `POST /indexes {"uid":"maps"} => 201 {"uid":"maps"}`, `GET /indexes/maps/documents => 200 []`,
		`GET /indexes/films/documents => 200 `+films, `GET /indexes/books/documents => 200 `+books)
}

func TestAnEmptyListDoesNotSetItsParentApart(t *testing.T) {
	checkToolNames(t, learnLines(t, []string{
		`GET /projects => 200 [{"id":1,"slug":"shop"},{"id":2,"slug":"bank"}]`,
		`GET /projects/shop/tasks => 200 {"tasks":[{"id":1,"title":"Sweep","done":false}],"total":1,"limit":25}`,
		`GET /projects/bank/tasks => 200 {"tasks":[],"total":0,"limit":25}`,
	}), "get_projects get_projects_tasks_by_slug")
}

func TestAnIdThatAnotherCaptureReusesJoinsNoTables(t *testing.T) {
	const id = `"id":"e83c5b59-79ab-46c1-8eb1-277dc4a759a7"`
	env := learnLines(t,
		[]string{`GET /folders => 200 [{` + id + `,"name":"Covers"}]`},
		[]string{`GET /articles => 200 [{` + id + `,"title":"Fjords"}]`})
	if tables := env.Inspect().Tables; len(tables) != 2 {
		t.Errorf("tables are %v, want folders and articles", tables)
	}
}
