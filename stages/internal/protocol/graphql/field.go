package graphql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// TypeName is the field that every object has, for the name of its type.
const TypeName = "__typename"

// A Field is one thing that a query asks for.
type Field struct {
	// Key is its name in the answer: its alias, or else Name.
	Name, Key string
	// Arguments is an object.
	Arguments jsonview.Value
	// On holds the type conditions of the fragments that it stands in.
	On []string
	// Selects says that it has a selection. Fields holds that, in which a key may repeat: see [Collect].
	Selects bool
	Fields  []*Field
	At      Location

	variables []variableUse
}

// A variableUse is a variable, and the place among a field's arguments where it stands, such as "input.patch".
type variableUse struct{ path, name string }

// Collect returns the fields that apply to an object, and merges those that share a key.
func Collect(fields []*Field, applies func(*Field) bool) []*Field {
	collected := make([]*Field, 0, len(fields))
	at := make(map[string]int, len(fields))
	for _, f := range fields {
		if !applies(f) {
			continue
		}
		i, repeats := at[f.Key]
		if !repeats {
			at[f.Key] = len(collected)
			collected = append(collected, f)
			continue
		}
		merged := *collected[i]
		merged.Fields = slices.Concat(merged.Fields, f.Fields)
		collected[i] = &merged
	}
	return collected
}

// Shown returns the fields that a recorded object answers.
func Shown(fields []*Field, object jsonview.Value) []*Field {
	typeName := object.Get(TypeName).Text()
	isForType := func(f *Field) bool { return slices.Contains(f.On, typeName) }
	return Collect(fields, func(f *Field) bool {
		if !object.Get(f.Key).Exists() {
			return false
		}
		if len(f.On) == 0 || isForType(f) {
			return true
		}
		// Of two fragments that ask for one key, the one on the object's own type gave it.
		return !slices.ContainsFunc(fields, func(g *Field) bool { return g.Key == f.Key && isForType(g) })
	})
}

// Call returns the field's name with its arguments, in the one spelling that [Spell] gives them.
//
//	a: books(year: 1990, after: null) is books{"year":1990}
func (f *Field) Call() string { return f.Name + Spell(f.Arguments) }

// Spell writes arguments in order of name, and leaves out those that are null. It gives "" for none.
func Spell(arguments jsonview.Value) string {
	var members []string
	for name, v := range arguments.Members() {
		if v.Kind() != jsonview.Null {
			members = append(members, strconv.Quote(name)+":"+spellValue(v))
		}
	}
	if len(members) == 0 {
		return ""
	}
	slices.Sort(members)
	return "{" + strings.Join(members, ",") + "}"
}

func spellValue(v jsonview.Value) string {
	if v.IsScalar() {
		return string(v.AppendCompact(nil, 0))
	}
	var parts []string
	for child := v.First(); child.Exists(); child = child.Next() {
		if v.Kind() == jsonview.Array {
			parts = append(parts, spellValue(child))
		} else {
			parts = append(parts, strconv.Quote(child.Key())+":"+spellValue(child))
		}
	}
	if v.Kind() == jsonview.Array {
		return "[" + strings.Join(parts, ",") + "]"
	}
	slices.Sort(parts)
	return "{" + strings.Join(parts, ",") + "}"
}

// A Root is a top-level field and its document. Path ends with the field, after any fields that only group it with others.
//
//	{ pages { list { id } } } has the path pages, list
type Root struct {
	*Document
	Path []*Field
}

// Field returns the field itself.
func (r Root) Field() *Field { return r.Path[len(r.Path)-1] }

// Name returns the names along the path, such as "pages.list".
func (r Root) Name() string {
	names := make([]string, len(r.Path))
	for i, f := range r.Path {
		names[i] = f.Name
	}
	return strings.Join(names, ".")
}

// Then returns the root one field further in.
func (r Root) Then(f *Field) Root { return Root{r.Document, append(slices.Clip(r.Path), f)} }
