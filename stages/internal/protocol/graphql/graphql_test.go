package graphql_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
)

func value(t *testing.T, text string) jsonview.Value {
	t.Helper()
	v, err := jsonview.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// outline spells fields as "key=call{…}".
func outline(fields []*graphql.Field) string {
	var parts []string
	for _, f := range graphql.Collect(fields, func(*graphql.Field) bool { return true }) {
		part := f.Call()
		if f.Key != f.Name {
			part = f.Key + "=" + part
		}
		if f.Selects {
			part += "(" + outline(f.Fields) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestParse(t *testing.T) {
	bomb := "{ ...F0 }"
	for i := range 30 {
		bomb += fmt.Sprintf(" fragment F%d on Q { a { ...F%d } b { ...F%[2]d } }", i, i+1)
	}
	for _, c := range []struct{ name, query, variables, want string }{
		{"variables, defaults and literals", `query($a: Int = 3, $b: String, $c: ID) { x(n: $a, s: $b, o: {c: $c, e: RED, l: [1.5, true, null]}) }`, `{"b":"hi"}`,
			`x{"n":3,"o":{"e":"RED","l":[1.5,true,null]},"s":"hi"}`},
		{"fragments join the fields of one key", `{ b: book { id } ...F } fragment F on Query { b: book { ... { title } } }`, `{}`, `b=book(id title)`},
		{"directives", `query($y: Boolean = true) { a @skip(if: $y) b @include(if: $y) ... @include(if: false) { c } }`, `{}`, `b`},
		{"undeclared variables are arguments", `{ book { id } }`, `{"id":7}`, `book{"id":7}(id)`},
		{"a required variable", `query($id: ID!) { book(id: $id) }`, `{}`, "the required variable $id has no value"},
		{"a fragment that is not there", `{ ...F }`, `{}`, "the query has no fragment F"},
		{"a cycle", `{ ...F } fragment F on Q { a { ...F } }`, `{}`, "the fragment F spreads itself"},
		{"fragments that double", bomb + " fragment F30 on Q { a }", `{}`, "the query selects too many fields"},
		{"two operations and no name", `query A { a } query B { b }`, `{}`, "operationName does not choose one of the query's operations"},
		{"a subscription", `subscription { a }`, `{}`, "subscriptions are not served"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d, err := graphql.Parse(graphql.Request{Query: c.query, Variables: value(t, c.variables)})
			got := fmt.Sprint(err)
			if err == nil {
				got = outline(d.Fields)
			}
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestARecordingAnswersAnotherSelection(t *testing.T) {
	root := func(query string) *graphql.Field {
		d, err := graphql.Parse(graphql.Request{Query: query})
		if err != nil {
			t.Fatal(err)
		}
		return d.Fields[0]
	}
	plain := graphql.Plain(root(`{ stats { n: open by(day: 1) { sum } } }`), value(t, `{"n":3,"by":[{"sum":4}]}`))
	if got, _ := graphql.Project(root(`{ stats { first: by(day: 1) { sum } open } }`), plain); got.Raw() != `{"first":[{"sum":4}],"open":3}` {
		t.Errorf("got %s", got.Raw())
	}
	if _, err := graphql.Project(root(`{ stats { by(day: 2) { sum } } }`), plain); err == nil {
		t.Error("a field got the value of other arguments")
	}
}

// tagged puts the noun and the path in the place of each string "?", and makes each 570 a 2.
func tagged(noun, path []string, v jsonview.Value) jsonview.Value {
	var b jsonview.Builder
	switch v.Raw() {
	case "570":
		b.Int(2)
	case `"?"`:
		b.String(strings.Join(noun, "-") + ":" + strings.Join(path, "."))
	default:
		return v
	}
	return b.Finish()
}

func TestRewrite(t *testing.T) {
	for sent, want := range map[string]string{
		`{"query":"{ é: allBooks(x: \"é\", id: 570) { id } }"}`:  `{"query":"{ é: allBooks(x: \"é\", id: 570) { id } }"}`,
		`{"query":"{ allBooks(x: \"é\", id: 570) { id } }"}`:     `{"query":"{ allBooks(x: \"é\", id: 2  ) { id } }"}`,
		`[{"query":"mutation { pages { delete(id: \"?\") } }"}]`: `[{"query":"mutation { pages { delete(id: \"pages:id\") } }"}]`,
		`{"query":"query($w: W) { book { id ...F } } fragment F on B { notes(where: $w) { id } }","variables":{"w":{"by":{"equals":"?"},"author":{"in":["?"]}}}}`: `{"query":"query($w: W) { book { id ...F } } fragment F on B { notes(where: $w) { id } }","variables":{"w":{"by":{"equals":"notes:where"},"author":{"in":["notes:where.author.in"]}}}}`,
	} {
		got, _ := graphql.Rewrite(&evidence.Request{Method: "POST", Body: evidence.NewBody("application/json", sent)}, tagged)
		if got.Body.Text != want {
			t.Errorf("got  %s\nwant %s", got.Body.Text, want)
		}
	}
	got, _ := graphql.Rewrite(&evidence.Request{Method: "GET", Query: "a=1&query=" + url.QueryEscape("{ book(id: 570) }")}, tagged)
	if want := "a=1&query=" + url.QueryEscape("{ book(id: 2  ) }"); got.Query != want {
		t.Errorf("got %s, want %s", got.Query, want)
	}
}

// FuzzRequest checks that a request which parses still does when its arguments are rewritten.
func FuzzRequest(f *testing.F) {
	f.Add(`query Q($a: [Int!] = [570]) { b: x(s: "?", t: """?""", o: {k: $a}) @skip(if: false) { ...F } } fragment F on T { y(id: 570) }`, `{"a":[570]}`)
	f.Add("\ufeff{ x(a: \"\\u00e9é\" b: 570, c: -1e3) # 570\r\n y(d: \"?\") }", `null`)
	f.Fuzz(func(t *testing.T, query, variables string) {
		request := evidence.Request{Method: "GET", Query: "query=" + url.QueryEscape(query) + "&variables=" + url.QueryEscape(variables)}
		parses := func(request *evidence.Request) bool {
			requests, _ := graphql.Requests(request)
			if len(requests) == 0 {
				return false
			}
			_, err := graphql.Parse(requests[0])
			return err == nil
		}
		if rewritten, _ := graphql.Rewrite(&request, tagged); parses(&request) && !parses(&rewritten) {
			t.Errorf("%q became %q", request.Query, rewritten.Query)
		}
	})
}
