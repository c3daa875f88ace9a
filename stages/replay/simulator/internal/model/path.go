package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Path leads to a value inside another, by member names and array indexes. In a row, it starts with a column.
type Path []string

func (p Path) String() string { return strings.Join(p, ".") }

// Pointer spells the path as RFC 6901 does.
func (p Path) Pointer() string {
	var pointer strings.Builder
	for _, token := range p {
		pointer.WriteString("/" + jsonview.EscapeToken(token))
	}
	return pointer.String()
}

// id returns a map key for the path. Unlike String, it tells a member "a.b" from b inside a.
func (p Path) id() string {
	if len(p) == 1 {
		return p[0]
	}
	return strings.Join(p, "\x00")
}

// isColumn reports whether the path is that of a whole column.
func (p Path) isColumn(name string) bool { return len(p) == 1 && p[0] == name }

// Then returns the path one step longer. It shares nothing with p.
func (p Path) Then(token string) Path { return append(slices.Clip(p), token) }

// In returns the value at the path.
func (p Path) In(v Value) Value {
	for _, token := range p {
		if v.Kind() != jsonview.Array {
			v = v.Get(token)
			continue
		}
		if element, isSelector := selected(v, token); isSelector {
			v = element
			continue
		}
		index, err := strconv.Atoi(token)
		if err != nil {
			return Value{}
		}
		v = v.Index(index)
	}
	return v
}

// Any reports whether test holds for a scalar at or below the path. An array stands for each of its elements.
//
//	tags.name in {"tags": [{"name": "a"}, {"name": "b"}]} tries "a" and "b"
func (p Path) Any(v Value, test func(Value) bool) bool {
	kind := v.Kind()
	if kind == jsonview.Object && len(p) > 0 {
		return p[1:].Any(v.Get(p[0]), test)
	}
	if kind == jsonview.Array && len(p) > 0 {
		if element, isSelector := selected(v, p[0]); isSelector {
			return p[1:].Any(element, test)
		}
	}
	if kind != jsonview.Array && kind != jsonview.Object {
		return len(p) == 0 && v.Exists() && test(v)
	}
	for child := v.First(); child.Exists(); child = child.Next() {
		if p.Any(child, test) {
			return true
		}
	}
	return false
}

// Replace returns v with another value at the path. If the path leads nowhere, that is v.
func (p Path) Replace(v, with Value) Value {
	if len(p) == 0 {
		return with
	}
	target := p[:1].In(v)
	if !target.Exists() {
		return v
	}
	return mapChildren(v, func(child Value) Value {
		if child.Same(target) {
			return p[1:].Replace(child, with)
		}
		return child
	})
}
