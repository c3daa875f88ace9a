package replies_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/replies"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const (
	books = `GET /books => 200 [{"id":7,"title":"Tides","year":1990},{"id":8,"title":"Winds","year":1991}]
`
	mails = `GET /mails => 200 [{"id":1,"subject":"Tides","seen":SEEN},{"id":2,"subject":"Winds","seen":SEEN}]
`
)

func TestRules(t *testing.T) {
	infertest.CheckRules(t, "replies", replies.Rules(), []infertest.Case{
		{Rule: "read-list", Want: "route GET /books: shows => shows a page of books", Capture: books},
		{Rule: "shared-headers", Want: "route GET /tags: reply/header Link => has it when it is paged, as other lists do", Capture: books + `
			GET /books?page=1&limit=1 => 200 [{"id":7,"title":"Tides","year":1990}]
			Link: <http://app.test/books?page=2&limit=1>; rel="next"
			GET /books?page=2&limit=1 => 200 [{"id":8,"title":"Winds","year":1991}]
			Link: <http://app.test/books?page=1&limit=1>; rel="prev"
			GET /tags => 200 [{"id":1,"name":"sea"},{"id":2,"name":"sky"}]`},
		{Rule: "read-count", Want: "route GET /books/count: shows => counts what GET /books would list", Capture: books + `
			GET /books/count => 200 {"count":2}`},
		{Rule: "read-document", Want: "route GET /settings: shows => shows the document at its path", Capture: `
			GET /settings => 200 {"theme":"dark","lang":"en"}
			PUT /settings {"theme":"light","lang":"en"} => 200 {"theme":"light","lang":"en"}
			GET /settings => 200 {"theme":"light","lang":"en"}`},
		{Rule: "read-by-key", Want: "route GET /books/{numeric}: shows => shows the row that its path ends in", Capture: books + `
			GET /books/7 => 200 {"id":7,"title":"Tides","year":1990}`},
		{Rule: "read-fixed-row", Want: "route GET /me: shows => always shows the same row", Capture: `
			GET /users => 200 [{"id":3,"name":"Ann"},{"id":4,"name":"Bob"}]
			GET /me => 200 {"id":3,"name":"Ann"}`},
		{Rule: "read-named-row", Want: "route GET /books/{numeric}/details: shows => shows the row that its last parameter names",
			Capture: books + `
			GET /books/7/details => 200 {"id":7,"title":"Tides","year":1990}`},
		{Rule: "read-values", Want: "route GET /tags: shows => answers every tags of posts", Capture: `
			GET /posts => 200 [{"id":1,"title":"Tides","tags":["sea"]}]
			POST /posts {"title":"Winds","tags":["sea","sky"]} => 201 {"id":2,"title":"Winds","tags":["sea","sky"]}
			GET /tags => 200 ["sea","sky"]`},
		{Rule: "row-projection", Want: "route GET /books/{numeric}: param/fields => fields chooses what is shown of the row",
			Capture: books + `
			GET /books/7 => 200 {"id":7,"title":"Tides","year":1990}
			GET /books/7?fields=id,title => 200 {"id":7,"title":"Tides"}`},
		{Rule: "read-sets-flag", Want: "route GET /mails/{numeric}: side effect => reading sets seen to true",
			Capture: strings.ReplaceAll(mails, "SEEN", "false") + `
			GET /mails/1 => 200 {"id":1,"subject":"Tides"}
			GET /mails/2 => 200 {"id":2,"subject":"Winds"}
			` + strings.ReplaceAll(mails, "SEEN", "true")},
		{Rule: "shared-envelope", Want: "route GET /shelf: envelope/page => page brings the envelope that it does on GET /books",
			Capture: books + `
			GET /books?page=1&limit=1 => 200 {"total":2,"items":[{"id":7,"title":"Tides","year":1990}]}
			GET /books?page=2&limit=1 => 200 {"total":2,"items":[{"id":8,"title":"Winds","year":1991}]}
			` + strings.Replace(books, "/books", "/shelf", 1)},
		{Rule: "read-as-create", Want: "route GET /books/{numeric}: shows => answers as POST /books does", Capture: readTooLate},
		{Rule: "answer-rows", Want: "route POST /books: created reply/rows => answers with the rows that it wrote",
			Capture: readTooLate},
		{Rule: "answer-receipts", Want: "route POST /books: created reply/rows => answers with a receipt for each row", Capture: `
			GET /books => 200 []
			POST /books [{"title":"Tides","year":1990},{"title":"Winds","year":1991}] => 201 [{"id":7,"ok":true},{"id":8,"ok":true}]
			` + books},
		{Rule: "answer-receipt", Want: "route POST /books: created reply/rows => answers with an object that names a row",
			Capture: `
			POST /books {"title":"Winds","year":1991} => 201 {"id":8,"ok":true}
			` + books},
		{Rule: "answer-wrapped-key", Want: "route POST /books: created reply/rows => answers with the new row's key", Capture: `
			POST /books {"title":"Winds"} => 201 {"result":8}
			GET /books/8 => 200 {"id":8,"title":"Winds"}
			POST /books {"title":"Tides"} => 201 {"result":9}
			GET /books/9 => 200 {"id":9,"title":"Tides"}`},
		{Rule: "answer-bare-key", Want: "route POST /books: created reply/rows => answers with nothing but the row's key",
			Capture: `
			POST /books {"title":"Winds","year":1991} => 201 8
			GET /books/8 => 200 {"id":8,"title":"Winds","year":1991}`},
	})
}

