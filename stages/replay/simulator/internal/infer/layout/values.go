package layout

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// KeysOf returns a member of an object, or of each in an array.
func KeysOf(v jsonview.Value, member string) jsonview.Value {
	switch v.Kind() {
	case jsonview.Object:
		return v.Get(member)
	case jsonview.Array:
		keys := model.Elements(v)
		for i := range keys {
			keys[i] = KeysOf(keys[i], member)
		}
		return model.ArrayOf(keys)
	}
	return v
}

func SharedNames(a, b jsonview.Value) (n int) {
	for name := range a.Members() {
		if b.Get(name).Exists() {
			n++
		}
	}
	return n
}

func SameNames(a, b jsonview.Value) bool {
	x, y := a.First(), b.First()
	for x.Exists() && y.Exists() && x.Key() == y.Key() {
		x, y = x.Next(), y.Next()
	}
	return !x.Exists() && !y.Exists()
}

func ObjectsIn(payload jsonview.Value) []jsonview.Value {
	if payload.Kind() == jsonview.Array {
		return model.Elements(payload)
	}
	return []jsonview.Value{payload}
}

// IsKey reports whether a value can be a key.
func IsKey(v jsonview.Value) bool {
	return v.Kind() == jsonview.Number || v.Kind() == jsonview.String && len(v.Raw()) > 2
}

func IsClock(v jsonview.Value) bool {
	_, _, ok := model.ParseClock(v)
	return ok
}

// IsDistinctive reports whether a value is unlikely to turn up twice by chance.
func IsDistinctive(v jsonview.Value) bool {
	if !v.IsScalar() {
		return model.Path(nil).Any(v, IsDistinctive)
	}
	return v.Kind() == jsonview.String && len(v.Raw()) >= len(`"abc"`) || v.Kind() == jsonview.Number && len(v.Raw()) > 3
}

// Leaves calls visit for each member of an object down to a depth, containers too. It enters the first elements
// of arrays if indexed is set.
func Leaves(v jsonview.Value, at model.Path, depth int, indexed bool, visit func(model.Path, jsonview.Value)) {
	const maxMembers, maxElements = 200, 1
	i := 0
	for c := v.First(); c.Exists() && depth > 0 && i < maxMembers; c, i = c.Next(), i+1 {
		inner := at.Then(c.Key())
		if v.Kind() == jsonview.Array {
			if !indexed || i == maxElements {
				return
			}
			inner[len(at)] = "0"
		}
		visit(inner, c)
		Leaves(c, inner, depth-1, indexed, visit)
	}
}
