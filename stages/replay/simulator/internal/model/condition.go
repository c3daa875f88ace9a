package model

import (
	"fmt"
	"slices"
	"strconv"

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

// NotOfKind tests that a value is there, and is neither null nor of a kind, nor spells one.
func NotOfKind(x Expr, kind jsonview.Kind) Test {
	return Test{x, "is no " + kind.String(), func(v Value) bool {
		return v.Kind() > jsonview.Null && v.Kind() != kind && (kind == jsonview.String || Cast(v, kind).Kind() != kind)
	}}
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
	RowIsNew   = Fact{"the row is new", func(e *Env) bool { return e.Old == nil }}
	PastEnd    = Fact{"the page is past the last", func(e *Env) bool {
		return e.Page != nil && len(e.Page.Rows) == 0 && e.Page.Matches > 0 && e.Page.Numbered
	}}
)

// Holder is the key of another row that has Value at Path. Within, if set, limits it to rows of the call's parent.
type Holder struct {
	Table  *Table
	Path   Path
	Value  Expr
	Within *Relation
}

// Eval finds the row. It is absent if there is none.
func (h Holder) Eval(e *Env) Value {
	v := h.Value.Eval(e)
	if IsBlank(v) || !v.IsScalar() {
		return Value{}
	}
	var terms []Term
	if h.Within != nil && e.Parent != nil && e.Parent.Table == h.Within.Parent {
		terms = []Term{Equals(h.Within.From, e.Parent.Texts(h.Within.To)...)}
	}
	row := e.State.Find(h.Table, h.Path, v.Text(), terms...)
	if row == nil || e.Old != nil && (row.Key == e.Old.Key || e.Old.At(h.Path).Text() == v.Text()) {
		return Value{}
	}
	return Str(row.Key)
}

func (h Holder) String() string { return "the other row with " + h.Value.String() }

// Taken holds when another row has a value.
func Taken(h Holder) Fact {
	return Fact{h.Value.String() + " is held by another row", func(e *Env) bool { return h.Eval(e).Exists() }}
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
