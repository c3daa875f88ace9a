package model

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A writer is an expression that is never absent and can write itself in place, which saves a copy.
type writer interface {
	write(*jsonview.Builder, *Env)
}

func evalWriter(x writer, e *Env) Value { return Build(func(b *jsonview.Builder) { x.write(b, e) }) }

// emit writes x unless it is absent. In an object, it has a name.
func emit(b *jsonview.Builder, name *string, x Expr, e *Env) {
	for choice, ok := x.(If); ok; choice, ok = x.(If) {
		x = choice.branch(e)
	}
	inPlace, ok := x.(writer)
	var v Value
	if !ok {
		if v = x.Eval(e); !v.Exists() {
			return
		}
	}
	if name != nil {
		b.Key(*name)
	}
	if ok {
		inPlace.write(b, e)
	} else {
		b.Value(v)
	}
}

// Object has those of its properties that are not absent.
type Object []Property

// A Property is one member of an Object.
type Property struct {
	Name  string
	Value Expr
}

func (p Property) String() string { return p.Name + ": " + p.Value.String() }

// Eval builds the object.
func (o Object) Eval(e *Env) Value { return evalWriter(o, e) }

func (o Object) write(b *jsonview.Builder, e *Env) {
	hint := e.Hint
	b.BeginObject()
	for i := range o {
		e.Hint = hint.Get(o[i].Name)
		emit(b, &o[i].Name, o[i].Value, e)
	}
	b.End()
	e.Hint = hint
}

func (o Object) String() string { return "{" + joinStrings(o, ", ") + "}" }

// Array has those of its elements that are not absent.
type Array []Expr

// Eval builds the array.
func (a Array) Eval(e *Env) Value { return evalWriter(a, e) }

func (a Array) write(b *jsonview.Builder, e *Env) {
	hint := e.Hint
	b.BeginArray()
	for i, element := range a {
		e.Hint = hint.Index(i)
		emit(b, nil, element, e)
	}
	b.End()
	e.Hint = hint
}

func (a Array) String() string { return "[" + joinStrings(a, ", ") + "]" }

// Each makes an array with one element for each of another's.
type Each struct{ In, Make Expr }

// Eval evaluates Make with each element as the Env's Item.
func (x Each) Eval(e *Env) Value {
	source := x.In.Eval(e)
	if source.Kind() != jsonview.Array {
		return source
	}
	inner, hint := *e, e.Hint.First()
	return mapChildren(source, func(item Value) Value {
		inner.Item, inner.Hint, hint = item, hint, hint.Next()
		return x.Make.Eval(&inner)
	})
}

func (x Each) String() string { return x.Make.String() + " for each of " + x.In.String() }

// Merge is one object with the members of another on top, at every depth.
type Merge struct{ Under, Over Expr }

// Eval merges the two.
func (x Merge) Eval(e *Env) Value { return merged(x.Under.Eval(e), x.Over.Eval(e)) }

func merged(under, over Value) Value {
	switch {
	case !over.Exists():
		return under
	case under.Kind() != jsonview.Object || over.Kind() != jsonview.Object:
		return over
	}
	return joinObjects(under, over, func(name string) Value { return merged(under.Get(name), over.Get(name)) })
}

func (x Merge) String() string { return x.Over.String() + " merged into " + x.Under.String() }

// Payload is the place in an answer where its rows go: an array of the Env's Rows, or else its Row.
type Payload struct{ Many bool }

// Eval renders the rows.
func (p Payload) Eval(e *Env) Value { return evalWriter(p, e) }

func (p Payload) write(b *jsonview.Builder, e *Env) {
	switch {
	case p.Many || e.Rows != nil:
		e.State.renderAll(b, e.View, e.Rows, &e.Shape)
	case e.Row == nil:
		b.Null()
	case e.Shape.plain():
		e.State.render(b, e.View, e.Row, 0)
	default:
		b.Value(e.State.shaped(e.View, e.Row, &e.Shape))
	}
}

func (p Payload) String() string {
	if p.Many {
		return "the rows"
	}
	return "the row"
}

// EachRow is an array with one element for each of the Env's Rows.
type EachRow struct{ Make Expr }

// Eval evaluates Make for each row.
func (x EachRow) Eval(e *Env) Value { return evalWriter(x, e) }

func (x EachRow) write(b *jsonview.Builder, e *Env) {
	inner, hint := *e, e.Hint.First()
	inner.Rows = nil
	b.BeginArray()
	for _, row := range e.Rows {
		inner.Row, inner.Hint, hint = row, hint, hint.Next()
		emit(b, nil, x.Make, &inner)
	}
	b.End()
}

func (x EachRow) String() string { return x.Make.String() + " for each row" }

// Join is a string made of the texts of other values. It is absent if one of them is.
type Join []Expr

// Eval joins the texts.
func (j Join) Eval(e *Env) Value {
	var text strings.Builder
	hint := e.Hint
	defer func() { e.Hint = hint }()
	e.Hint = Value{}
	for _, part := range j {
		v := part.Eval(e)
		if !v.IsScalar() {
			return Value{}
		}
		if v.Kind() != jsonview.Null {
			text.WriteString(v.Text())
		}
	}
	return Str(text.String())
}

func (j Join) String() string { return joinStrings(j, " + ") }

// Written is the number of rows that a write to many was about.
type Written struct{}

// Eval counts the Env's Rows.
func (Written) Eval(e *Env) Value {
	if e.Rows == nil {
		return Value{}
	}
	return Int(int64(len(e.Rows)))
}

func (Written) String() string { return "the number written" }
