package lists_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/lists"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// shelf holds the rows that the captures list. Book n is written "#n" in a capture.
var shelf = strings.NewReplacer(
	"#1", `{"id":1,"title":"Nana","blurb":"a life","pages":300,"state":"open"}`,
	"#2", `{"id":2,"title":"emma","blurb":"not Kim","pages":100,"state":"closed"}`,
	"#3", `{"id":3,"title":"Kim","blurb":"a spy","pages":400,"state":"open"}`,
	"#4", `{"id":4,"title":"Ulysses","blurb":"a day","pages":200,"state":"closed"}`,
)

const (
	books = "GET /books => 200 [#1,#2,#3,#4]\n"
	users = `GET /users => 200 [{"id":11,"name":"Ann","age":30},{"id":12,"name":"Bo","age":20}]` + "\n"
	cased = books + "GET /books?sort=title => 200 [#3,#1,#4,#2]\n"
	// recent is a second list of books, with fewer calls than the first.
	recent = "GET /books/3 => 200 #3\nGET /recent/books => 200 [#1,#2,#3,#4]\n"

	twoTags = `GET /tags => 200 [{"id":"k7Qx2mPa","name":"blue"},{"id":"Zr4tB9wc","name":"red"}]
		POST /tags {"name":"green"} => 201 {"id":"m3Hd8sLe","name":"green"}
	`
	blue, green, red = `{"id":"k7Qx2mPa","name":"blue"}`, `{"id":"m3Hd8sLe","name":"green"}`, `{"id":"Zr4tB9wc","name":"red"}`
	amber, white     = `{"id":"Tq5vN2xb","name":"amber"}`, `{"id":"c8Wj4yRf","name":"white"}`
)

