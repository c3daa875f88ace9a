package simulator_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/replay/simulator"
)

// graphQL spells out each line "QUERY [| VARIABLES] -> DATA". An answer that starts with "!" is the whole body.
func graphQL(text string) string {
	var lines []string
	for _, line := range lessonLines(text) {
		request, answer, isShort := strings.Cut(line, " -> ")
		if !isShort {
			lines = append(lines, line)
			continue
		}
		query, variables, hasVariables := strings.Cut(request, " | ")
		quoted, _ := json.Marshal(query)
		body := `{"query":` + string(quoted)
		if hasVariables {
			body += `,"variables":` + variables
		}
		if whole, isWhole := strings.CutPrefix(answer, "!"); isWhole {
			answer = "200 " + whole
		} else if !strings.HasPrefix(answer, "refused") {
			answer = `200 {"data":` + answer + `}`
		}
		lines = append(lines, "POST /graphql "+body+"} => "+answer)
	}
	return strings.Join(lines, "\n")
}

// library has plain arguments, and says "not found" with an error.
var library = graphQL(`
	{ books { __typename id title year genre author { id name } } } -> {"books":[{"__typename":"Book","id":"1","title":"Tides of May","year":1990,"genre":"POEM","author":{"id":"2","name":"Bo Lind"}},{"__typename":"Book","id":"2","title":"Winter winds","year":1985,"genre":"NOVEL","author":{"id":"1","name":"Ann Roe"}},{"__typename":"Book","id":"3","title":"Rain in May","year":2001,"genre":"POEM","author":{"id":"1","name":"Ann Roe"}}]}
	{ people { id name born } } -> {"people":[{"id":"1","name":"Ann Roe","born":1950},{"id":"2","name":"Bo Lind","born":1961}]}
	{ person(id: "1") { name books { id } } } -> {"person":{"name":"Ann Roe","books":[{"id":"2"},{"id":"3"}]}}
	{ book(id: "1") { id blurb } } -> {"book":{"id":"1","blurb":"Wet"}}
	{ books(minYear: 1990, limit: 5) { id } } -> {"books":[{"id":"1"},{"id":"3"}]}
	{ books(search: "may") { id } } -> {"books":[{"id":"1"},{"id":"3"}]}
	{ books(sort: NEWEST) { id year } } -> {"books":[{"id":"3","year":2001},{"id":"1","year":1990},{"id":"2","year":1985}]}
	{ books(mood: "calm") { id } } -> {"books":[{"id":"2"},{"id":"1"}]}
	{ motto(lang: "en") } -> {"motto":"Onward"}
	mutation { addBook(title: "Hail", year: 2010, authorId: "2") { id title year genre author { id } } } -> {"addBook":{"id":"4","title":"Hail","year":2010,"genre":"NOVEL","author":{"id":"2"}}}
	mutation { addBook(title: "Fog", year: 2011, authorId: "1") { id title year genre author { id } } } -> {"addBook":{"id":"5","title":"Fog","year":2011,"genre":"NOVEL","author":{"id":"1"}}}
	mutation { editBook(id: "4", title: "Sleet") { id title } } -> {"editBook":{"id":"4","title":"Sleet"}}
	mutation { removeBook(id: "4") } -> {"removeBook":true}
	mutation { removeBook(id: "4") } -> {"removeBook":false}
	{ book(id: "4") { id } } -> !{"errors":[{"message":"Book 4 not found","locations":[{"line":1,"column":3}],"path":["book"]}],"data":{"book":null}}
	query($g: Genre) { books(genre: $g) { id } } | {"g":"OPERA"} -> !{"errors":[{"message":"Variable \"$g\" got invalid value \"OPERA\"; Value \"OPERA\" does not exist in \"Genre\" enum.","locations":[{"line":1,"column":7}]}]}
	{ books { colour } } -> !{"errors":[{"message":"Cannot query field \"colour\" on type \"Book\"."}]}`)

