package solve_test

import (
	"cmp"
	"slices"
	"strconv"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const notes = `GET /notes => 200 [{"id":1,"title":"Old","x":null},{"id":2,"title":"Older","x":null}]
`

// creates returns a capture in which each pair of texts is what a create sent, and the x that it got.
func creates(pairs ...string) string {
	text := notes
	for i := 0; i < len(pairs); i += 2 {
		id := strconv.Itoa(3 + i/2)
		text += `POST /notes {` + pairs[i] + `} => 201 {"id":` + id + `,` + pairs[i] + `,"x":` + pairs[i+1] + "}\n"
	}
	return text
}

// Each case solves one column of the rows that the capture's writes made. The column is x unless it says otherwise.
var cases = []struct{ rule, column, capture, want string }{
	{rule: "keyed-elements", want: "old.x with sent, by key", capture: `
		GET /notes/1 => 200 {"id":1,"title":"Old","x":[{"key":"team","value":"web"}]}
		POST /notes/1/tag {"key":"by","value":"ann"} => 204
		GET /notes/1 => 200 {"id":1,"title":"Old","x":[{"key":"team","value":"web"},{"key":"by","value":"ann"}]}`},
	{rule: "same-place", want: "one more than(old.x)", capture: `
		GET /notes/1 => 200 {"id":1,"title":"Old","x":4}
		PATCH /notes/1 {"title":"Tides"} => 200 {"id":1,"title":"Tides","x":5}
		PATCH /notes/1 {"title":"Winds"} => 200 {"id":1,"title":"Winds","x":6}`},
	{rule: "named-copy", column: "title", want: "sent.title", capture: creates(`"title":"Tides"`, `0`)},
	{rule: "accumulate", want: "old.x less sent.amount", capture: `
		GET /notes/1 => 200 {"id":1,"title":"Old","x":100}
		PATCH /notes/1 {"amount":30} => 200 {"id":1,"title":"Old","x":70}
		PATCH /notes/1 {"amount":5} => 200 {"id":1,"title":"Old","x":65}`},
	{rule: "time-of-call", want: "now", capture: creates(`"title":"Tides"`, `"2026-03-01T12:00:01Z"`)},
	{rule: "distinctive-copy", want: "sent.title", capture: creates(`"title":"Tides"`, `"Tides"`)},
	{rule: "base64", want: "base64(sent.title)", capture: creates(`"title":"Tides"`, `"VGlkZXM="`)},
	{rule: "next-number", column: "id", want: "the next number", capture: creates(`"title":"Tides"`, `0`)},
	{rule: "text", want: `"/posts/" + id + "/" + slug(sent.title)`,
		capture: creates(`"title":"High Tide"`, `"/posts/3/high-tide"`)},
	{rule: "unique-slug", want: "slug(sent.title), numbered if it is taken",
		capture: creates(`"title":"Tides"`, `"tides"`, `"title":"Tides"`, `"tides-2"`)},
	{rule: "random-token", want: "a fresh token",
		capture: creates(`"title":"A"`, `"key_9f3a1c7e"`, `"title":"B"`, `"key_b82d40a6"`)},
	{rule: "constant", want: `"open"`, capture: creates(`"title":"Tides"`, `"open"`, `"title":"Winds"`, `"open"`)},
	{rule: "any-copy", want: "sent.level", capture: creates(`"level":8`, `8`, `"level":5`, `5`)},
	{rule: "function", want: "length(sent.title)", capture: creates(`"title":"High tide"`, `9`, `"title":"Ebbing"`, `6`)},
	{rule: "arithmetic", want: "a * b", capture: creates(`"a":4,"b":3`, `12`, `"a":5,"b":7`, `35`, `"a":2,"b":9`, `18`)},
	{rule: "each-element", column: "tags", want: "{n: each} for each of sent.tags", capture: notes + `
		POST /notes {"title":"A","tags":["sea","sky"]} => 201 {"id":3,"title":"A","x":null,"tags":[{"n":"sea"},{"n":"sky"}]}`},
	{rule: "parts", want: "{ok: true, of: sent.title}", capture: creates(`"title":"Tides"`, `{"ok":true,"of":"Tides"}`)},
	{rule: "choice", column: "status_label", want: "the value that goes with status", capture: creates(
		`"status":"o","status_label":"New"`, `0`, `"status":"c","status_label":"Done"`, `0`, `"status":"o","status_label":"New"`, `0`)},
	{rule: "condition", want: `if sent.state is "open" then null else "admin"`,
		capture: creates(`"state":"open"`, `null`, `"state":"closed"`, `"admin"`)},
	{rule: "embedded-keys", column: "author", want: "authors[sent.author]", capture: `
		GET /authors => 200 [{"id":3,"name":"Ann"},{"id":4,"name":"Bob"}]
		POST /books {"title":"Tides","author":3} => 201 {"id":7,"title":"Tides","author":{"id":3,"name":"Ann"}}`},
	{rule: "usual-value", want: "unexplained", capture: creates(`"a":1`, `0`, `"a":1`, `17`, `"a":1`, `0`, `"a":1`, `40`)},
}

// problem asks how the capture's writes made a column, from what they sent and from the row's other columns.
// It hides the status_label that was sent, which is only there to get it into the row.
func problem(t *testing.T, capture, column string) *solve.Problem {
	t.Helper()
	app := infertest.Through(t, "history", capture)
	table := pick.First(app.Tables, func(table *facts.Table) bool { return len(table.Mutations) > 0 })
	s := solve.NewScope(solve.WriteExamples(app, table.Mutations), func(s *solve.Scope, env *model.Env) {
		s.AddValue(model.FromSent, env.Sent)
		s.AddRow(model.FromRow, env.Row)
	})
	s.Table, s.Column, s.Fresh = table, column, true
	s.Allows = func(a *solve.Operand) bool { return a.Column != column && a.Name != "status_label" }
	return solve.Ask(app, s, model.Path{column}, func(i int) (jsonview.Value, bool) {
		return table.Mutations[i].After.Row.Get(column), true
	})
}

func check(t *testing.T, found solve.Solution, rule, want string) {
	t.Helper()
	if found.By.Name != rule || found.String() != want {
		t.Errorf("got %s: `%s`, want %s: `%s`", found.By.Name, found, rule, want)
	}
	if found.Exact == (rule == "usual-value") {
		t.Errorf("exact is %v", found.Exact)
	}
}

func TestRules(t *testing.T) {
	tested := []string{"shown-rows", "key-text", "odd-call"} // These have tests of their own.
	for _, c := range cases {
		tested = append(tested, c.rule)
		t.Run(c.rule, func(t *testing.T) {
			check(t, problem(t, c.capture, cmp.Or(c.column, "x")).SolveColumn(), c.rule, c.want)
		})
	}
	for _, rule := range solve.Rules() {
		if rule.Doc == "" || rule.Example == "" || !slices.Contains(tested, rule.Name) {
			t.Errorf("the rule %q needs a line of doc, an example and a case", rule.Name)
		}
	}
}

func TestARelatedFieldIsFoundBehindManyOthers(t *testing.T) {
	others := ""
	for i := range 150 {
		others += `"field` + strconv.Itoa(i) + `":null,`
	}
	for _, c := range []struct{ rule, want, first, firstX, second, secondX string }{
		{"any-copy", "sent.level", `"level":8`, `8`, `"level":5`, `5`},
		{"text", `"/by/" + sent.writer`, `"writer":"Annabel"`, `"/by/Annabel"`, `"writer":"Robert"`, `"/by/Robert"`},
		{"condition", `if sent.state is "open" then null else "admin"`, `"state":"open"`, `null`, `"state":"closed"`, `"admin"`},
	} {
		capture := creates(others+c.first, c.firstX, others+c.second, c.secondX)
		check(t, problem(t, capture, "x").SolveColumn(), c.rule, c.want)
	}
}

func TestOneSideOfAConditionMayBeATextOfTheKey(t *testing.T) {
	p := problem(t, creates(`"title":"Tides"`, `"/?p=3"`), "x")
	p.Branched = true
	check(t, p.Solve(), "key-text", `"/?p=" + id`)
}

func TestThePayloadStandsForTheRows(t *testing.T) {
	app := infertest.Through(t, "history", notes)
	c := app.Calls[0]
	rows := model.Payload{Many: true}
	s := &solve.Scope{Examples: []solve.Example{{Env: &model.Env{}, Call: c, Payload: c.Payload, Rows: rows}}}
	p := solve.Ask(app, s, nil, func(int) (jsonview.Value, bool) { return c.Payload, true })
	check(t, p.Solve(), "shown-rows", rows.String())
}
