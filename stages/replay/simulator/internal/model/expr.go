package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// An Expr computes a JSON value, which may be absent.
type Expr interface {
	Eval(*Env) Value
	fmt.Stringer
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
	const most = 48
	if !c.Value.Exists() {
		return "nothing"
	}
	if text := []rune(string(c.Value.AppendCompact(nil, 4*most))); len(text) > most {
		return string(text[:most]) + "…"
	}
	return string(c.Value.AppendCompact(nil, 0))
}

// Unexplained stands where no rule fits. It gives a value that was recorded there.
type Unexplained struct{ Const }

func (Unexplained) String() string { return "unexplained" }

// A Source is a part of an Env that has fields.
type Source uint8

// The sources.
const (
	FromRow Source = iota
	FromOld
	FromParent
	FromChild
	FromSent
	FromBody
	FromItem
)

// Field is the value at a path of a row or of the request's body.
type Field struct {
	Source Source
	Path   Path
}

// Eval returns the value at the path.
func (f Field) Eval(e *Env) Value {
	switch f.Source {
	case FromSent:
		return f.Path.In(e.Sent)
	case FromItem:
		return f.Path.In(e.Item)
	case FromBody:
		if e.Request == nil {
			return Value{}
		}
		return f.Path.In(e.Request.JSON)
	}
	return e.read([...]*Row{e.Row, e.Old, e.Parent, e.Child}[f.Source], f.Path)
}

func (f Field) String() string {
	return strings.TrimSuffix([...]string{"", "old.", "parent.", "child.", "sent.", "body.", "each."}[f.Source]+f.Path.String(), ".")
}

// Arg is one of the path's parameters, counted from 0, as a string.
type Arg int

// Eval returns the parameter's value.
func (a Arg) Eval(e *Env) Value {
	if e.Request == nil || int(a) >= len(e.Request.Args) {
		return Value{}
	}
	return Str(e.Request.Args[a])
}

func (a Arg) String() string { return fmt.Sprintf("path value %d", int(a)+1) }

// LastArg is the path's last parameter.
type LastArg struct{}

// Eval returns the parameter's value.
func (LastArg) Eval(e *Env) Value {
	if e.Request == nil || len(e.Request.Args) == 0 {
		return Value{}
	}
	return Arg(len(e.Request.Args) - 1).Eval(e)
}

func (LastArg) String() string { return "the path's key" }

// RequestPath is the whole path.
type RequestPath struct{}

// Eval returns the path as it was written.
func (RequestPath) Eval(e *Env) Value {
	if e.Request == nil {
		return Value{}
	}
	return Str(e.Request.Path)
}

func (RequestPath) String() string { return "the path" }

// Query is the value of a query parameter, as a string.
type Query string

// Eval returns the first value of the name.
func (q Query) Eval(e *Env) Value {
	if e.Request != nil {
		if value, ok := e.Request.Param(string(q)); ok {
			return Str(value)
		}
	}
	return Value{}
}

func (q Query) String() string { return "query." + string(q) }

// Lookup is a value of the row that has Key at the path By.
type Lookup struct {
	Table    *Table
	By, Path Path
	Key      Expr
}

// Eval finds the row and returns its value.
func (l Lookup) Eval(e *Env) Value {
	if key := l.Key.Eval(e); key.IsScalar() {
		return e.read(e.State.Find(l.Table, l.By, key.Text()), l.Path)
	}
	return Value{}
}

func (l Lookup) String() string { return fmt.Sprintf("%s[%s].%s", l.Table.Name, l.Key, l.Path) }

// Embed is a copy of the row that has Key at the path By, or an array of them for an array of keys.
type Embed struct {
	View *View
	By   Path
	Key  Expr
}

// Eval finds and renders the rows. An unknown key gives null, or no element.
func (x Embed) Eval(e *Env) Value { return e.State.embed(x.View, x.By, x.Key.Eval(e)) }

func (x Embed) String() string { return fmt.Sprintf("%s[%s]", x.View.Table.Name, x.Key) }

// Self is the row being computed, in a view that does not show the column that holds it.
type Self struct{ View *View }

// Eval renders the row.
func (x Self) Eval(e *Env) Value {
	if e.Row == nil || e.depth > maxDepth {
		return Value{}
	}
	return Build(func(b *jsonview.Builder) { e.State.render(b, x.View, e.Row, e.depth+1) })
}

func (Self) String() string { return "the row" }

// Or is the first of its expressions that is not absent.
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

func joinStrings[T fmt.Stringer](parts []T, separator string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.String()
	}
	return strings.Join(texts, separator)
}

// If chooses between two expressions.
type If struct {
	Test       Condition
	Then, Else Expr
}

func (x If) branch(e *Env) Expr {
	if x.Test.Holds(e) {
		return x.Then
	}
	return x.Else
}

// Eval evaluates the branch that the test picks.
func (x If) Eval(e *Env) Value { return x.branch(e).Eval(e) }

func (x If) String() string { return fmt.Sprintf("if %s then %s else %s", x.Test, x.Then, x.Else) }

// Walk calls visit for x and for every expression inside it.
func Walk(x Expr, visit func(Expr)) {
	if x == nil {
		return
	}
	visit(x)
	var inside []Expr
	switch x := x.(type) {
	case Object:
		for _, property := range x {
			inside = append(inside, property.Value)
		}
	case Array:
		inside = x
	case Or:
		inside = x
	case Join:
		inside = x
	case If:
		inside = slices.Concat(x.Test.operands(), []Expr{x.Then, x.Else})
	case Lookup:
		inside = []Expr{x.Key}
	case Embed:
		inside = []Expr{x.Key}
	case Apply:
		inside = []Expr{x.To}
	case Unique:
		inside = []Expr{x.Of}
	case Choice:
		inside = []Expr{x.By}
	case Arithmetic:
		inside = []Expr{x.A, x.B}
	case Each:
		inside = []Expr{x.In, x.Make}
	case Merge:
		inside = []Expr{x.Under, x.Over}
	case Revision:
		inside = []Expr{x.Of, x.Token}
	}
	for _, inner := range inside {
		Walk(inner, visit)
	}
}
