package failures_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/failures"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const (
	books = `
		GET /books => 200 [{"id":1,"title":"Emma","format":"paper","pages":90},{"id":2,"title":"Kim","format":"audio","pages":80}]
		GET /books/1 => 200 {"id":1,"title":"Emma","format":"paper","pages":90}
		POST /books {"title":"Ulysses","format":"paper","pages":70} => 201 {"id":3,"title":"Ulysses","format":"paper","pages":70}
		PATCH /books/2 {"pages":60} => 200 {"id":2,"title":"Kim","format":"audio","pages":60}
	`
	users = `
		GET /users => 200 [{"id":11,"name":"Ann","email":"ann@a.test","age":30},{"id":12,"name":"Bo","email":"bo@a.test","age":40}]
		POST /users {"name":"Cy","email":"cy@a.test","age":50} => 201 {"id":13,"name":"Cy","email":"cy@a.test","age":50}
		GET /users/11 => 200 {"id":11,"name":"Ann","email":"ann@a.test","age":30}
	`
	loans = books + users + `
		POST /loans {"book_id":1,"user_id":11} => 201 {"id":21,"book_id":1,"user_id":11}
		POST /loans {"book_id":2,"user_id":12} => 201 {"id":22,"book_id":2,"user_id":12}
		GET /loans => 200 [{"id":21,"book_id":1,"user_id":11},{"id":22,"book_id":2,"user_id":12}]
		DELETE /books/3 => 204
	`
	orders = `
		GET /orders => 200 [{"id":1,"status":"open"},{"id":2,"status":"shipped"},{"id":3,"status":"open"}]
		GET /orders/1 => 200 {"id":1,"status":"open"}
		PATCH /orders/3 {"status":"shipped"} => 200 {"id":3,"status":"shipped"}
		DELETE /orders/1 => 204
	`
	docs = `
		POST /docs {"text":"a"} => 201 {"id":1,"text":"a","version":1}
		POST /docs {"text":"b"} => 201 {"id":2,"text":"b","version":1}
		PUT /docs/1 {"text":"c","version":1} => 200 {"id":1,"text":"c","version":2}
		PUT /docs/1 {"text":"d","version":1} => 409 {"error":"conflict"}
		DELETE /docs/2?version=1 => 204
	`
	pages = `
		GET /books?page=1&limit=2 => 200 [{"id":1,"title":"Emma"},{"id":2,"title":"Kim"}]
		GET /books?page=2&limit=2 => 200 [{"id":3,"title":"Ulysses"}]
		GET /users?page=1&limit=2 => 200 [{"id":11,"name":"Ann"},{"id":12,"name":"Bo"}]
	`
	shelves = `
		PUT /shelves/poetry {"floor":1} => 201 {"name":"poetry","floor":1}
		PUT /shelves/drama {"floor":2} => 201 {"name":"drama","floor":2}
		GET /shelves/poetry => 200 {"name":"poetry","floor":1}
	`
	tags = `
		GET /messages => 200 [{"id":1,"tags":["2024"]},{"id":2,"tags":["2025","2026"]}]
		DELETE /tags/2024 => 204
		DELETE /tags/2025 => 204
		GET /messages => 200 [{"id":1,"tags":[]},{"id":2,"tags":["2026"]}]
	`
	wrapped = `
		POST /books {"book":{"title":"Emma"}} => 201 {"id":1,"title":"Emma"}
		POST /books {"book":{"title":"Kim"}} => 201 {"id":2,"title":"Kim"}
	`
	paperBooks = `GET /books?format=paper => 200 [{"id":1,"title":"Emma","format":"paper"}]
	`

	noBook     = `GET /books/99 => 404 {"error":"no book 99"}`
	brokenPost = `POST /books {"title": => 400 {"error":"bad JSON"}`
	pastEnd    = `GET /books?page=9&limit=2 => 400 {"error":"no such page"}`
	noTitle    = `POST /books {"format":"paper","pages":5} => 422 {"error":"title is required"}`
	emptyTitle = `POST /books {"title":"","format":"paper","pages":5} => 422 {"error":"title is blank"}`
	manyPages  = `POST /books {"title":"Nana","format":"paper","pages":"many"} => 422 {"error":"pages must be a number"}`
	noSuchBook = `POST /loans {"book_id":99,"user_id":11} => 422 {"error":"book does not exist"}`
	emailTaken = `POST /users {"name":"Di","email":"bo@a.test","age":5} => 409 {"error":"email is taken"}`
	highLimit  = `GET /books?page=1&limit=500 => 400 {"error":"limit must be at most 100"}`
	wordyLimit = `GET /books?page=1&limit=many => 400 {"error":"limit must be a number"}`

	otherVersion = "the row exists and sent.version, or else query.version, or else query.version is not old.version"
)

