package model

import (
	"fmt"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file has the expressions that look for rows, or show them.

// Lookup is a value of the row that has Key at the path By.
//
//	authors[author_id].name
type Lookup struct {
	Table    *Table
	By, Path Path
	Key      Expr
}

// Eval finds the row and returns its value.
func (l Lookup) Eval(e *Env) Value {
	key := l.Key.Eval(e)
	if !key.IsScalar() {
		return Value{}
	}
	return e.read(e.State.Find(l.Table, l.By, key.Text()), l.Path)
}

func (l Lookup) String() string { return fmt.Sprintf("%s[%s].%s", l.Table.Name, l.Key, l.Path) }
func (l Lookup) inner() []Expr  { return []Expr{l.Key} }

// Embed is a copy of the row that has Key at the path By, or an array of them for an array of keys.
//
//	labels[sent.labels] is [{"id": 4, "name": "bug"}] for the body {"labels": [4]}
type Embed struct {
	View *View
	By   Path
	Key  Expr
}

// Eval finds and renders the rows. An unknown key gives null, or no element.
func (x Embed) Eval(e *Env) Value { return e.State.embed(x.View, x.By, x.Key.Eval(e)) }

func (x Embed) String() string { return fmt.Sprintf("%s[%s]", x.View.Table.Name, x.Key) }
func (x Embed) inner() []Expr  { return []Expr{x.Key} }

// Self is the row being computed, in a view that does not show the column that holds it.
//
//	"doc" in {"id": "a", "doc": {"id": "a", "title": "Dune"}}
type Self struct{ View *View }

// Eval renders the row.
func (x Self) Eval(e *Env) Value {
	if e.Row == nil || e.depth > maxDepth {
		return Value{}
	}
	return Build(func(b *jsonview.Builder) { e.State.render(b, x.View, e.Row, e.depth+1) })
}

func (Self) String() string { return "the row" }
func (Self) inner() []Expr  { return nil }

// OtherRow is the key of another row that has Value at Path. Within, if set, limits it to rows of the call's parent.
//
//	12 in "this slug is in use by term 12"
type OtherRow struct {
	Table  *Table
	Path   Path
	Value  Expr
	Within *Relation
}

// Eval finds the row. It is absent if there is none.
func (h OtherRow) Eval(e *Env) Value {
	v := h.Value.Eval(e)
	if IsBlank(v) || !v.IsScalar() {
		return Value{}
	}
	var siblings []Term
	if h.Within != nil && e.Parent != nil && e.Parent.Table == h.Within.Parent {
		siblings = h.Within.childTerms(e.Parent)
	}
	row := e.State.Find(h.Table, h.Path, v.Text(), siblings...)
	if row == nil {
		return Value{}
	}
	if e.Old != nil && (row.Key == e.Old.Key || e.Old.At(h.Path).Text() == v.Text()) {
		return Value{} // The row being written keeps its own value.
	}
	return Str(row.Key)
}

func (h OtherRow) String() string { return "the other row with " + h.Value.String() }
func (h OtherRow) inner() []Expr  { return []Expr{h.Value} }

// Payload is the place in an answer where its rows go: an array of the Env's Rows, or else its Row.
//
//	{"data": the rows, "total": the number of matches}
type Payload struct{ Many bool }

// Eval renders the rows.
func (p Payload) Eval(e *Env) Value { return evalWriter(p, e) }

func (p Payload) write(b *jsonview.Builder, e *Env) {
	switch {
	case p.Many || e.Rows != nil:
		e.State.renderAll(b, e.View, e.Rows, &e.Shape)
	case e.Row == nil:
		b.Null()
	default:
		e.State.renderShaped(b, e.View, e.Row, &e.Shape)
	}
}

func (p Payload) String() string {
	if p.Many {
		return "the rows"
	}
	return "the row"
}

func (Payload) inner() []Expr { return nil }

// EachRow is an array with one element for each of the Env's Rows.
//
//	[{"ok": true, "id": "a"}, {"ok": true, "id": "b"}], after a write to two rows
type EachRow struct{ Make Expr }

// Eval evaluates Make for each row.
func (x EachRow) Eval(e *Env) Value { return evalWriter(x, e) }

func (x EachRow) write(b *jsonview.Builder, e *Env) {
	each, hint := *e, e.Hint.First()
	each.Rows = nil
	b.BeginArray()
	for _, row := range e.Rows {
		each.Row, each.Hint = row, hint
		emit(b, nil, x.Make, &each)
		hint = hint.Next()
	}
	b.End()
}

func (x EachRow) String() string { return x.Make.String() + " for each row" }
func (x EachRow) inner() []Expr  { return []Expr{x.Make} }

// Written is the number of rows that a write to many was about.
//
//	2 in {"deleted": 2}
type Written struct{}

// Eval counts the Env's Rows.
func (Written) Eval(e *Env) Value {
	if e.Rows == nil {
		return Value{}
	}
	return Int(int64(len(e.Rows)))
}

func (Written) String() string { return "the number written" }
func (Written) inner() []Expr  { return nil }

// A CountScope says which rows a Count starts from.
type CountScope uint8

// The scopes.
const (
	WholeTable CountScope = iota
	// WholeList is the page's list before any query, and Matching is after it.
	WholeList
	Matching
)

// Count is the number of rows that meet some terms.
//
//	the number of messages where read = false
type Count struct {
	Table *Table
	Scope CountScope
	Terms []Term
}

// Eval counts the rows.
func (c Count) Eval(e *Env) Value {
	if c.Scope != WholeTable && e.Page == nil {
		return Value{}
	}
	terms := c.Terms
	switch c.Scope {
	case WholeList:
		terms = slices.Concat(e.Page.BaseTerms, terms)
	case Matching:
		terms = slices.Concat(e.Page.Terms, terms)
	}
	return Int(int64(e.State.Count(c.Table, terms)))
}

func (c Count) String() string { return "the number of " + c.Counted() }

// Counted words the rows that are counted, such as "books where read = true".
func (c Count) Counted() string {
	which := [...]string{WholeTable: "", WholeList: "listable ", Matching: "matching "}[c.Scope]
	text := which + c.Table.Name
	if len(c.Terms) > 0 {
		text += " where " + joinStrings(c.Terms, " and ")
	}
	return text
}

func (Count) inner() []Expr { return nil }

// Values is an array of some fixed values and then those that a table's rows have at a path.
//
//	every tags of messages is ["home", "work"]
type Values struct {
	Table *Table
	Path  Path
	Fixed []Value
	// Distinct gives each string once, sorted. Otherwise each row gives one value, in order of insertion.
	Distinct bool
}

// Eval collects the values.
func (x Values) Eval(e *Env) Value {
	return Build(func(b *jsonview.Builder) {
		b.BeginArray()
		for _, v := range x.Fixed {
			b.Value(v)
		}
		if x.Distinct {
			for _, text := range e.State.distinct(x.Table, x.Path) {
				b.String(text)
			}
		} else {
			for _, row := range e.State.Rows(x.Table) {
				b.Value(row.At(x.Path))
			}
		}
		b.End()
	})
}

func (x Values) String() string { return "every " + x.Path.String() + " of " + x.Table.Name }
func (Values) inner() []Expr    { return nil }
