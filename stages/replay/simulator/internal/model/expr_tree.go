package model

import "github.com/fidelity/fidelity/evidence/jsonview"

// This file has the expressions that build objects and arrays. Each hands its parts their own part of the Env's Hint.

// A writer is an expression that is never absent and can write itself in place, which saves a copy.
type writer interface {
	write(*jsonview.Builder, *Env)
}

func evalWriter(x writer, e *Env) Value { return Build(func(b *jsonview.Builder) { x.write(b, e) }) }

// emit writes x unless it is absent. It has a name in an object, and none in an array.
func emit(b *jsonview.Builder, name *string, x Expr, e *Env) {
	switch x := x.(type) {
	case If:
		emit(b, name, x.branch(e), e) // The branch may be a writer.
	case writer:
		emitName(b, name)
		x.write(b, e)
	default:
		if v := x.Eval(e); v.Exists() {
			emitName(b, name)
			b.Value(v)
		}
	}
}

func emitName(b *jsonview.Builder, name *string) {
	if name != nil {
		b.Key(*name)
	}
}

// Object has those of its properties that are not absent.
//
//	{ok: true, id: id}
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

func (o Object) inner() []Expr {
	values := make([]Expr, len(o))
	for i, property := range o {
		values[i] = property.Value
	}
	return values
}

// Array has those of its elements that are not absent.
//
//	[sent.from, sent.to]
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
func (a Array) inner() []Expr  { return a }

// Each makes an array with one element for each of another's. What is no array comes back as it is.
//
//	{name: each} for each of sent.tags is [{"name": "a"}] for the body {"tags": ["a"]}
type Each struct{ In, Make Expr }

// Eval evaluates Make with each element as the Env's Item.
func (x Each) Eval(e *Env) Value {
	source := x.In.Eval(e)
	if source.Kind() != jsonview.Array {
		return source
	}
	each, hint := *e, e.Hint.First()
	return mapChildren(source, func(item Value) Value {
		each.Item, each.Hint = item, hint
		hint = hint.Next()
		return x.Make.Eval(&each)
	})
}

func (x Each) String() string { return x.Make.String() + " for each of " + x.In.String() }
func (x Each) inner() []Expr  { return []Expr{x.In, x.Make} }

// Merge is one object with the members of another on top, at every depth.
//
//	sent.settings merged into old.settings
type Merge struct{ Under, Over Expr }

// Eval merges the two.
func (x Merge) Eval(e *Env) Value { return mergeDeep(x.Under.Eval(e), x.Over.Eval(e)) }

func (x Merge) String() string { return x.Over.String() + " merged into " + x.Under.String() }
func (x Merge) inner() []Expr  { return []Expr{x.Under, x.Over} }
