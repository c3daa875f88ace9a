package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Shape is what a query does to the rows that it shows: it cuts them to some members, or expands references.
type Shape struct {
	// Keep holds the paths to keep, or none to keep all. "*" stands for every member.
	Keep []Path
	// Expand names references, or tables of children, to show whole. They go inside the member Into, if that is set.
	Expand []string
	Into   string
}

func (sh *Shape) plain() bool { return len(sh.Keep) == 0 && len(sh.Expand) == 0 }

// Names splits a list of names that is written with commas or as JSON.
func Names(list string) []string {
	if v, err := jsonview.Parse(list); err == nil && !v.IsScalar() {
		var names []string
		for c := v.First(); c.Exists(); c = c.Next() {
			if v.Kind() == jsonview.Array {
				names = append(names, c.Text())
			} else if !IsBlank(c) {
				names = append(names, c.Key())
			}
		}
		return names
	}
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

func (s *State) shaped(view *View, row *Row, shape *Shape) Value {
	v := s.Render(view, row)
	if len(shape.Expand) > 0 {
		v = s.expand(v, row, shape)
	}
	if len(shape.Keep) > 0 {
		v = s.cut(v, row.Table, shape.Keep)
	}
	return v
}

func (s *State) expand(object Value, row *Row, shape *Shape) Value {
	added := Build(func(b *jsonview.Builder) {
		b.BeginObject()
		for i, name := range shape.Expand {
			if v := s.Related(row, name); v.Exists() && !slices.Contains(shape.Expand[:i], name) {
				b.Key(name)
				b.Value(v)
			}
		}
		b.End()
	})
	if shape.Into != "" {
		added = Object{{shape.Into, Const{added}}}.Eval(&Env{})
	}
	return overlaid(object, added)
}

// overlaid returns an object with the members of another on top.
func overlaid(under, over Value) Value {
	return joinObjects(under, over, func(name string) Value {
		if v := over.Get(name); v.Exists() {
			return v
		}
		return under.Get(name)
	})
}

// Related returns the parent or the children of a row that a name stands for, in their main view.
func (s *State) Related(row *Row, name string) Value {
	if r := row.Table.Reference(name); r != nil && len(r.From) == 1 && r.Parent.Main != nil {
		return s.embed(r.Parent.Main, r.To, row.At(r.From))
	}
	for _, r := range row.Table.Children {
		if Singular(Fold(r.Child.Name)) == Singular(Fold(name)) && r.Child.Main != nil {
			children, _ := s.Select(&Selection{Table: r.Child, Terms: []Term{Equals(r.From, row.Texts(r.To)...)}, Limit: NoLimit})
			return Build(func(b *jsonview.Builder) { s.renderAll(b, r.Child.Main, children, &Shape{}) })
		}
	}
	return Value{}
}

func (s *State) renderAll(b *jsonview.Builder, view *View, rows []*Row, shape *Shape) {
	b.BeginArray()
	for _, row := range rows {
		if shape.plain() {
			s.render(b, view, row, 0)
		} else {
			b.Value(s.shaped(view, row, shape))
		}
	}
	b.End()
}

// embed returns the rows that a key, or an array of keys, names. A key may also come inside an object.
func (s *State) embed(view *View, by Path, keys Value) Value {
	switch keys.Kind() {
	case jsonview.Absent:
		return keys
	case jsonview.Array:
		return mapChildren(keys, func(key Value) Value {
			if v := s.embed(view, by, key); v.Kind() == jsonview.Object {
				return v
			}
			return Value{}
		})
	case jsonview.Object:
		keys = keys.Get(by[len(by)-1])
	}
	if row := s.Find(view.Table, by, keys.Text()); row != nil {
		return s.Render(view, row)
	}
	return Null
}

// cut keeps some paths of a row of a table, which may be nil. A path that goes on past a reference follows it.
func (s *State) cut(v Value, t *Table, keep []Path) Value {
	if v.IsScalar() || len(keep) == 0 {
		return v
	}
	return mapChildren(v, func(c Value) Value {
		if v.Kind() == jsonview.Array {
			return s.cut(c, t, keep)
		}
		var below []Path
		kept := false
		for _, path := range keep {
			if path[0] == c.Key() || path[0] == "*" {
				if kept = true; len(path) > 1 {
					below = append(below, path[1:])
				}
			}
		}
		if !kept {
			return Value{}
		}
		if len(below) > 0 && t != nil {
			if r := t.Reference(c.Key()); r != nil && len(r.From) == 1 && r.From[0] == c.Key() && r.Parent.Main != nil {
				return s.cut(s.embed(r.Parent.Main, r.To, c), r.Parent, below)
			}
		}
		return s.cut(c, nil, below)
	})
}