func TestRules(t *testing.T) {
	var cases []infertest.Case
	add := func(rule, capture, want string) {
		cases = append(cases, infertest.Case{Rule: rule, Capture: capture, Want: want})
	}
	add("missing-by-outcome", books+noBook,
		`table /books: missing => one that is not there gets 404`)
	add("missing-by-empty-answer", books+`GET /books/99 => 200 null`,
		`table /books: missing => one that is not there gets 200`)
	add("missing-by-other-error", books+`GET /books/99 => 400 {"error":"bad id"}`,
		`table /books: missing => one that is not there gets 400`)
	add("assume-usual-miss", books+noBook,
		`every table: missing => a missing entity gets the answer that others got`)
	add("broken-body", books+brokenPost,
		`route POST /books: guard/broken => 400 if the body is not JSON`)
	add("page-past-end", pages+pastEnd,
		`route GET /books: guard/past-end => 400 if the page is past the last`)
	add("stale-version", docs,
		`route PUT /docs/{numeric}: guard/stale/version => 409 if `+otherVersion)
	add("row-exists", shelves+`PUT /shelves/poetry {"floor":3} => 409 {"error":"already exists"}`,
		`route PUT /shelves/{name}: guard/exists => 409 if the row exists`)
	add("unwrapped-body", wrapped+`POST /books {"title":"Nana"} => 400 {"error":"book is missing"}`,
		`route POST /books: guard/unwrapped/book => 400 if body.book is absent`)
	add("empty-member", books+emptyTitle,
		`route POST /books: guard/empty/title => 422 if sent.title is empty`)
	add("mistyped-member", books+manyPages,
		`route POST /books: guard/mistyped/pages => 422 if sent.pages is not a number`)
	add("unknown-reference", loans+noSuchBook,
		`route POST /loans: guard/unknown/book_id => 422 if sent.book_id is not the key of any of the books`)
	add("taken-value", users+emailTaken,
		`route POST /users: guard/taken/email => 409 if sent.email is held by another row`)
	add("altered-member", books+`PATCH /books/1 {"format":"audio"} => 422 {"error":"format is immutable"}`,
		`route PATCH /books/{numeric}: guard/altered/format => 422 if the row exists and sent.format is given `+
			`and sent.format is not old.format`)
	add("member-out-of-range", books+`PATCH /books/1 {"pages":900} => 422 {"error":"pages must be between 5 and 500"}`,
		`route PATCH /books/{numeric}: guard/out-of-range/pages => 422 if sent.pages is not between 5 and 500`)
	add("refused-number", books+`PATCH /books/1 {"pages":900} => 422 {"error":"too many pages"}`,
		`route PATCH /books/{numeric}: guard/out-of-range/pages/>= => 422 if sent.pages >= 900`)
	add("misspelled-member", users+`POST /users {"name":"Di","email":"nobody","age":5} => 422 {"error":"email is not valid"}`,
		`route POST /users: guard/misspelled/email => 422 if sent.email is not spelled like the others`)
	add("wrong-length", books+`PATCH /books/1 {"title":"E"} => 422 {"error":"title needs at least 3 characters"}`,
		`route PATCH /books/{numeric}: guard/out-of-range/title/< => 422 if sent.title is shorter than 3 characters`)
	add("unlisted-member", books+`PATCH /books/1 {"format":"scroll"} => 422 {"error":"must be one of paper, audio"}`,
		`route PATCH /books/{numeric}: guard/unlisted/format => 422 if sent.format is none of the known choices`)
	add("unusual-choice", orders+`PATCH /orders/2 {"status":"purple"} => 422 {"error":"bad status"}`,
		`route PATCH /orders/{numeric}: guard/unlisted/status => 422 if sent.status is none of the known choices`)
	add("unwanted-member", books+`PATCH /books/1 {"colour":"red"} => 400 {"error":"unknown field colour"}`,
		`route PATCH /books/{numeric}: guard/unwanted/colour => 400 if sent.colour is given`)
	add("absent-member", books+noTitle,
		`route POST /books: guard/absent/title => 422 if the row is new and sent.title is absent`)
	add("value-not-held", tags+`DELETE /tags/1999 => 400 {"error":"no tag 1999"}`,
		`route DELETE /tags/{numeric}: guard/wrong-state => 400 if the path's key is not the key of any of the messages`)
	add("row-in-use", loans+`DELETE /books/1 => 409 {"error":"still in use"}`,
		`route DELETE /books/{numeric}: guard/in-use/loans => 409 if some of loans refer to the row`)
	add("row-in-wrong-state", orders+`DELETE /orders/2 => 409 {"error":"already shipped"}`,
		`route DELETE /orders/{numeric}: guard/wrong-state/status => 409 if old.status is "shipped"`)
	add("parameter-out-of-range", pages+highLimit,
		`route GET /books: guard/out-of-range/limit/> => 400 if query.limit > 100`)
	add("mistyped-parameter", pages+wordyLimit,
		`route GET /books: guard/mistyped/limit => 400 if query.limit is not a number`)
	add("unlisted-parameter", paperBooks+`GET /books?format=scroll => 400 {"error":"must be one of paper, audio"}`,
		`route GET /books: guard/unlisted/format => 400 if query.format is none of the known choices`)
	add("unknown-sort-field", books+`GET /books?sort=colour => 400 {"error":"cannot sort by colour"}`,
		`route GET /books: guard/unknown/sort => 400 if query.sort names no field`)
	add("unknown-direction", books+`GET /books?order=sideways => 400 {"error":"bad order"}`,
		`route GET /books: guard/unlisted/order => 400 if query.order is none of the known choices`)
	add("unwanted-parameter", books+`GET /books?colour=red => 400 {"error":"unknown parameter colour"}`,
		`route GET /books: guard/unwanted/colour => 400 if query.colour is given`)
	add("absent-parameter", paperBooks+`GET /books => 400 {"error":"format is required"}`,
		`route GET /books: guard/absent/format => 400 if query.format is blank`)
	add("same-request", books+`POST /books {"title":"Nana","format":"paper","pages":5} => 500 {"error":"oops"}`,
		`route POST /books: guard/unexplained => 500 if the request is the recorded one`)
	add("assume-broken-body", books+brokenPost,
		`route PATCH /books/{numeric}: guard/broken => 400 if the body is not JSON, like POST /books`)
	add("assume-past-end", pages+pastEnd,
		`route GET /users: guard/past-end => 400 if the page is past the last, like GET /books`)
	add("assume-same-parameter", pages+highLimit,
		`route GET /users: guard/out-of-range/limit/> => 400 if query.limit > 100, like GET /books`)
	add("assume-version", docs,
		`route DELETE /docs/{numeric}: guard/stale/version => 409 if `+otherVersion+`, like PUT /docs/{numeric}`)
	add("assume-same-member", books+emptyTitle,
		`route PATCH /books/{numeric}: guard/empty/title => 422 if sent.title is empty, like POST /books`)
	add("assume-like-parameter", pages+wordyLimit,
		`route GET /books: guard/mistyped/page => 400 if query.page is not a number, like GET /books`)
	add("assume-required", books+users+noTitle,
		`route POST /users: guard/absent/name => 422 if the row is new and sent.name is absent, like POST /books`)
	add("assume-not-empty", books+noTitle,
		`route POST /books: guard/empty/title => 422 if sent.title is empty, like POST /books`)
	add("assume-unique", users+`POST /tags {"name":"sea"} => 201 {"id":4,"name":"sea"}`+"\n"+emailTaken,
		`route POST /tags: guard/taken/name => 409 if sent.name is held by another row, like POST /users`)
	add("more-than-is-left", `
		GET /items => 200 [{"id":11,"stock":10},{"id":12,"stock":9}]
		POST /orders {"item_id":11,"quantity":3} => 201 {"id":1,"item_id":11,"quantity":3}
		POST /orders {"item_id":12,"quantity":4} => 201 {"id":2,"item_id":12,"quantity":4}
		GET /items => 200 [{"id":11,"stock":7},{"id":12,"stock":5}]
		POST /orders {"item_id":12,"quantity":6} => 409 {"error":"out of stock"}`,
		`route POST /orders: guard/too-much/quantity/< => 409 if items[sent.item_id].stock - sent.quantity < 0`)
	add("fresh-error-id", books+`
		GET /books/98 => 404 {"trace":"9f3a1c7e5b2d40a69f3a1c7e5b2d40a6"}
		GET /books/99 => 404 {"trace":"b82d40a61c7e9f3ab82d40a61c7e9f3a"}`,
		`every error: id/trace => trace is a fresh token`)
	add("assume-known-reference", loans+noSuchBook,
		`route POST /loans: guard/unknown/user_id => 422 if sent.user_id is not the key of any of the users, like POST /loans`)
	add("assume-typed", books+users+manyPages,
		`route POST /users: guard/mistyped/age => 422 if sent.age is not a number, like POST /books`)
	add("assume-title-needed", books+`POST /books {"title":"Nana","colour":"red"} => 201 {"id":4,"title":"Nana"}`,
		`route POST /books: guard/title => title must be a text that is not empty`)

	infertest.CheckRules(t, "failures", failures.Rules(), cases)
}

