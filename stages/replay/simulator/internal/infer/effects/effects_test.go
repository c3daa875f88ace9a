package effects_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/effects"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
)

const (
	books = `GET /books => 200 [{"id":7,"title":"Tides","author_id":3},{"id":8,"title":"Dunes","author_id":4}]` + "\n"
	// fewerBooks lacks book 7.
	fewerBooks = "\n" + `GET /books => 200 [{"id":8,"title":"Dunes","author_id":4}]`
	authors    = `GET /authors => 200 [{"id":3,"name":"Ann"},{"id":4,"name":"Bob"}]` + "\n"
)

func TestRules(t *testing.T) {
	var cases []infertest.Case
	add := func(rule, capture, want string) {
		cases = append(cases, infertest.Case{Rule: rule, Capture: capture, Want: want})
	}
	add("read-by-answers", books+`POST /books/browse {} => 200 [{"id":7,"title":"Tides","author_id":3}]`,
		"route POST /books/browse: reads => only reads")
	add("receipt-of-delete", books+`DELETE /books/7 => 200 {"id":7,"title":"Tides","deleted":true}`,
		"route DELETE /books/{numeric}: receipt => names a row of books without showing it")
	add("receipt-unlike-row", books+`POST /books {} => 201 {"ok":true,"id":9}`,
		"route POST /books: receipt => names a row of books without showing it")

	add("adds-to-list", `
		GET /messages/1 => 200 [{"id":7,"text":"hi"}]
		POST /messages/1 {"text":"bye"} => 201 {"id":8,"text":"bye"}`,
		"route POST /messages/{numeric}: target => writes to messages")
	add("writes-members", books+authors+"PUT /books/7/authors/4 => 204",
		"route PUT /books/{numeric}/authors/{numeric}: target => writes to books")
	add("writes-members", books+authors+`
		GET /books/7/authors => 200 [{"id":3,"name":"Ann"}]
		GET /authors/3 => 200 {"id":3,"name":"Ann"}
		POST /books/7/authors {"ids":[4]} => 204`,
		"route POST /books/{numeric}/authors: target => writes to books")
	add("writes-path-row", books+"DELETE /books/7 => 204", "route DELETE /books/{numeric}: target => deletes from books")
	add("writes-element", `
		GET /api/books/7 => 200 {"id":7,"tags":["red"]}
		DELETE /api/books/7/tags/red => 204`,
		"route DELETE /api/books/{numeric}/tags/{id}: target => writes to books")
	add("writes-rows-containing", `
		GET /books => 200 [{"id":7,"tags":["red"]}]
		GET /tags => 200 ["red"]
		PUT /tags/red {"name":"blue"} => 200`,
		"route PUT /tags/{id}: target => writes to books")
	add("writes-document", `
		GET /settings => 200 {"theme":"dark"}
		PUT /settings {"theme":"light"} => 204`,
		"route PUT /settings: target => writes to settings")
	add("writes-named-rows", books+`POST /books/delete {"ids":[7,8]} => 204`,
		"route POST /books/delete: target => deletes from books")
	add("writes-body-rows", `POST /books {"title":"Ebb"} => 201 {"id":9,"title":"Ebb"}`,
		"route POST /books: target => writes to books")
	add("writes-listed", books+"DELETE /books?title=Tides => 204", "route DELETE /books: target => deletes from books")
	add("acts-on-row", books+"POST /books/7/publish => 204", "route POST /books/{numeric}/publish: target => writes to books")

	add("delete-by-flag", books+`POST /books/bulk [{"id":7,"_deleted":true}] => 204`,
		"route POST /books/bulk: flag/_deleted => deletes the row that has it")
	const unnamed = ": deletes from /books => deletes rows that it does not name"
	add("delete-by-query", books+"DELETE /search?q=title:tides => 204"+fewerBooks, "route DELETE /search"+unnamed)
	add("delete-nearby", books+"DELETE /books/expired => 204"+fewerBooks, "route DELETE /books/expired"+unnamed)
	add("delete-cascades", books+authors+"DELETE /authors/3 => 204"+fewerBooks, "route DELETE /authors/{numeric}"+unnamed)
	infertest.CheckRules(t, "effects", effects.Rules(), cases)
}

func TestEachWriteGetsItsMutations(t *testing.T) {
	verbs := map[facts.Effect]string{facts.Created: "creates", facts.Updated: "updates", facts.Deleted: "deletes"}
	for name, c := range map[string]struct{ capture, want string }{
		"a row's whole life": {`
			POST /books {"title":"Ebb"} => 201 {"id":9,"title":"Ebb"}
			PATCH /books/9 {"title":"Flow"} => 200 {"id":9,"title":"Flow"}
			DELETE /books/9 => 204`, "0 creates books 9, 1 updates books 9, 2 deletes books 9"},
		"a row that outlives a delete was updated": {books + "DELETE /books/7 => 204\n" + books, "1 updates books 7"},
		"a failed write does nothing":              {books + "DELETE /books/7 => 409", ""},
		"a new row is found in a later list": {`
			POST /books {"title":"Dunes"} => 204
			` + books, "0 creates books 8"},
		"a new row is found by its location": {"POST /books {} => 201\nLocation: /books/8\n" + books, "0 creates books 8"},
		"a cascade outweighs an earlier delete nearby": {
			books + authors + "DELETE /books/expired => 204\nDELETE /authors/3 => 204" + fewerBooks,
			"3 deletes authors 3, 3 deletes books 7",
		},
		"a login creates no user": {`POST /login {"name":"Ann"} => 200 {"id":3,"name":"Ann"}`, ""},
	} {
		var got []string
		for _, call := range infertest.Through(t, "effects", c.capture).Calls {
			for _, m := range call.Mutations {
				got = append(got, fmt.Sprint(call.Time, " ", verbs[m.Effect], " ", m.Entity.Table.Name, " ", m.Entity.Key))
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}

func TestEveryCaptureGetsItsMutations(t *testing.T) {
	const captures = 20
	app := infertest.Through(t, "effects", slices.Repeat([]string{books + "DELETE /books/7 => 204"}, captures)...)
	if got := len(app.Tables[0].Mutations); got != captures {
		t.Errorf("%d captures that each delete a book have %d mutations", captures, got)
	}
}

func TestTheNextCaptureShowsNothingOfAWrite(t *testing.T) {
	app := infertest.Through(t, "effects", `POST /books {"title":"Ebb"} => 201 {"id":9,"title":"Ebb"}
		GET /books => 200 [{"id":9,"title":"Ebb"}]
		DELETE /books => 204`, "GET /books => 200 []")
	if app.Calls[2].Route.Write != nil {
		t.Error("a list that is empty after a reset was taken to show that the delete empties it")
	}
}
