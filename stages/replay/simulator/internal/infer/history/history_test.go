package history_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/history"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
)

func TestRules(t *testing.T) {
	infertest.CheckRules(t, "history", history.Rules(), []infertest.Case{
		{Rule: "shown-link", Want: "table /authors/{numeric}/books: link /authors/{numeric} => author_id says which parent a row is below", Capture: `
			GET /authors => 200 [{"id":3,"name":"Ann"}]
			GET /authors/3/books => 200 [{"id":7,"title":"Tides","author_id":3}]`},
		{Rule: "hidden-link", Want: "table /authors/{numeric}/books: link /authors/{numeric} => a row stays below the parent that it was seen under", Capture: `
			GET /authors => 200 [{"id":3,"name":"Ann"}]
			GET /authors/3/books => 200 [{"id":7,"title":"Tides"}]`},
		{Rule: "outer-link", Want: "route GET /repos/{owner}/{name}/issues: link /repos/{owner} => lists the rows whose owner is that parameter", Capture: `
			GET /repos/ann/shop => 200 {"id":1,"name":"shop","owner":"ann"}
			GET /repos/bob/shop => 200 {"id":2,"name":"shop","owner":"bob"}
			GET /repos/ann/shop/issues => 200 [{"id":7,"title":"Tides","owner":"ann","repo":"shop"}]
			GET /repos/bob/shop/issues => 200 [{"id":8,"title":"Winds","owner":"bob","repo":"shop"}]`},
		{Rule: "member-list", Want: "route GET /issues/{numeric}/labels: members => lists the labels that its parent holds", Capture: `
			GET /issues => 200 [{"id":1,"title":"Tides"},{"id":2,"title":"Winds"}]
			GET /issues/1/labels => 200 [{"id":9,"name":"bug"}]
			GET /issues/2/labels => 200 [{"id":9,"name":"bug"}]`},
		{Rule: "reverse-link", Want: "route GET /tags/{numeric}/posts: link => lists the posts that have its parent in tags", Capture: `
			GET /tags => 200 [{"id":4,"name":"sea"},{"id":9,"name":"sky"}]
			GET /posts => 200 [{"id":7,"title":"Tides","tags":[4,9]},{"id":8,"title":"Winds","tags":[4]}]
			GET /tags/9/posts => 200 [{"id":7,"title":"Tides","tags":[4,9]}]`},
		{Rule: "reference", Want: "table /charts: reference/source_id => source_id names one of sets", Capture: `
			GET /sets => 200 [{"id":1,"label":"Orders"},{"id":2,"label":"Stock"}]
			GET /charts => 200 [{"id":1,"source_id":2,"from":"Stock","size":3},{"id":2,"source_id":1,"from":"Orders","size":4}]`},
		{Rule: "reference", Want: "table /notes: reference/owner => owner names one of users", Capture: `
			GET /users => 200 [{"id":1,"name":"Ann"},{"id":2,"name":"Bob"}]
			GET /notes => 200 [{"id":1,"owner":2,"text":"Tides"}]`},
		{Rule: "separate-column", Want: "route GET /mails/{numeric}: column/body => has a value of its own for body", Capture: `
			GET /mails => 200 [{"id":1,"body":"Dear"},{"id":2,"body":"Hi"}]
			GET /mails/1 => 200 {"id":1,"body":"Dear Ann, hello"}`},
		{Rule: "optional-member", Want: "route GET /notes/{numeric}: optional/due => shows due where a row has it", Capture: `
			GET /notes => 200 [{"id":1,"title":"Tides"},{"id":2,"title":"Winds","due":"May"}]
			GET /notes/1 => 200 {"id":1,"title":"Tides"}`},
		{Rule: "embedded-row", Want: "table /books: embeds/author => author holds copies of authors", Capture: `
			GET /authors/3 => 200 {"id":3,"name":"Ann"}
			GET /books/7 => 200 {"id":7,"title":"Tides","author":{"id":3,"name":"Ann"}}`},
		{Rule: "keyed-array", Want: "table /runs: keyed/tags => tags has one element for each key", Capture: `
			GET /runs => 200 [{"id":7,"tags":[{"key":"team","value":"web"},{"key":"owner","value":"ann"}]}]`},
		{Rule: "flag-set-by-read", Want: "table /mails: history/flag-set-by-read => reading a row may set a flag in it", Capture: `
			GET /mails => 200 [{"id":1,"subject":"Tides","seen":false}]
			GET /mails/1 => 200 {"id":1,"subject":"Tides"}
			GET /mails => 200 [{"id":1,"subject":"Tides","seen":true}]`},
		{Rule: "below-new-parent", Want: "table /boards/{numeric}/lanes: history/below-new-parent => " + madeUnasked, Capture: `
			POST /boards {"title":"Tides"} => 201 {"id":3,"title":"Tides"}
			GET /boards/3/lanes => 200 [{"id":8,"name":"To do"}]`},
		{Rule: "new-in-list", Want: "table /events: history/new-in-list => " + madeUnasked, Capture: `
			GET /events => 200 [{"id":11,"kind":"start"}]
			POST /notes {"title":"Tides"} => 201 {"id":3,"title":"Tides"}
			GET /events => 200 [{"id":11,"kind":"start"},{"id":12,"kind":"note"}]`},
		{Rule: "stamped-by-write", Want: "table /tags: history/stamped-by-write => " + madeUnasked, Capture: `
			POST /posts {"title":"Tides"} => 201 {"id":3,"title":"Tides","tags":[{"id":9,"name":"sea","created_at":"2026-03-01T12:00:00Z"}]}
			GET /tags => 200 [{"id":9,"name":"sea","created_at":"2026-03-01T12:00:00Z"}]`},
		{Rule: "last-two-parts", Want: "table /entries: alias/last-two-parts/feed.category.id => feed.category.id also goes by categoryid", Capture: `
			GET /entries => 200 [{"id":1,"feed":{"category":{"id":2}}}]`},
		{Rule: "flag-without-is", Want: "table /notes: alias/flag-without-is/isStarred => isStarred also goes by starred", Capture: `
			GET /notes => 200 [{"id":1,"isStarred":true}]`},
		{Rule: "alphabetical", Want: "table /notes: alias/alphabetical/title => title also goes by name, alpha, alphabetically", Capture: `
			GET /notes => 200 [{"id":1,"title":"Tides"}]`},
		{Rule: "rendered-text", Want: "table /posts: field/title => title stands for title.rendered", Capture: `
			GET /posts => 200 [{"id":1,"title":{"rendered":"Tides"}}]`},
		{Rule: "reference", Want: "table /books: reference/author_id => author_id names one of authors", Capture: library},
		{Rule: "dangling", Want: "table /books: dangling/author_id => deleting what author_id names clears it", Capture: library + `
			DELETE /authors/3 => 204
			GET /books => 200 [{"id":7,"title":"Tides","author_id":null}]`},
	})
}

