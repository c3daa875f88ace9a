package tables_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/tables"
)

const (
	books   = `GET /books => 200 [{"id":7,"title":"Tides"}]` + "\n"
	book    = `GET /books/7 => 200 {"id":7,"title":"Tides"}` + "\n"
	authors = `GET /authors => 200 [{"id":3,"name":"Ann"}]` + "\n"
	pages   = `
		GET /books/7/pages => 200 [{"id":1,"title":"Ebb"}]
		GET /books/8/pages => 200 [{"id":1,"title":"Sand"}]`
)

func TestRules(t *testing.T) {
	var cases []infertest.Case
	add := func(rule, capture, want string) {
		cases = append(cases, infertest.Case{Rule: rule, Capture: capture, Want: want})
	}
	const operations = `
		POST /rpc {"jsonrpc":"2.0","id":1,"method":"listBooks"} => 200 {"result":[{"bookid":7,"title":"Tides"}]}
		POST /rpc {"jsonrpc":"2.0","id":2,"method":"searchBooks"} => 200 {"result":[{"bookid":8,"title":"Winds"}]}`
	add("rows-of-operation", operations, "route listBooks: rows => shows a list of rows keyed by bookid")
	add("merge-by-operations", operations, "route searchBooks: table of listBooks => shows the same table")
	add("row-repeats-key", book, "route GET /books/{numeric}: rows => shows one row keyed by id")
	add("list-of-keyed-rows", books, "route GET /books: rows => shows a list of rows keyed by id")
	add("list-like-item", `
		GET /books/7 => 200 {"isbn":7,"year":1990}
		GET /bestsellers => 200 [{"isbn":7,"year":1990}]`,
		"route GET /bestsellers: rows => shows a list of rows keyed by isbn")
	add("list-without-keys", `GET /readings => 200 [{"at":1,"degrees":20}]`,
		"route GET /readings: rows => shows a list of rows with no member for a key")
	add("list-always-empty", `GET /books => 200 []`, "route GET /books: rows => shows a list of rows with no member for a key")
	add("saved-whole", `
		GET /board => 200 {"cards":[{"id":1}]}
		POST /board {"cards":[{"id":1},{"id":2}]} => 204
		GET /board => 200 {"cards":[{"id":1},{"id":2}]}`,
		"route GET /board: rows => shows a document")
	add("one-object", `GET /settings => 200 {"theme":"dark"}`, "route GET /settings: rows => shows a document")

	add("variant-expands", `GET /books?expand=author => 200 [{"id":7}]`, "route GET /books: variant/expand => chooses a variant")
	add("variant-of-delete", `DELETE /books/7?force=true => 200 {"id":7}`,
		"route DELETE /books/{numeric}: variant/force => chooses a variant")
	add("variant-changes-members", books+`GET /books?context=edit => 200 [{"id":7,"title":"Tides","draft":true}]`,
		"route GET /books: variant/context => chooses a variant")
	add("variant-moves-rows", books+`GET /books?page=1 => 200 {"items":[{"id":7,"title":"Tides"}]}`,
		"route GET /books: variant/?page => chooses a variant")

	add("merge-by-collection", books+book, "route GET /books/{numeric}: table of GET /books => shows the same table")
	add("merge-by-same-rows", books+`GET /favourites => 200 [{"id":7,"title":"Tides"}]`,
		"route GET /books: table of GET /favourites => shows the same table")
	add("merge-by-noun", books+`GET /shelves/1/books => 200 [{"id":8,"title":"Dunes"}]`,
		"route GET /shelves/{numeric}/books: table of GET /books => shows the same table")
	add("merge-stub", authors+`GET /books => 200 [{"id":7,"author":{"id":3}}]`,
		"route GET /books .author: table of GET /authors => shows the same table")
	add("shared-by-owners", `GET /books => 200 [{"id":7,"author":{"id":3,"name":"Ann"}},{"id":8,"author":{"id":3,"name":"Ann"}}]`,
		"route GET /books .author: table of its own => shows rows that their owners share")

	add("key-in-every-view", `
		GET /books/tides => 200 {"id":7,"slug":"tides"}
		GET /books => 200 [{"slug":"tides"}]`,
		"table /books: key => is keyed by slug")
	add("key-of-main-view", `
		GET /docs/7 => 200 {"_id":7}
		GET /docs => 200 [{"id":7}]`,
		"table /docs: key => is keyed by _id")
	add("scoped-by-member", `GET /spaces/1/pods/web => 200 {"name":"web","space":1}`,
		"table /spaces/{numeric}/pods: scope => has keys that are unique only under one parent")
	add("scoped-by-reuse", pages, "table /books/{numeric}/pages: scope => has keys that are unique only under one parent")

	add("param-selects-rows", `
		GET /messages/lobby => 200 [{"id":7,"channel":"lobby"}]
		GET /messages/attic => 200 [{"id":8,"channel":"attic"}]`,
		"path /messages/{channel}: selects => selects rows by channel")
	add("param-names-row", `
		GET /books => 200 [{"id":7,"slug":"tides"}]
		DELETE /books/tides => 204`,
		"path /books/{slug}: row of /books => names a row by slug")
	infertest.CheckRules(t, "tables", tables.Rules(), cases)
}

func TestObservationsAreGroupedIntoTablesAndEntities(t *testing.T) {
	for name, c := range map[string]struct{ capture, want string }{
		"a list and an item show one row": {books + book, "books: 7"},
		"one id in two collections is two things": {
			books + `GET /films => 200 [{"id":7,"title":"Dunes"}]`, "books: 7; films: 7",
		},
		"an embedded copy is its row": {
			authors + `GET /books => 200 [{"id":7,"writer":{"id":3,"name":"Ann"}}]`, "authors: 3; books: 7",
		},
		"an object that one row holds is a value":  {`GET /books => 200 [{"id":7,"cover":{"id":1,"ink":"red"}}]`, "books: 7"},
		"a reused key is qualified by its parent":  {pages, "pages: 7/1 8/1"},
		"a write that succeeds proves its row":     {book + books + "PATCH /books/8 {} => 204", "books: 7 8"},
		"a delete that succeeds proves nothing":    {book + books + "DELETE /books/8 => 204", "books: 7"},
		"a message in answer to a write is no row": {`POST /ping {} => 200 {"ok":true}`, ""},
	} {
		var got []string
		for _, table := range infertest.Through(t, "tables", c.capture).Tables {
			text := table.Name + ":"
			for _, e := range table.Entities {
				text += " " + e.Key
			}
			got = append(got, text)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}

func TestAnAddressNamesARowByAnotherMemberThanItsKey(t *testing.T) {
	app := infertest.Through(t, "tables", `
		GET /books => 200 [{"id":7,"slug":"tides"},{"id":8,"slug":"dunes"}]
		DELETE /books/dunes => 204`)
	if e := app.Calls[1].Named[0]; e == nil || e.Key != "8" || app.Params[0].By != "slug" {
		t.Errorf("the delete names %+v, by %q", e, app.Params[0].By)
	}
}
