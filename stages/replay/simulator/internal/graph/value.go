package graph

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An Object is the members of an object that is being made, in order.
type Object []model.Cell

// Set gives a member its value, unless that is absent.
func (o *Object) Set(name string, v Value) {
	if !v.Exists() {
		return
	}
	if at := slices.IndexFunc(*o, func(c model.Cell) bool { return c.Column == name }); at >= 0 {
		(*o)[at].Value = v
		return
	}
	*o = append(*o, model.Cell{Column: name, Value: v})
}

// Get returns a member's value.
func (o *Object) Get(name string) Value {
	for _, c := range *o {
		if c.Column == name {
			return c.Value
		}
	}
	return Value{}
}

// Value returns the object as JSON.
func (o *Object) Value() Value {
	return model.Build(func(b *jsonview.Builder) {
		b.BeginObject()
		for _, c := range *o {
			b.Key(c.Column)
			b.Value(c.Value)
		}
		b.End()
	})
}

// ObjectOf returns an object with one member.
func ObjectOf(name string, v Value) Value {
	var o Object
	o.Set(name, v)
	return o.Value()
}

// Each returns an array's elements, or else the value itself, which GraphQL takes for a list of one. Null has none.
func Each(v Value) []Value {
	if model.IsNullOrAbsent(v) {
		return nil
	}
	return model.OneOrMany(v)
}

// isOneOf reports whether a name, folded, is among some words.
func isOneOf(name, words string) bool {
	return strings.Contains(" "+words+" ", " "+model.Fold(name)+" ")
}

// firstOf returns the first item, or the zero value.
func firstOf[T any](items []T) (first T) {
	if len(items) == 0 {
		return first
	}
	return items[0]
}