// handlerOf returns the handler that the phase leaves a route with.
func handlerOf(t *testing.T, capture, route string) *model.Handler {
	t.Helper()
	for _, r := range infertest.Through(t, "failures", capture).Routes {
		if r.String() == route {
			return r.Handler
		}
	}
	t.Fatalf("there is no route %s", route)
	return nil
}

// answered returns the conditions that a route answers with an error.
func answered(t *testing.T, capture, route string) (conditions []string) {
	t.Helper()
	for _, guard := range handlerOf(t, capture, route).Guards {
		if guard.Reply != nil {
			conditions = append(conditions, guard.Test.String())
		}
	}
	return conditions
}

func TestWhichGuardsARouteGets(t *testing.T) {
	tests := []struct {
		name, capture string
		want          []string
	}{
		{"a seen guard", books + emptyTitle, []string{"sent.title is empty", "the row is new and sent.title is absent"}},
		{"a failed login says nothing of the request", books + `POST /books {"title":""} => 401 {"error":"title"}`, nil},
		{"nor does throttling", books + `POST /books {"title":""} => 429 {"error":"title"}`, nil},
		{
			"a success rules a cause out",
			books + `POST /books {"title":"","format":"paper","pages":6} => 201 {"id":4,"title":"","format":"paper","pages":6}
			` + emptyTitle,
			[]string{"the request is the recorded one"},
		},
		{
			"an error with a part for each field has a cause for each",
			books + `POST /books {"title":"Nana","format":"","pages":"x"} => 422 {"format":["is blank"],"pages":["is not a number"]}`,
			[]string{"sent.format is empty", "sent.pages is not a number"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := answered(t, test.capture, "POST /books")
			if len(got) > len(test.want) && len(test.want) > 1 {
				got = got[:len(test.want)] // Assumed guards follow.
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAMissIsRewordedForAnotherTable(t *testing.T) {
	reply := handlerOf(t, books+users+noBook, "GET /users/{numeric}").Lookups[0].Missing
	got := reply.Body.Eval(&model.Env{Request: &model.Request{Args: []string{"77"}}}).Raw()
	if want := `{"error":"no user 77"}`; reply.From.Status != 404 || got != want {
		t.Errorf("got %d %s, want 404 %s", reply.From.Status, got, want)
	}
}

// manyNotes returns 200 creates that succeed. Each has a memo of its own, but for the second.
func manyNotes(secondMemo string) string {
	var capture strings.Builder
	for id := 1; id <= 200; id++ {
		memo := fmt.Sprint("memo ", id)
		if id == 2 {
			memo = secondMemo
		}
		fmt.Fprintf(&capture, `POST /notes {"memo":%q} => 201 {"id":%d,"memo":%[1]q}`+"\n", memo, id)
	}
	return capture.String()
}

func TestOneSuccessAmongManyRulesOutAGuard(t *testing.T) {
	tests := []struct{ guard, failure, contradiction string }{
		{"sent.memo is empty", `POST /notes {"memo":""} => 422 {"error":"memo must not be empty"}`, ""},
		{"sent.memo is held by another row", `POST /notes {"memo":"memo 9"} => 409 {"error":"memo is taken"}`, "memo 1"},
	}
	for _, test := range tests {
		t.Run(test.guard, func(t *testing.T) {
			if got := answered(t, manyNotes("memo 2")+test.failure, "POST /notes"); !slices.Contains(got, test.guard) {
				t.Errorf("with no contradiction, the guards are only %q", got)
			}
			if got := answered(t, manyNotes(test.contradiction)+test.failure, "POST /notes"); slices.Contains(got, test.guard) {
				t.Errorf("the second call contradicts one of the guards %q", got)
			}
		})
	}
}
