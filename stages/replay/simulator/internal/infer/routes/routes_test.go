package routes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/routes"
)

const (
	readTides = `GET /books/tides => 200 {"slug":"tides"}` + "\n"
	readAnn   = `GET /users/ann => 200 {"login":"ann"}` + "\n"
	databases = `
		GET /dbs => 200 [{"name":"books"},{"name":"users"}]
		GET /dbs/books/records => 200 [{"id":1,"title":"Tides","year":1990}]
		GET /dbs/users/records => 200 [{"id":1,"email":"a@b.test","admin":true}]`
)

func TestRules(t *testing.T) {
	key := func(rule, path, share, capture string) infertest.Case {
		want := fmt.Sprintf("path %s: %s => is a key in %s spellings", path, rule, share)
		return infertest.Case{Rule: rule, Capture: capture, Want: want}
	}
	infertest.CheckRules(t, "routes", routes.Rules(), []infertest.Case{
		key("key-by-format", "/books/*", "1 of its 2", "GET /books/7 => 200\nGET /books/new => 200"),
		key("key-like-token", "/books/*", "1 of its 1", "GET /books/x7Kq2mZp9Lw4 => 200"),
		key("key-after-uid", "/boards/uid/*", "1 of its 1", "GET /boards/uid/sales => 200"),
		key("key-deleted", "/books/*", "1 of its 1", "DELETE /books/tides => 204\nGET /books/tides => 404"),
		key("key-of-owner", "/repos/*", "1 of its 1", `GET /repos/ann/issues => 200 [{"id":1,"owner":{"id":3,"login":"ann"}}]`),
		key("key-echoed", "/books/*", "1 of its 1", readTides),
		key("key-echoed-below", "/rooms/*", "2 of its 2", `
			GET /rooms/lobby/posts => 200 [{"id":1,"room":"lobby"}]
			GET /rooms/attic/posts => 200 [{"id":2,"room":"attic"}]`),
		key("key-known-name", "/api/stars/*", "2 of its 2", readAnn+`
			GET /users/bob => 200 {"login":"bob"}
			GET /api/stars/ann => 200 []
			GET /api/stars/bob => 200 []`),
		key("key-beside-name", "/users/*", "1 of its 2", readAnn+`GET /users/bob/posts => 200 [{"id":1,"author":"bob"}]`),
		key("key-listed", "/tags/*", "1 of its 1", `GET /tags => 200 [{"name":"red"}]`+"\nDELETE /tags/red => 204"),
		key("key-held-by-row", "/books/{numeric}/tags/*", "1 of its 1", "PUT /books/7/tags/red => 204\n"+`GET /books/7 => 200 {"id":7,"tags":["red"]}`),
		key("key-never-found", "/books/*", "1 of its 2", readTides+"GET /books/nonsense => 404"),
		key("key-created-by-name", "/books/*", "1 of its 2", readTides+"PUT /books/dunes => 201"),
		key("key-looks-random", "/books/*", "1 of its 2", readTides+"DELETE /books/x7k2m9q => 204"),
		{
			Rule: "key-in-brackets", Capture: `GET /Books(7) => 200 {"ID":7}`,
			Want: "every path: key-in-brackets => may have two parts in one segment",
		},
		{
			Rule: "verb-after-colon", Capture: `POST /jobs/7:cancel => 200 {"id":7}`,
			Want: "every path: verb-after-colon => may have two parts in one segment",
		},
		{
			Rule: "key-with-slashes", Capture: `GET /files/docs/a.txt => 200 {"path":"docs/a.txt"}`,
			Want: "path /files/*: key-with-slashes => starts a key with slashes, which path repeats",
		},
		{
			Rule: "keys-hold-other-things", Capture: databases,
			Want: "path /dbs/*: keys-hold-other-things => has another kind of row below each key",
		},
		{
			Rule: "key-in-metadata", Capture: `GET /pods => 200 [{"metadata":{"name":"web"}}]`,
			Want: "every row: key-in-metadata => may have its key outside its own members",
		},
		{
			Rule: "key-in-own-address", Capture: `GET /reviews => 200 [{"url":"/reviews/7/"}]`,
			Want: "every row: key-in-own-address => may have its key outside its own members",
		},
		{
			Rule: "read-by-query-document", Capture: `POST /graphql {"query":"{ books { id } }"} => 200 {}`,
			Want: "route POST /graphql: reads => only reads",
		},
		{
			Rule: "read-by-filter", Capture: `POST /books/history {"books":{"year":{"gt":1990}}} => 200 [{"year":1991}]`,
			Want: "route POST /books/history: reads => only reads",
		},
		{Rule: "read-by-noun", Capture: `POST /books/search {} => 200 []`, Want: "route POST /books/search: reads => only reads"},
	})
}

