package model

import (
	"fmt"
	"slices"
	"strings"
)

// An Expr computes a JSON value, which may be absent. Every expression is plain data: it holds no function.
type Expr interface {
	Eval(*Env) Value
	// String words the expression for a person. It cannot be read back.
	fmt.Stringer
	// inner returns the expressions directly inside this one.
	inner() []Expr
}

// Walk calls visit for x and for every expression inside it, the outer ones first.
func Walk(x Expr, visit func(Expr)) {
	if x == nil {
		return
	}
	visit(x)
	for _, inner := range x.inner() {
		Walk(inner, visit)
	}
}

// An Env is what an expression can see. Any part may be missing.
type Env struct {
	State   *State
	Request *Request
	// Sent is the part of the body that describes the row, and Item the element that Each has reached.
	Sent, Item Value
	// Row is the row being shown or written, Old its version before the write, Parent the row that the path names
	// before it, and Child a row that the write added besides.
	Row, Old, Parent, Child *Row
	// Page is the list being shown. Rows holds the rows to show, if the answer has an array of them.
	Page *Page
	Rows []*Row
	View *View
	// Shape is what the query does to the rows shown.
	Shape Shape
	// Hint is what a recording has in the place being computed. Fresh values take it, so that a capture can be rerun.
	Hint Value

	// depth counts the filled values and embedded rows that the evaluation is inside: see maxDepth.
	depth int
}

// read returns the value at a path of a row, filled in if it was never seen.
func (e *Env) read(row *Row, path Path) Value {
	v, known := row.Lookup(path[0])
	if !known && row != nil {
		v = e.State.fill(row, row.Table.Column(path[0]), e.depth)
	}
	return path[1:].In(v)
}

// Const is a fixed value.
type Const struct{ Value Value }

// Eval returns the value.
func (c Const) Eval(*Env) Value { return c.Value }

func (c Const) String() string {
	const maxRunes, maxBytesPerRune = 48, 4
	if !c.Value.Exists() {
		return "nothing"
	}
	start := []rune(string(c.Value.AppendCompact(nil, maxRunes*maxBytesPerRune)))
	if len(start) > maxRunes {
		return string(start[:maxRunes]) + "…"
	}
	return string(c.Value.AppendCompact(nil, 0))
}

func (Const) inner() []Expr { return nil }

// Unexplained stands where no rule fits. It gives a value that was recorded there.
type Unexplained struct{ Const }

func (Unexplained) String() string { return "unexplained" }

// Or is the first of its expressions that is not absent.
//
//	sent.state, or else "open"
type Or []Expr

// Eval tries each in turn.
func (o Or) Eval(e *Env) Value {
	for _, x := range o {
		if v := x.Eval(e); v.Exists() {
			return v
		}
	}
	return Value{}
}

func (o Or) String() string { return joinStrings(o, ", or else ") }
func (o Or) inner() []Expr  { return o }

// If chooses between two expressions.
//
//	if state is "closed" then now else null
type If struct {
	Test       Condition
	Then, Else Expr
}

// Eval evaluates the branch that the test picks.
func (x If) Eval(e *Env) Value { return x.branch(e).Eval(e) }

func (x If) branch(e *Env) Expr {
	if x.Test.Holds(e) {
		return x.Then
	}
	return x.Else
}

func (x If) String() string { return fmt.Sprintf("if %s then %s else %s", x.Test, x.Then, x.Else) }
func (x If) inner() []Expr  { return slices.Concat(x.Test.operands(), []Expr{x.Then, x.Else}) }

func joinStrings[T fmt.Stringer](parts []T, separator string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.String()
	}
	return strings.Join(texts, separator)
}
