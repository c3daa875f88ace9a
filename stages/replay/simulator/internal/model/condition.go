package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Condition is a test that chooses between two values, or that guards a call.
type Condition interface {
	Holds(*Env) bool
	fmt.Stringer
	operands() []Expr
}

// A Test is a named test of one value.
type Test struct {
	Of    Expr
	Name  string
	Check func(Value) bool
}

// Holds tests the value.
func (t Test) Holds(e *Env) bool { return t.Check(t.Of.Eval(e)) }

func (t Test) String() string   { return t.Of.String() + " " + t.Name }
func (t Test) operands() []Expr { return []Expr{t.Of} }

// Is tests that a value equals another.
func Is(x Expr, v Value) Test {
	return Test{x, "is " + Const{v}.String(), func(w Value) bool { return jsonview.Equal(v, w) }}
}

// Blank tests that a value is absent, null, false, zero or empty.
func Blank(x Expr) Test { return Test{x, "is blank", IsBlank} }

// Absent tests that a value is not there.
func Absent(x Expr) Test { return Test{x, "is absent", func(v Value) bool { return !v.Exists() }} }

// Given tests that a value is there.
func Given(x Expr) Test { return Test{x, "is given", Value.Exists} }

// Empty tests that a value is there, and is null or an empty string or array.
func Empty(x Expr) Test {
	return Test{x, "is empty", func(v Value) bool {
		return v.Exists() && IsBlank(v) && v.Kind() != jsonview.Number && v.Kind() != jsonview.Bool
	}}
}

// Beyond tests that a value spells a number on one side of a bound.
func Beyond(x Expr, op Op, bound float64) Test {
	text := strconv.FormatFloat(bound, 'f', -1, 64)
	return Test{x, op.String() + " " + text, func(v Value) bool {
		v = Cast(v, jsonview.Number)
		return v.Kind() == jsonview.Number && inRange(op, compareScalar(v, text))
	}}
}

// Outside tests that a scalar is none of some texts.
func Outside(x Expr, texts []string) Test {
	return Test{x, "is none of " + strings.Join(texts, ", "), func(v Value) bool {
		return v.IsScalar() && v.Kind() != jsonview.Null && !slices.Contains(texts, v.Text())
	}}
}

// NotOfKind tests that a value is there, and is neither null nor of a kind.
func NotOfKind(x Expr, kind jsonview.Kind) Test {
	return Test{x, "is no " + kind.String(), func(v Value) bool { return v.Kind() > jsonview.Null && v.Kind() != kind }}
}

// Differ holds when two values have other texts.
type Differ struct{ A, B Expr }

// Holds compares the two.
func (d Differ) Holds(e *Env) bool { return d.A.Eval(e).Text() != d.B.Eval(e).Text() }

func (d Differ) String() string   { return d.A.String() + " is not " + d.B.String() }
func (d Differ) operands() []Expr { return []Expr{d.A, d.B} }

// Both holds when all its conditions do.
type Both []Condition

// Holds tries each in turn.
func (b Both) Holds(e *Env) bool {
	return !slices.ContainsFunc(b, func(c Condition) bool { return !c.Holds(e) })
}

func (b Both) String() string { return joinStrings(b, " and ") }

func (b Both) operands() []Expr {
	var all []Expr
	for _, c := range b {
		all = append(all, c.operands()...)
	}
	return all
}

// A Fact is a named test of the whole call.
type Fact struct {
	Name  string
	Check func(*Env) bool
}

// Holds tests the call.
func (f Fact) Holds(e *Env) bool { return f.Check(e) }

func (f Fact) String() string { return f.Name }
func (Fact) operands() []Expr { return nil }

// The facts that need no learning.
var (
	BrokenBody = Fact{"the body is not JSON", func(e *Env) bool { return e.Request.Broken() }}
	RowExists  = Fact{"the row exists", func(e *Env) bool { return e.Old != nil }}
	PastEnd    = Fact{"the page is past the last", func(e *Env) bool {
		return e.Page != nil && len(e.Page.Rows) == 0 && e.Page.Matches > 0 && e.Page.Numbered
	}}
)

// Taken holds when another row has a value at a path. Within, if set, limits it to rows of the call's parent.
func Taken(t *Table, path Path, value Expr, within *Relation) Fact {
	return Fact{value.String() + " is held by another row", func(e *Env) bool {
		v := value.Eval(e)
		if IsBlank(v) || !v.IsScalar() {
			return false
		}
		var terms []Term
		if within != nil && e.Parent != nil && e.Parent.Table == within.Parent {
			terms = []Term{Equals(within.From, e.Parent.Texts(within.To)...)}
		}
		holder := e.State.Find(t, path, v.Text(), terms...)
		return holder != nil && (e.Old == nil || holder.Key != e.Old.Key)
	}}
}

// Unknown holds when a value, or an element of it, names no row.
func Unknown(t *Table, by Path, value Expr) Fact {
	return Fact{value.String() + " names none of " + t.Name, func(e *Env) bool {
		v := value.Eval(e)
		return v.Kind() != jsonview.Object && Path(nil).Any(v, func(key Value) bool {
			return !IsBlank(key) && e.State.Find(t, by, key.Text()) == nil
		})
	}}
}

// InUse holds when the row being written has children.
func InUse(r *Relation) Fact {
	return Fact{"some of " + r.Child.Name + " refer to the row", func(e *Env) bool {
		return e.Old != nil && e.State.Count(r.Child, []Term{Equals(r.From, e.Old.Texts(r.To)...)}) > 0
	}}
}