func TestCallsAreGroupedIntoRoutes(t *testing.T) {
	for name, c := range map[string]struct{ capture, want string }{
		"a literal stays beside keys": {
			"GET /books/7 => 200\nGET /books/8 => 200\nGET /books/new => 200", "GET /books/new, GET /books/{numeric}",
		},
		"a refused action is no key": {
			"GET /books/7 => 200\nPOST /books/import => 422\nGET /books/mine => 401",
			"GET /books/mine, GET /books/{numeric}, POST /books/import",
		},
		"keys in brackets, however they are escaped": {
			"GET /Books(7)/Author => 200\nGET /Books%288%29/Author => 200\nGET /Tags(%27red%27) => 200\nGET /Tags(ID=3) => 200",
			"GET /Books({numeric})/Author, GET /Tags('{id}'), GET /Tags(ID={id})",
		},
		"other brackets and colons are part of a name": {
			"GET /wiki/Mars(planet) => 200\nGET /scan(1) => 200\nGET /tags/env:prod => 200\nPOST /jobs:purge => 200",
			"GET /scan(1), GET /tags/env:prod, GET /wiki/Mars(planet), POST /jobs:purge",
		},
		"a parameter is named for its member": {readTides, "GET /books/{slug}"},
		"an owner and a name are two keys": {
			`GET /repos/ann/tides => 200 {"id":1,"full_name":"ann/tides","name":"tides","owner":{"id":3,"login":"ann"}}`,
			"GET /repos/{owner}/{name}",
		},
		"a database's collections stay apart": {databases, "GET /dbs, GET /dbs/books/records, GET /dbs/users/records"},
	} {
		var got []string
		for _, r := range infertest.Through(t, "routes", c.capture).Routes {
			got = append(got, r.String())
		}
		slices.Sort(got)
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}

func TestAKeyIsExtractedFromRowsAndNotFromTheirEnvelope(t *testing.T) {
	app := infertest.Through(t, "routes", `GET /reviews => 200 {"self":"/reviews/1","items":[{"url":"/reviews/7/"}]}`)
	if got, want := app.Calls[0].Body.Raw(), `{"self":"/reviews/1","items":[{"url":"/reviews/7/","@.id":7}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOtherSubmissionsWrite(t *testing.T) {
	app := infertest.Through(t, "routes", `
		POST /graphql {"query":" mutation { addBook { id } }"} => 200 {}
		POST /rpc {"jsonrpc":"2.0","method":"addBook"} => 200 {}
		POST /filter {"name":"mine"} => 201 {}`)
	for _, c := range app.Calls {
		if c.Route.Handler.Reads {
			t.Errorf("%s is taken for a read", c.Route)
		}
	}
}

func TestPagesAndAssetsAreToldFromCalls(t *testing.T) {
	for call, want := range map[string]bool{
		"GET /home => 200": true, "GET /logo.PNG => 404": true,
		"GET /home => 404": false, "GET /api/logo.png => 200": false, "POST /home => 200": false,
	} {
		record := infertest.Capture(t, call).Records[0]
		record.Response = evidence.NewBody("text/html", "<p>")
		if got := routes.IsPage(&record); got != want {
			t.Errorf("%s: IsPage is %v", call, got)
		}
	}
}
