package model

import (
	"strconv"
	"strings"
	"sync"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Value is a JSON value, read in place. The zero Value is absent.
type Value = jsonview.Value

var builders = sync.Pool{New: func() any { return new(jsonview.Builder) }}

// Build returns the value that write writes.
func Build(write func(*jsonview.Builder)) Value {
	b := builders.Get().(*jsonview.Builder)
	write(b)
	v := b.Finish()
	builders.Put(b)
	return v
}

// The values that need no building.
var (
	Null       = Build((*jsonview.Builder).Null)
	True       = Build(func(b *jsonview.Builder) { b.Bool(true) })
	False      = Build(func(b *jsonview.Builder) { b.Bool(false) })
	EmptyArray = ArrayOf(nil)
)

// Str returns a string value.
func Str(s string) Value { return Build(func(b *jsonview.Builder) { b.String(s) }) }

// Int returns an integer value.
func Int(n int64) Value { return Build(func(b *jsonview.Builder) { b.Int(n) }) }

// Bool returns a boolean value.
func Bool(v bool) Value {
	if v {
		return True
	}
	return False
}

// ArrayOf returns an array of the values that are not absent.
func ArrayOf(values []Value) Value {
	return Build(func(b *jsonview.Builder) {
		b.BeginArray()
		for _, v := range values {
			if v.Exists() {
				b.Value(v)
			}
		}
		b.End()
	})
}

// Elements returns an array's elements.
func Elements(array Value) []Value {
	var values []Value
	for _, v := range array.Elements() {
		values = append(values, v)
	}
	return values
}

// IsBlank reports whether v is absent, null, false, zero or empty.
func IsBlank(v Value) bool {
	if !v.IsScalar() {
		return !v.First().Exists()
	}
	switch v.Raw() {
	case "null", "false", "0", `""`:
		return true
	}
	return false
}

// Cast returns a scalar as a string, number or boolean, or v itself if it does not spell one.
func Cast(v Value, kind jsonview.Kind) Value {
	if v.Kind() == kind || !v.IsScalar() || v.Kind() == jsonview.Null {
		return v
	}
	switch text := v.Text(); kind {
	case jsonview.String:
		return Str(text)
	case jsonview.Bool:
		if truth, ok := parseBool(text); ok {
			return Bool(truth)
		}
	case jsonview.Number:
		if n, err := jsonview.Parse(text); err == nil && n.Kind() == kind {
			return n
		}
	}
	return v
}

func parseBool(text string) (truth, ok bool) {
	switch strings.ToLower(text) {
	case "true", "1", "yes", "on":
		return true, true
	case "false", "0", "no", "off":
		return false, true
	}
	return false, false
}

// A Path leads to a value inside another, by member names and array indexes.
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

// Then returns the path one step longer. It shares nothing with p.
func (p Path) Then(token string) Path { return append(p[:len(p):len(p)], token) }

// In returns the value at the path.
func (p Path) In(v Value) Value {
	for _, token := range p {
		if v.Kind() != jsonview.Array {
			v = v.Get(token)
		} else if i, err := strconv.Atoi(token); err == nil {
			v = v.Index(i)
		} else {
			return Value{}
		}
	}
	return v
}

// Any reports whether test holds for a scalar at or below the path. An array stands for each of its elements.
func (p Path) Any(v Value, test func(Value) bool) bool {
	switch kind := v.Kind(); {
	case kind == jsonview.Array || kind == jsonview.Object && len(p) == 0:
		for c := v.First(); c.Exists(); c = c.Next() {
			if p.Any(c, test) {
				return true
			}
		}
		return false
	case len(p) > 0:
		return kind == jsonview.Object && p[1:].Any(v.Get(p[0]), test)
	}
	return v.Exists() && test(v)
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
	return mapChildren(v, func(c Value) Value {
		if c.Same(target) {
			return p[1:].Replace(c, with)
		}
		return c
	})
}

// mapChildren rebuilds an object or array from what change makes of each child, and drops those made absent.
func mapChildren(v Value, change func(Value) Value) Value {
	return Build(func(b *jsonview.Builder) {
		object := v.Kind() == jsonview.Object
		if object {
			b.BeginObject()
		} else {
			b.BeginArray()
		}
		for c := v.First(); c.Exists(); c = c.Next() {
			if changed := change(c); changed.Exists() {
				if object {
					b.Key(c.Key())
				}
				b.Value(changed)
			}
		}
		b.End()
	})
}

// joinObjects returns an object with what pick makes of each name that a or b has.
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

// carry applies to stored the difference between two results of one formula. What the formula gets wrong about a
// stored value so stays as it was recorded, until the formula's inputs change.
func carry(stored, before, after Value) Value {
	switch kind := stored.Kind(); {
	case jsonview.Equal(before, after):
		return stored
	case kind != before.Kind() || kind != after.Kind():
	case kind == jsonview.Object:
		return joinObjects(stored, after, func(name string) Value { return carry(stored.Get(name), before.Get(name), after.Get(name)) })
	case kind == jsonview.Array && stored.Len() == before.Len() && stored.Len() == after.Len():
		x, y := before.First(), after.First()
		return mapChildren(stored, func(c Value) Value {
			c, x, y = carry(c, x, y), x.Next(), y.Next()
			return c
		})
	}
	return after
}

// IsNullOrAbsent reports whether v is null or not there.
func IsNullOrAbsent(v Value) bool { return v.Kind() == jsonview.Absent || v.Kind() == jsonview.Null }

// IsContainer reports whether v is an array or an object.
func IsContainer(v Value) bool { return v.Kind() == jsonview.Array || v.Kind() == jsonview.Object }

// anyScalar reports whether test holds for v, or for a scalar at any depth inside it.
func anyScalar(v Value, test func(Value) bool) bool { return Path(nil).Any(v, test) }

// integer returns the integer that v spells, or zero.
func integer(v Value) int64 {
	n, _ := strconv.ParseInt(v.Text(), 10, 64)
	return n
}

// formatNumber writes a number with no exponent.
func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
