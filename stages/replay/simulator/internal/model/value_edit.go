package model

import "github.com/fidelity/fidelity/evidence/jsonview"

// mapChildren rebuilds an object or array from what change makes of each child, and drops those made absent.
func mapChildren(v Value, change func(Value) Value) Value {
	return Build(func(b *jsonview.Builder) {
		isObject := v.Kind() == jsonview.Object
		if isObject {
			b.BeginObject()
		} else {
			b.BeginArray()
		}
		for child := v.First(); child.Exists(); child = child.Next() {
			changed := change(child)
			if !changed.Exists() {
				continue
			}
			if isObject {
				b.Key(child.Key())
			}
			b.Value(changed)
		}
		b.End()
	})
}

// joinObjects returns an object with what pick makes of each name that a or b has. Those of a come first.
func joinObjects(a, b Value, pick func(name string) Value) Value {
	return Build(func(out *jsonview.Builder) {
		write := func(name string) {
			if v := pick(name); v.Exists() {
				out.Key(name)
				out.Value(v)
			}
		}
		out.BeginObject()
		for name := range a.Members() {
			write(name)
		}
		for name := range b.Members() {
			if !a.Get(name).Exists() {
				write(name)
			}
		}
		out.End()
	})
}

// mergeShallow returns an object with the members of another on top.
//
//	{"a": {"x": 1}} under {"a": {"y": 2}} gives {"a": {"y": 2}}
func mergeShallow(under, over Value) Value {
	return joinObjects(under, over, func(name string) Value {
		if v := over.Get(name); v.Exists() {
			return v
		}
		return under.Get(name)
	})
}

// mergeDeep is mergeShallow at every depth.
//
//	{"a": {"x": 1}} under {"a": {"y": 2}} gives {"a": {"x": 1, "y": 2}}
func mergeDeep(under, over Value) Value {
	if !over.Exists() {
		return under
	}
	if under.Kind() != jsonview.Object || over.Kind() != jsonview.Object {
		return over
	}
	return joinObjects(under, over, func(name string) Value { return mergeDeep(under.Get(name), over.Get(name)) })
}

// Pruned returns a value less the members and elements, at any depth, that drop picks.
func Pruned(v Value, drop func(Value) bool) Value {
	if !IsContainer(v) {
		return v
	}
	return mapChildren(v, func(child Value) Value {
		if drop(child) {
			return Value{}
		}
		return Pruned(child, drop)
	})
}

// carry applies to stored the difference between two results of one formula. So what the formula gets wrong about a
// stored value stays as it was recorded, until the formula's inputs change.
//
//	stored {"href": "/a", "count": 7}, before {"href": "/a", "count": 0} and after {"href": "/b", "count": 0}
//	give {"href": "/b", "count": 7}
func carry(stored, before, after Value) Value {
	if jsonview.Equal(before, after) {
		return stored
	}
	kind := stored.Kind()
	if kind != before.Kind() || kind != after.Kind() {
		return after
	}
	if kind == jsonview.Object {
		return joinObjects(stored, after, func(name string) Value {
			return carry(stored.Get(name), before.Get(name), after.Get(name))
		})
	}
	if kind != jsonview.Array || stored.Len() != before.Len() || stored.Len() != after.Len() {
		return after // There are no parts that pair up.
	}
	was, is := before.First(), after.First()
	return mapChildren(stored, func(element Value) Value {
		carried := carry(element, was, is)
		was, is = was.Next(), is.Next()
		return carried
	})
}
