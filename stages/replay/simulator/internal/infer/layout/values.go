package layout

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// SharedNames counts the members of one object that another has too.
func SharedNames(a, b jsonview.Value) (n int) {
	for name := range a.Members() {
		if b.Get(name).Exists() {
			n++
		}
	}
	return n
}

// SameNames reports whether two objects have the same members, in the same order.
func SameNames(a, b jsonview.Value) bool {
	x, y := a.First(), b.First()
	for x.Exists() && y.Exists() && x.Key() == y.Key() {
		x, y = x.Next(), y.Next()
	}
	return !x.Exists() && !y.Exists()
}

// ObjectsIn returns the elements of an array, or any other payload by itself.
func ObjectsIn(payload jsonview.Value) []jsonview.Value {
	if payload.Kind() == jsonview.Array {
		return model.Elements(payload)
	}
	return []jsonview.Value{payload}
}

// IsKey reports whether a value can be a key: a number, or a string that is not empty.
func IsKey(v jsonview.Value) bool {
	return v.Kind() == jsonview.Number || v.Kind() == jsonview.String && len(v.Raw()) > len(`""`)
}

// IsTime reports whether a value is a timestamp or a date.
func IsTime(v jsonview.Value) bool {
	_, _, ok := model.ParseTime(v)
	return ok
}

// IsDistinctive reports whether a value is unlikely to turn up twice by chance: a string of three characters, a number
// of four, or a container that holds one.
func IsDistinctive(v jsonview.Value) bool {
	switch {
	case !v.IsScalar():
		return model.Path(nil).Any(v, IsDistinctive)
	case v.Kind() == jsonview.String:
		return len(v.Raw()) >= len(`"abc"`)
	}
	return v.Kind() == jsonview.Number && len(v.Raw()) >= len("1000")
}

// mostLeaves caps the work of Leaves on each object.
const mostLeaves = 200

// Leaves calls visit for each member of an object down to a depth, containers too. If indexed is set, it also enters
// the first element of each array, which speaks for the rest.
func Leaves(v jsonview.Value, at model.Path, depth int, indexed bool, visit func(model.Path, jsonview.Value)) {
	if depth <= 0 {
		return
	}
	if v.Kind() == jsonview.Array {
		if first := v.First(); indexed && first.Exists() {
			inner := at.Then("0")
			visit(inner, first)
			Leaves(first, inner, depth-1, indexed, visit)
		}
		return
	}
	member := v.First()
	for i := 0; i < mostLeaves && member.Exists(); i++ {
		inner := at.Then(member.Key())
		visit(inner, member)
		Leaves(member, inner, depth-1, indexed, visit)
		member = member.Next()
	}
}
