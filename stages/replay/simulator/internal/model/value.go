package model

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// A Value is a JSON value, read in place. The zero Value is absent, which is not the same as null.
type Value = jsonview.Value

// builders spares each small value the buffers of a new builder.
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

// objectOf returns an object with one member, or with none if the value is absent.
func objectOf(name string, v Value) Value { return Object{{name, Const{v}}}.Eval(&Env{}) }

// Elements returns an array's elements.
func Elements(array Value) []Value {
	if array.Kind() != jsonview.Array {
		return nil
	}
	values := slices.Grow([]Value(nil), array.Len())
	for _, v := range array.Elements() {
		values = append(values, v)
	}
	return values
}

// OneOrMany returns an array's elements, or else the value itself.
func OneOrMany(v Value) []Value {
	if v.Kind() == jsonview.Array {
		return Elements(v)
	}
	return []Value{v}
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

// IsNullOrAbsent reports whether v is null or not there.
func IsNullOrAbsent(v Value) bool { return v.Kind() == jsonview.Absent || v.Kind() == jsonview.Null }

// IsContainer reports whether v is an array or an object.
func IsContainer(v Value) bool { return v.Kind() == jsonview.Array || v.Kind() == jsonview.Object }

// Cast returns a scalar as a string, number or boolean, or v itself if it does not spell one.
//
//	as a number, "3" gives 3, and "many" stays "many"
func Cast(v Value, kind jsonview.Kind) Value {
	if v.Kind() == kind || !v.IsScalar() || v.Kind() == jsonview.Null {
		return v
	}
	text := v.Text()
	switch kind {
	case jsonview.String:
		return Str(text)
	case jsonview.Bool:
		if truth, ok := parseBool(text); ok {
			return Bool(truth)
		}
	case jsonview.Number:
		if n, err := jsonview.Parse(text); err == nil && n.Kind() == jsonview.Number {
			return n
		}
	}
	return v
}

// parseBool reads the ways that queries and forms spell a boolean.
func parseBool(text string) (truth, ok bool) {
	switch strings.ToLower(text) {
	case "true", "1", "yes", "on":
		return true, true
	case "false", "0", "no", "off":
		return false, true
	}
	return false, false
}

// integer returns the integer that v spells, or zero.
func integer(v Value) int64 {
	n, _ := strconv.ParseInt(v.Text(), 10, 64)
	return n
}

// formatNumber writes a number with no exponent.
func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// parseDecimal reads a number that is written in plain digits, as prices often are inside strings. It does not take
// "1e3" or "inf", which in a string are more likely words.
func parseDecimal(text string) (float64, bool) {
	digits := strings.TrimPrefix(text, "-")
	for i := range len(digits) {
		if !scalar.IsDigit(digits[i]) && digits[i] != '.' {
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// anyScalar reports whether test holds for v, or for a scalar at any depth inside it.
func anyScalar(v Value, test func(Value) bool) bool { return Path(nil).Any(v, test) }

// scalarTexts returns the text of v, or of every scalar inside it.
//
//	[1, {"id": "a"}] gives "1" and "a"
func scalarTexts(v Value) []string {
	if v.IsScalar() {
		return []string{v.Text()}
	}
	var texts []string
	for child := v.First(); child.Exists(); child = child.Next() {
		texts = append(texts, scalarTexts(child)...)
	}
	return texts
}

// EqualButTimes reports whether two values differ in nothing but the instants that their timestamps name. A date with
// no time of day is data, such as a birthday, and must be equal.
//
//	{"at": "2026-03-02T09:00:01Z"} and {"at": "2026-03-05T17:30:00Z"}
func EqualButTimes(a, b Value) bool {
	switch {
	case a.Raw() == b.Raw():
		return true
	case a.Kind() != b.Kind():
		return false
	case a.IsScalar():
		return jsonview.Equal(a, b) || areTimestampsOfOneFormat(a, b)
	}
	y := b.First()
	for x := a.First(); x.Exists(); x, y = x.Next(), y.Next() {
		if !y.Exists() {
			return false // a has more.
		}
		counterpart := y
		if x.Key() != y.Key() {
			counterpart = b.Get(x.Key()) // The members are in another order.
		}
		if !EqualButTimes(x, counterpart) {
			return false
		}
	}
	return !y.Exists()
}

func areTimestampsOfOneFormat(a, b Value) bool {
	_, formatA, isClock := ParseTime(a)
	_, formatB, _ := ParseTime(b)
	return isClock && formatA == formatB && !formatA.isDateOnly()
}