func TestGraphQLQueriesOfOnesOwn(t *testing.T) {
	teach(t, []lesson{
		{name: "aliases, fragments, directives and several roots", capture: library, calls: graphQL(`
			query($id: ID = "3", $more: Boolean!) { b: book(id: $id) { ...T year @include(if: $more) ... on Book { by: author { born } } } people { name @skip(if: true) id } } fragment T on Book { __typename title } | {"more":false} -> {"b":{"__typename":"Book","title":"Rain in May","by":{"born":1950}},"people":[{"id":"1"},{"id":"2"}]}
			{ person(id: 2) { books { title author { name } } } } -> {"person":{"books":[{"title":"Tides of May","author":{"name":"Bo Lind"}}]}}
			{ person(id: 1) { books(limit: 1) { year } } } -> {"person":{"books":[{"year":1985}]}}
			POST /graphql {"operationName":"B","query":"query A { people { id } } query B { book(id: 2) { year } }"} => 200 {"data":{"book":{"year":1985}}}
			POST /graphql [{"query":"{ book(id: 1) { year } }"},{"query":"{ book(id: 2) { year } }"}] => 200 [{"data":{"book":{"year":1990}}},{"data":{"book":{"year":1985}}}]`)},
		{name: "arguments that were learned", capture: library, calls: graphQL(`
			{ books(minYear: 1991) { id } } -> {"books":[{"id":"3"}]}
			{ books(search: "wind") { id } } -> {"books":[{"id":"2"}]}
			{ books(sort: NEWEST, limit: 2) { id } } -> {"books":[{"id":"3"},{"id":"1"}]}`)},
		{name: "writes", capture: library, calls: graphQL(`
			mutation { a: addBook(title: "Mist", year: 2020, authorId: 2) { id genre author { name } } removeBook(id: 1) } -> {"a":{"id":"4","genre":"NOVEL","author":{"name":"Bo Lind"}},"removeBook":true}
			mutation { editBook(id: 2, year: 1986) { title year } } -> {"editBook":{"title":"Winter winds","year":1986}}
			mutation { removeBook(id: 1) } -> {"removeBook":false}
			{ people { books { title } } } -> {"people":[{"books":[{"title":"Winter winds"},{"title":"Rain in May"}]},{"books":[{"title":"Mist"}]}]}
			mutation { editBook(id: 3, year: 2002) { year blurb } } -> !{"errors":[{"message":"fidelity: the write was made, but the capture does not show the field blurb for 3 of books"}],"data":{"editBook":{"year":2002,"blurb":null}}}`)},
		{name: "errors follow the query", capture: library, calls: graphQL(`
			{ people { id } gone: book(id: 77) { id } } -> !{"errors":[{"message":"Book 77 not found","locations":[{"line":1,"column":17}],"path":["gone"]}],"data":{"people":[{"id":"1"},{"id":"2"}],"gone":null}}
			{ person(id: 9) { id } } -> !{"errors":[{"message":"Person 9 not found","locations":[{"line":1,"column":3}],"path":["person"]}],"data":{"person":null}}
			query Q($kind: Genre) { books(genre: $kind) { id } } | {"kind":"JAZZ"} -> !{"errors":[{"message":"Variable \"$kind\" got invalid value \"JAZZ\"; Value \"JAZZ\" does not exist in \"Genre\" enum.","locations":[{"line":1,"column":9}]}]}
			query($id: ID!) { book(id: $id) { id } } -> !{"errors":[{"message":"Variable \"$id\" of required type \"ID!\" was not provided.","locations":[{"line":1,"column":7}]}]}
			{ books { colour } } -> !{"errors":[{"message":"Cannot query field \"colour\" on type \"Book\"."}]}`)},
		{name: "what is not known is refused by its name", capture: library, calls: graphQL(`
			{ books { isbn } } -> refused does not show the field isbn of Book
			{ book(id: 2) { blurb } } -> refused does not show the field blurb for 2 of books
			{ shelves { id } } -> refused does not show the field shelves
			{ books(shelf: 3) { id } } -> refused what the argument shelf does
			{ books(mood: "wild") { id } } -> refused what the argument mood does
			{ books(mood: "calm") { id } } -> {"books":[{"id":"2"},{"id":"1"}]}
			{ motto(lang: "en") } -> {"motto":"Onward"}
			{ motto(lang: "fr") } -> refused no rule gives the field motto
			{ book { id } } -> refused it names no entity
			{ book(id: 2) { ... on Comic { id } } } -> refused whether Book is a Comic
			{ books { id  -> refused does not parse
			{ ...A } fragment A on Query { ...A } -> refused spreads itself
			mutation { removeBook(id: 1) addBook(title: "Dew", year: 1, authorId: 1) { isbn } } -> refused the field isbn
			mutation { addBook(title: "Dew", year: 1, authorId: 55) { id } } -> refused author names no entity
			{ books { id } } -> {"books":[{"id":"1"},{"id":"2"},{"id":"3"}]}`)},
		{name: "a failure from before the login, and a message that quotes the row", capture: graphQL(`
			{ notes { id text } } -> !{"errors":[{"message":"Log in first","path":["notes"]}],"data":null}
			{ notes { id text } } -> {"notes":[{"id":1,"text":"Sweep"},{"id":2,"text":"Paint"}]}
			mutation { deleteNote(id: 1) { success message } } -> {"deleteNote":{"success":true,"message":"Note 1 is gone"}}`), calls: graphQL(`
			mutation { deleteNote(id: 2) { message } } -> {"deleteNote":{"message":"Note 2 is gone"}}
			{ notes { text } } -> {"notes":[{"text":"Sweep"}]}`)},
		{name: "a convention is graded as one", capture: library, trust: simulator.Seen, calls: graphQL(`
			{ books { title } } -> {"books":[{"title":"Tides of May"},{"title":"Winter winds"},{"title":"Rain in May"}]}
			{ books(offset: 2) { id } } -> refused no recorded call selects books with offset`)},
	})
}

