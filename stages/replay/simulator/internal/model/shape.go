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

// keep reads a list of fields such as "title,author.name" or "title,author(name)". The second form embeds the author.
func (sh *Shape) keep(list string, extra []string) {
	var above Path
	for _, name := range slices.Concat(Names(strings.NewReplacer("(", "(,", ")", ",)").Replace(list)), extra) {
		inner, opens := strings.CutSuffix(name, "(")
		switch {
		case name == ")":
			above = above[:max(len(above)-1, 0)]
		case opens:
			above = above.Then(inner)
			sh.Expand = append(sh.Expand, above.String())
		default:
			sh.Keep = append(sh.Keep, slices.Concat(above, strings.Split(name, ".")))
		}
	}
}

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
		v = s.expand(v, row, shape, 0)
	}
	if len(shape.Keep) > 0 {
		v = s.cut(v, row.Table, shape.Keep)
	}
	return v
}

func (s *State) expand(object Value, row *Row, shape *Shape, depth int) Value {
	var names []string
	below := map[string][]string{}
	for _, path := range shape.expansions(row.Table) {
		name, rest, deeper := strings.Cut(path, ".")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		if deeper && depth < maxDepth {
			below[name] = append(below[name], rest)
		}
	}
	var added Object
	for _, name := range names {
		v, t := s.related(row, name)
		if !v.Exists() || shape.Into != "" && IsBlank(v) {
			continue
		}
		if below[name] != nil && t != nil {
			v = s.expandEach(v, t, &Shape{Expand: below[name], Into: shape.Into}, depth+1)
		}
		added = append(added, Property{name, Const{v}})
	}
	if shape.Into != "" && added != nil {
		added = Object{{shape.Into, added}}
	}
	return overlaid(object, added.Eval(&Env{}))
}

func (s *State) expandEach(v Value, t *Table, shape *Shape, depth int) Value {
	if v.Kind() == jsonview.Array {
		return mapChildren(v, func(c Value) Value { return s.expandEach(c, t, shape, depth) })
	}
	if row := s.Row(t, v.Get(t.Main.Key).Text()); row != nil {
		return s.expand(v, row, shape, depth)
	}
	return v
}

// expansions returns the names to expand, with "*" as every reference that the table shows.
func (sh *Shape) expansions(t *Table) []string {
	if !slices.Contains(sh.Expand, "*") {
		return sh.Expand
	}
	var names []string
	for _, r := range t.Parents {
		if !IsHidden(r.From[0]) && !strings.HasSuffix(Fold(r.From[0]), "id") {
			names = append(names, r.From[0])
		}
	}
	return names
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

// related returns the parent or the children of a row that a name stands for, in their table's main view.
// Failing those, it is a member that only some views show.
func (s *State) related(row *Row, name string) (Value, *Table) {
	folded := Fold(name)
	for _, r := range row.Table.Parents {
		from := Fold(r.From[0])
		if len(r.From) == 1 && r.Parent.Main != nil && !IsHidden(r.From[0]) && (from == folded || from == Singular(folded)+"id" || from == Singular(folded)+"ids") {
			return s.embed(r.Parent.Main, r.To, row.At(r.From)), r.Parent
		}
	}
	name, _, _ = strings.Cut(name, "_via_")
	for _, r := range row.Table.Children {
		if Singular(Fold(r.Child.Name)) == Singular(Fold(name)) && r.Child.Main != nil {
			children, _ := s.Select(&Selection{Table: r.Child, Terms: []Term{Equals(r.From, row.Texts(r.To)...)}, Limit: NoLimit})
			return Build(func(b *jsonview.Builder) { s.renderAll(b, r.Child.Main, children, &Shape{}) }), r.Child
		}
	}
	if column := row.Table.Column(name); column != nil {
		if held := (&Env{State: s}).read(row, Path{name}); held.Kind() >= jsonview.Array {
			return Build(func(b *jsonview.Builder) { s.refresh(b, column.Embeds, held, 1) }), nil
		}
	}
	return Value{}, nil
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
