package model

import (
	"strings"
	"testing"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/step"
)

// A library is a small model that is written by hand, and one state of it.
type library struct {
	t              *testing.T
	state          *State
	authors, books *Table
	wrote          *Relation
}

func newLibrary(t *testing.T) *library {
	authors := newTable(t, "authors",
		`{"id":1,"name":"Ann","book_count":2}`,
		`{"id":2,"name":"Bo","book_count":2}`,
		`{"id":3,"name":"Cy","book_count":0}`)
	books := newTable(t, "books",
		`{"id":1,"title":"The Sea","slug":"the-sea","year":1999,"author":1,"tags":["old","sea"],"read":true}`,
		`{"id":2,"title":"apples","slug":"apples","year":2005,"author":1,"tags":[],"read":false}`,
		`{"id":3,"title":"Sea, Wall","slug":"sea-wall","year":2010,"author":2,"tags":["sea"],"read":false}`,
		`{"id":4,"title":"Dune","slug":"dune","year":null,"author":2,"tags":["old"],"read":true}`)
	wrote := &Relation{Child: books, Parent: authors, From: at("author"), To: at("id"), Blank: Null}
	books.Parents, authors.Children = []*Relation{wrote}, []*Relation{wrote}
	books.Aggregates = []*ChildAggregate{{Relation: wrote, Path: at("book_count")}}

	slug := books.Column("slug")
	slug.Formula, slug.Needs = Apply{Slug, own("title")}, []string{"title"}
	books.Derived = []*Column{slug}

	m := &Model{Tables: []*Table{authors, books}, Start: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	return &library{t: t, state: NewState(m), authors: authors, books: books, wrote: wrote}
}

// newTable returns a table keyed by id, in which each member of the first row can be sent, queried and shown.
func newTable(t *testing.T, name string, rows ...string) *Table {
	table := &Table{
		Name: name, Key: "id", IDs: []Path{at("id")}, Inputs: map[string][]Set{}, Fields: map[string]Attribute{},
	}
	table.Main = &View{Table: table, Key: "id"}
	for member, v := range parse(t, rows[0]).Members() {
		table.Main.Members = append(table.Main.Members, Member{Name: member, Column: table.AddColumn(member)})
		table.Inputs[member] = []Set{{member, sent(member)}}
		table.Fields[Fold(member)] = Attribute{at(member), v.Kind()}
	}
	table.Main.Seal()
	for i, text := range rows {
		data := parse(t, text)
		table.Rows = append(table.Rows, &Row{Table: table, Key: data.Get("id").Text(), Seq: i, Data: data, Shown: table.Main})
	}
	return table
}

func parse(t testing.TB, text string) Value {
	t.Helper()
	if text == "" {
		return Value{}
	}
	v, err := jsonview.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func at(path string) Path    { return strings.Split(path, ".") }
func own(path string) Field  { return Field{FromRow, at(path)} }
func sent(path string) Field { return Field{FromSent, at(path)} }
func literal(s string) Const { return Const{Str(s)} }

// newRequest returns a request with a query, a body that may be "" or no JSON, and the values of its path.
func newRequest(query, body string, args ...string) *Request {
	request := &evidence.Request{Method: "POST", Path: "/books", Query: query}
	if v, err := jsonview.Parse(body); err == nil {
		request.Body = evidence.JSONBodyOf(v)
	} else if body != "" {
		request.Body = evidence.Body{Kind: evidence.TextBody, Text: body}
	}
	return Decode(request, args)
}

// replyOf returns a reply that has a status, and shows the call's rows in a view.
func replyOf(status int, view *View) *Reply {
	from := &Recording{Record: &evidence.Record{Status: status}}
	if view == nil {
		return &Reply{From: from}
	}
	return &Reply{From: from, Body: Payload{}, View: view}
}

// writer returns the handler of a write. A PathRow target looks its row up by id, and answers 404 without one.
func (l *library) writer(table *Table, target Target, w Write) *Handler {
	w.Reply, w.Created = replyOf(200, table.Main), replyOf(201, table.Main)
	h := &Handler{Table: table, Target: target, Writes: map[string]*Write{"": &w}}
	if target == PathRow {
		h.Lookups = []KeyLookup{{Table: table, By: at("id"), Missing: replyOf(404, nil)}}
	}
	return h
}

// wantAnswer makes a call and checks its status and some members of its body.
func (l *library) wantAnswer(h *Handler, request *Request, status int, members string) {
	l.t.Helper()
	result := l.state.Run(h, request)
	if result.Outcome != step.Answered || result.Status != status {
		l.t.Fatalf("got status %d (%s), want %d", result.Status, result.Reason, status)
	}
	l.wantMembers(result.Body.JSON, members)
}

// wantRefusal makes a call, and checks that it is refused for a reason and changes nothing.
func (l *library) wantRefusal(h *Handler, request *Request, reason string) {
	l.t.Helper()
	puts := l.state.puts
	result := l.state.Run(h, request)
	if result.Outcome != step.Refused || !strings.Contains(result.Reason, reason) {
		l.t.Errorf("got status %d and reason %q, want a refusal with %q", result.Status, result.Reason, reason)
	}
	if l.state.puts != puts {
		l.t.Errorf("a call that was refused with %q changed rows", reason)
	}
}

func (l *library) wantRow(table *Table, key, members string) {
	l.t.Helper()
	row := l.state.Row(table, key)
	if row == nil {
		l.t.Fatalf("%s has no row %s", table.Name, key)
	}
	l.wantMembers(l.state.Render(table.Main, row), members)
}

func (l *library) wantMembers(object Value, members string) {
	l.t.Helper()
	for name, want := range parse(l.t, members).Members() {
		if !jsonview.Equal(object.Get(name), want) {
			l.t.Errorf("got %s, want %s to be %s", object.Raw(), name, want.Raw())
		}
	}
}

func (l *library) wantKeys(table *Table, want string) {
	l.t.Helper()
	if got := keysOf(l.state.Rows(table)); got != want {
		l.t.Errorf("%s has the keys %q, want %q", table.Name, got, want)
	}
}

func keysOf(rows []*Row) string {
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = row.Key
	}
	return strings.Join(keys, " ")
}