const madeUnasked = "some rows are made by writes that do not ask for them"

const library = `
	GET /authors => 200 [{"id":3,"name":"Ann"}]
	GET /books => 200 [{"id":7,"title":"Tides","author_id":3}]`

func TestTheStateAtEachCallIsAsTheCaptureShows(t *testing.T) {
	app := infertest.Through(t, "history", `
		GET /notes => 200 [{"id":1,"title":"Tides"}]
		POST /notes {"title":"Rain"} => 201 {"id":2,"title":"Rain"}
		PATCH /notes/1 {"title":"Hail"} => 204
		DELETE /notes/2 => 204
		GET /notes => 200 [{"id":1,"title":"Hail"}]`)
	notes := app.Tables[0].Table
	if len(notes.Rows) != 1 || notes.Rows[0].Get("title").Text() != "Tides" {
		t.Fatalf("the initial state has %d rows", len(notes.Rows))
	}
	for i, want := range []string{"Tides", "Tides Rain", "Hail Rain", "Hail", "Hail"} {
		var titles []string
		for _, key := range []string{"1", "2"} {
			if row := app.StateAt(app.Calls[i]).Row(notes, key); row != nil {
				titles = append(titles, row.Get("title").Text())
			}
		}
		if got := strings.Join(titles, " "); got != want {
			t.Errorf("after call %d the titles are %q, want %q", i, got, want)
		}
	}
}

func TestANumberNamedInThePluralIsNoReference(t *testing.T) {
	app := infertest.Through(t, "history", `
		GET /comments => 200 [{"id":2,"text":"Good"}]
		GET /posts => 200 [{"id":7,"title":"Tides","comments":2}]`)
	for _, table := range app.Tables {
		if len(table.Parents) > 0 {
			t.Errorf("%s refers to %s", table.Name, table.Parents[0].Parent.Name)
		}
	}
}

func TestAReferenceIsFoundWhateverThePlural(t *testing.T) {
	for plural, singular := range map[string]string{
		"movies": "movie", "warehouses": "warehouse", "caches": "cache", "statuses": "status", "companies": "company", "children": "child",
	} {
		app := infertest.Through(t, "history", `
			GET /`+plural+` => 200 [{"id":3,"name":"North"}]
			GET /things => 200 [{"id":7,"title":"Tides","`+singular+`_id":3}]`)
		if things := app.Tables[1]; things.Reference(singular) == nil || things.Reference(plural) == nil {
			t.Errorf("%s_id does not name one of %s", singular, plural)
		}
	}
}