func TestRules(t *testing.T) {
	var cases []infertest.Case
	add := func(rule, capture, want string) {
		cases = append(cases, infertest.Case{Rule: rule, Capture: shelf.Replace(capture), Want: want})
	}
	add("first-as-offset", books+`GET /books?first=1&max=2 => 200 [#2,#3]`,
		`route GET /books: query/first => first is the offset`)
	add("idle-part", books+`GET /books?sort=relevance => 200 [#1,#2,#3,#4]`,
		`route GET /books: idle part => the order "relevance" can be passed over`)
	add("assume-first-page", books+users+`GET /books?page=1&size=2 => 200 [#3,#4]`,
		`route GET /users: first page => the first page is 0`)
	add("assume-sorts", books+users+`GET /books?order[pages]=asc => 200 [#2,#4,#1,#3]`,
		`route GET /users: unrecorded names/assume-sorts => also takes sort in order[id], sort in order[name], sort in order[age]`)
	add("order-as-sort", books+`GET /books?order=pages => 200 [#2,#4,#1,#3]`,
		`route GET /books: query/order => order names the order`)
	add("sort-as-direction", books+`GET /books?sort=desc => 200 [#4,#3,#2,#1]`,
		`route GET /books: query/sort => sort gives the direction`)
	add("search-name", books+`GET /books?q=spy => 200 [#3]`,
		`route GET /books: query/q => q searches title or blurb`)
	add("include-as-keys", books+`GET /books?include=3 => 200 [#3]`,
		`route GET /books: query/include => include filters by id`)
	add("projection-name", books+`GET /books?fields=id => 200 [{"id":1},{"id":2},{"id":3},{"id":4}]`,
		`route GET /books: query/fields => fields cuts the rows to some fields`)
	add("usual-name", books+`GET /books?limit=2 => 200 [#1,#2]`,
		`route GET /books: query/limit => limit is the page size`)
	add("operator-in-value", books+`GET /books?pages=gte.300 => 200 [#1,#3]`,
		`route GET /books: query/pages => pages filters, with an operator in its value, by pages`)
	add("field-name", books+`GET /books?pages_gte=300 => 200 [#1,#3]`,
		`route GET /books: query/pages_gte => pages_gte filters by pages >=`)
	add("nested-filter", books+`GET /books?filters[$or][0][pages][$gt]=200 => 200 [#1,#3]`,
		`route GET /books: query/filters[$or][0][pages][$gt] => filters[$or][0][pages][$gt] is a filter expression`)
	add("filter-of-table", books+`POST /books/filter {"books":{"pages":{"gt_":200}}} => 200 [#1,#3]`,
		`route POST /books/filter: query/books => books is a filter expression`)
	add("unknown-name", books+`GET /books?nonce=7 => 200 [#1,#2,#3,#4]`,
		`route GET /books: query/nonce => nonce changes nothing`)
	add("cursor-from-answer", `GET /books?limit=2 => 200 {"items":[#1,#2],"next":"x7Kp2mQ9"}
		GET /books?limit=2&cursor=x7Kp2mQ9 => 200 {"items":[#3,#4],"next":null}`,
		`route GET /books: query/cursor => cursor is a page token`)
	add("no-effect", books+`GET /books?title=Kim => 200 [#1,#2,#3,#4]`,
		`route GET /books: query/title => title changes nothing`)
	add("other-way-round", books+`GET /books?sort=pages => 200 [#3,#1,#4,#2]`,
		`route GET /books: query/sort => sort names the order`)
	add("other-search", books+`GET /books?q=Kim => 200 [#3]`,
		`route GET /books: query/q => q searches title`)
	add("filter-by-rows", books+`GET /books?called=Kim => 200 [#3]`,
		`route GET /books: query/called => called filters by title`)
	add("pick-by-key", books+`GET /books?these=3,1 => 200 [#3,#1]`,
		`route GET /books: query/these => these picks rows by id`)
	add("other-role", books+`GET /books?arrange=pages => 200 [#2,#4,#1,#3]`,
		`route GET /books: query/arrange => arrange names the order`)
	add("listed-by-row", books+`GET /loans => 200 [{"id":21,"book_id":3},{"id":22,"book_id":1}]
		GET /books?loan=21 => 200 [#3]`,
		`route GET /books: query/loan => loan names the row that refers to the rows`)
	add("wildcard-value", books+`GET /books?state=all => 200 [#1,#2,#3,#4]`,
		`route GET /books: query/state/values => some values of state have a meaning of their own`)
	add("value-with-own-meaning", books+`GET /books?sort=longest => 200 [#3,#1,#4,#2]`,
		`route GET /books: query/sort/values => some values of sort have a meaning of their own`)
	add("stated-page-size", `GET /books => 200 {"limit":25,"items":[#1,#2]}`,
		`route GET /books: page size => the page size is 25`)
	add("fitted-window", books+`GET /books?limit=2&page=1 => 200 [#3,#4]`,
		`route GET /books: first page => the first page is 0`)
	add("table-order", cased+recent,
		`route GET /recent/books: order => lists by id`)
	add("creation-order", `GET /books => 200 [#4,#3,#2,#1]`,
		`route GET /books: order => lists by id descending`)
	add("evident-order", `GET /books => 200 [#2,#4,#1,#3]`,
		`route GET /books: order => lists by pages`)
	add("name-order", `POST /tags {"name":"white"} => 201 `+white+"\n"+
		`GET /tags => 200 [`+amber+`,`+blue+`,`+red+`,`+white+`]`,
		`route GET /tags: order => lists by name`)
	add("insertion-order", twoTags+`GET /tags => 200 [`+blue+`,`+red+`,`+green+`]`,
		`route GET /tags: order => lists the oldest first`)
	add("field-order", twoTags+`GET /tags => 200 [`+blue+`,`+green+`,`+red+`]`,
		`route GET /tags: order => lists by name`)
	add("newest-first", twoTags+`GET /tags => 200 [`+green+`,`+blue+`,`+red+`]`,
		`route GET /tags: order => lists by insertion descending`)
	add("fitted-collation", cased,
		`route GET /books: collation => sorts capitals first`)
	add("assume-collation", cased+recent,
		`route GET /recent/books: collation => sorts capitals first`)
	add("default-by-category", `GET /books => 200 [#1,#3]
		GET /books?state=closed => 200 [#2,#4]`,
		`route GET /books: default filter => lists only rows where state = open`)
	add("default-by-presence", `GET /notes/2 => 200 {"id":2,"trashed":7}
		GET /notes => 200 [{"id":1,"trashed":null},{"id":3,"trashed":null}]`,
		`route GET /notes: default filter => lists only rows where not trashed is filled`)
	add("assume-default-filter", `GET /books => 200 [#1,#3]
		GET /books?state=all => 200 [#1,#3]`,
		`route GET /books: default filter => lists only rows where state = open`)
	add("unseen-rows", `GET /books => 200 {"total":9,"items":[#1,#2]}`,
		`route GET /books: unseen rows => counts 7 rows that no recording shows`)
	add("pinned-rows", books+`GET /books?mood=77 => 200 [#4,#1,#2]`,
		`route GET /books: unexplained calls => a call that no rule explains lists its recorded rows`)
	add("assume-newest-first", `GET /books => 200 [#2,#1]
		GET /users => 200 [{"id":12},{"id":11}]
		GET /tags => 200 [{"id":21,"name":"red"}]`,
		`route GET /tags: order/like other lists => lists the newest first, as the other lists do`)
	add("assume-one-dialect", books+`GET /books?limit=2 => 200 [#1,#2]`,
		`every list: dialect => a query name that one list understands works on every list, and for every field`)
	add("assume-page-size", `GET /books => 200 {"total":9,"page":1,"items":[#1,#2]}
		GET /users => 200 {"total":1,"page":1,"items":[{"id":11,"name":"Ann"}]}`,
		`route GET /users: page size => the page size is 2`)
	add("assume-table-names", books+`GET /books?min_pages=300 => 200 [#1,#3]`,
		`route GET /books: unrecorded names/assume-table-names => also takes max_pages`)
	add("assume-shared-names", users+books+`GET /books?q=spy => 200 [#3]`,
		`route GET /users: unrecorded names/assume-shared-names => also takes q`)
	add("assume-filters", users+books+`GET /books?state=open => 200 [#1,#3]`,
		`route GET /users: unrecorded names/assume-filters => also takes id, name, age`)
	add("assume-paging", books+`GET /books?limit=2 => 200 [#1,#2]`,
		`route GET /books: unrecorded names/assume-paging => also takes offset`)

	infertest.CheckRules(t, "lists", lists.Rules(), cases)
}