const readTooLate = books + `
	POST /books {"title":"Rain","year":1992} => 201 {"id":9,"title":"Rain","year":1992}
	DELETE /books/9 => 204
	GET /books/9 => 404 {"error":"not found"}`

func handlerOf(t *testing.T, capture, route string) *model.Handler {
	t.Helper()
	r := pick.First(infertest.Through(t, "replies", capture).Routes, func(r *facts.Route) bool { return r.String() == route })
	if r == nil {
		t.Fatalf("no route is %s", route)
	}
	return r.Handler
}

func TestAnEnvelopeAndItsHeadersFollowThePage(t *testing.T) {
	reply := handlerOf(t, `
		GET /books?page=1&limit=1 => 200 {"total":2,"items":[{"id":7,"title":"Tides"}]}
		Link: <http://app.test/books?limit=1&page=2>; rel="next"
		GET /books?page=2&limit=1 => 200 {"total":2,"items":[{"id":8,"title":"Winds"}]}
		Link: <http://app.test/books?limit=1&page=1>; rel="prev"`, "GET /books").Replies[""]
	body, _ := reply.Body.(model.Object)
	if len(body) != 2 || body[0].Value != model.Matches || reply.Entities != "/items" {
		t.Errorf("the body is %v, with its rows at %q", reply.Body, reply.Entities)
	}
	if len(reply.Headers) != 1 {
		t.Fatalf("the headers are %v", reply.Headers)
	}
	if links, _ := reply.Headers[0].Value.(model.PageLinks); len(links.URLs) != 2 {
		t.Errorf("the Link header is %v", reply.Headers[0].Value)
	}
}

func TestAReadThatIsAssumedFromACreateIsAPlainSuccess(t *testing.T) {
	if status := handlerOf(t, readTooLate, "GET /books/{numeric}").Replies[""].From.Status; status != 200 {
		t.Errorf("the read answers %d", status)
	}
	if status := handlerOf(t, readTooLate, "POST /books").Writes[""].Created.From.Status; status != 201 {
		t.Errorf("the create answers %d", status)
	}
}

func TestAReadOfNoRowsIsReplayed(t *testing.T) {
	if why := handlerOf(t, `GET /ping => 200 "pong"`, "GET /ping").ReplayReason; why != "no-identity" {
		t.Errorf("the reason is %q", why)
	}
}
