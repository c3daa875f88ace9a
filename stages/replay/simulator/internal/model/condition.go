package model

import (
	"fmt"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Condition chooses between two values, or guards a call. Every condition is plain data: it holds no function.
//
// [Test] is the condition on one value. The others are in this file.
type Condition interface {
	Holds(*Env) bool
	fmt.Stringer
	// operands returns the expressions that the condition reads.
	operands() []Expr
}

// Differ holds when two values have other texts, so 3 and "3" do not differ.
//
//	sent.version is not old.version
type Differ struct{ A, B Expr }

// Holds compares the two.
func (d Differ) Holds(e *Env) bool { return d.A.Eval(e).Text() != d.B.Eval(e).Text() }

func (d Differ) String() string   { return d.A.String() + " is not " + d.B.String() }
func (d Differ) operands() []Expr { return []Expr{d.A, d.B} }

// Both holds when all its conditions do.
//
//	the row is new and sent.title is absent
type Both []Condition

// Holds tries each in turn.
func (b Both) Holds(e *Env) bool {
	for _, c := range b {
		if !c.Holds(e) {
			return false
		}
	}
	return true
}

func (b Both) String() string { return joinStrings(b, " and ") }

func (b Both) operands() []Expr {
	var all []Expr
	for _, c := range b {
		all = append(all, c.operands()...)
	}
	return all
}

// A Fact is a condition on the whole call that takes no arguments.
type Fact uint8

// The facts of a call.
const (
	// BrokenBody holds for a body such as {"title": that is neither JSON nor a form.
	BrokenBody Fact = iota
	// RowExists holds when a write changes a row, and RowIsNew when it makes one.
	RowExists
	RowIsNew
	// PastEnd holds for ?page=9 of a list that has rows, but fewer than nine pages.
	PastEnd
)

// Holds tests the call.
func (f Fact) Holds(e *Env) bool {
	switch f {
	case BrokenBody:
		return e.Request.Broken()
	case RowExists:
		return e.Old != nil
	case RowIsNew:
		return e.Old == nil
	case PastEnd:
		return e.Page != nil && e.Page.isPastEnd()
	}
	return false
}

func (f Fact) String() string {
	return [...]string{
		BrokenBody: "the body is not JSON",
		RowExists:  "the row exists",
		RowIsNew:   "the row is new",
		PastEnd:    "the page is past the last",
	}[f]
}

func (Fact) operands() []Expr { return nil }

// SameRequest holds for a request with the path values, query and body of a recorded one. It guards an error whose
// cause is not known.
type SameRequest struct{ Recorded *Request }

// Holds compares the two requests.
func (s SameRequest) Holds(e *Env) bool {
	return e.Request.SameBody(s.Recorded) && e.Request.Line() == s.Recorded.Line()
}

func (SameRequest) String() string   { return "the request is the recorded one" }
func (SameRequest) operands() []Expr { return nil }

// Taken holds when its [OtherRow] finds a row.
//
//	POST /users {"email": "a@example.com"}, when a user has that email
type Taken OtherRow

// Holds looks for the other row.
func (t Taken) Holds(e *Env) bool { return OtherRow(t).Eval(e).Exists() }

func (t Taken) String() string   { return t.Value.String() + " is held by another row" }
func (t Taken) operands() []Expr { return []Expr{t.Value} }

// UnknownKey holds when Value, or an element of it, is at the path By in no row of Table.
//
//	POST /books {"author_id": 99}, when there is no author 99
type UnknownKey struct {
	Table *Table
	By    Path
	Value Expr
}

// Holds looks for each row that is named.
func (u UnknownKey) Holds(e *Env) bool {
	keys := u.Value.Eval(e)
	if keys.Kind() == jsonview.Object {
		return false // It describes a row rather than naming one.
	}
	return anyScalar(keys, func(key Value) bool {
		return !IsBlank(key) && e.State.Find(u.Table, u.By, key.Text()) == nil
	})
}

func (u UnknownKey) String() string {
	return u.Value.String() + " is not the key of any of the " + u.Table.Name
}
func (u UnknownKey) operands() []Expr { return []Expr{u.Value} }

// HasChildren holds when other rows refer to the row being written.
//
//	DELETE /authors/3, when a book has "author_id": 3
type HasChildren struct{ Relation *Relation }

// Holds counts the children.
func (h HasChildren) Holds(e *Env) bool {
	return e.Old != nil && e.State.Count(h.Relation.Child, h.Relation.childTerms(e.Old)) > 0
}

func (h HasChildren) String() string { return "some of " + h.Relation.Child.Name + " refer to the row" }
func (HasChildren) operands() []Expr { return nil }