// listed returns the keys that the learned list of books gives for a query, from the initial state.
func listed(t *testing.T, capture, query string) string {
	t.Helper()
	app := infertest.Through(t, "lists", shelf.Replace(capture))
	list := app.Sibling("/books", protocol.Read).Handler.List
	var keys []string
	for _, row := range model.NewState(app.Model).Page(list, &model.Request{Pairs: evidence.ParseQuery(query)}, nil).Rows {
		keys = append(keys, row.Key)
	}
	return strings.Join(keys, " ")
}

func TestAListAnswersQueriesThatWereNeverRecorded(t *testing.T) {
	tests := []struct{ name, recorded, query, want string }{
		{"another value", "state=open => 200 [#1,#3]", "state=closed", "2 4"},
		{"another operator", "pages_gte=300 => 200 [#1,#3]", "pages_lt=200", "2"},
		{"another field", "filter[pages][_gte]=300 => 200 [#1,#3]", "filter[title][_contains]=Kim", "3"},
		{"a leading operator", "min_pages=300 => 200 [#1,#3]", "max_id=2", "1 2"},
		{"double underscores", "pages__gte=300 => 200 [#1,#3]", "title__icontains=kim", "3"},
		{"an offset beside a limit", "limit=2 => 200 [#1,#2]", "limit=2&offset=1", "2 3"},
		{"another sort", "sort=pages => 200 [#2,#4,#1,#3]", "sort=-id", "4 3 2 1"},
		{"no spelling was shown", "limit=2 => 200 [#1,#2]", "pages_lt=200", "1 2 3 4"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := listed(t, books+"GET /books?"+test.recorded, test.query); got != test.want {
				t.Errorf("?%s lists %q, want %q", test.query, got, test.want)
			}
		})
	}
}