func TestGraphQLByGETAndByHash(t *testing.T) {
	get := func(query string) string { return "GET /graphql?query=" + url.QueryEscape(query) }
	hashed := func(hash, rest string) string {
		return `POST /graphql {"extensions":{"persistedQuery":{"version":1,"sha256Hash":"` + hash + `"}}` + rest + `}`
	}
	const notes = `{"data":{"notes":[{"id":1,"text":"Sweep"},{"id":2,"text":"Paint"}]}}`
	teach(t, []lesson{
		{name: "GET", capture: get("{ notes { id text } }") + " => 200 " + notes, calls: `
			` + get("query($n: Int) { notes(first: $n) { text } }") + `&variables=%7B%22n%22:1%7D => 200 {"data":{"notes":[{"text":"Sweep"}]}}
			` + get("mutation { wipe }") + ` => refused cannot be sent by GET`},
		{name: "hashes", capture: `
			` + hashed("aa", "") + ` => 200 {"errors":[{"message":"PersistedQueryNotFound"}]}
			` + hashed("aa", `,"query":"{ notes { id text } }"`) + ` => 200 ` + notes + `
			` + hashed("bb", `,"variables":{"id":1}`) + ` => 200 {"data":{"note":{"id":1,"text":"Sweep"}}}`, calls: `
			` + hashed("aa", "") + ` => 200 ` + notes + `
			` + hashed("bb", `,"variables":{"id":2}`) + ` => 200 {"data":{"note":{"id":2,"text":"Paint"}}}
			` + hashed("cc", "") + ` => refused the query that this hash stands for is not known`},
	})
}

func TestAStateThatSaysNothingOfGraphQLHasItsRecordedRows(t *testing.T) {
	learned := lesson{capture: graphQL(`
		{ notes { id text } } -> {"notes":[{"id":1,"text":"Sweep"},{"id":2,"text":"Paint"}]}
		mutation { deleteNote(id: 1) { id } } -> {"deleteNote":{"id":1}}`)}.learn(t)
	emptied := learned.NewSession()
	lessonAnswer(learned, emptied, `POST /graphql {"query":"mutation { a: deleteNote(id: 1) { id } b: deleteNote(id: 2) { id } }"}`)
	for want, state := range map[string]simulator.State{`[{"id":1},{"id":2}]`: {}, `[]`: emptied.State()} {
		session := learned.NewSession()
		if err := session.SetState(state); err != nil {
			t.Fatal(err)
		}
		if got := lessonAnswer(learned, session, `POST /graphql {"query":"{ notes { id } }"}`); got != `200 {"data":{"notes":`+want+`}}` {
			t.Errorf("got %s, want the notes %s", got, want)
		}
	}
}

// FuzzGraphQL checks that no query makes the learner or a session panic, as a capture's or as a call.
func FuzzGraphQL(f *testing.F) {
	for _, l := range graphQLConventions {
		for _, line := range lessonLines(l.capture)[:3] {
			request, answer, _ := strings.Cut(strings.TrimPrefix(line, "POST /graphql "), " => 200 ")
			f.Add(request, answer)
		}
	}
	f.Fuzz(func(t *testing.T, request, answer string) {
		if strings.ContainsAny(request+answer, "\r\n") || strings.Contains(request, "=>") {
			t.Skip("a lesson's line cannot hold it")
		}
		learned := lesson{capture: library + "\nPOST /graphql " + request + " => 200 " + answer}.learn(t)
		session := learned.NewSession()
		lessonAnswer(learned, session, `POST /graphql {"query":"mutation { removeBook(id: 1) }"}`)
		if got := lessonAnswer(learned, session, "POST /graphql "+request); got == "" {
			t.Error("no answer")
		}
	})
}
