package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
)

// expand adds to a rendered row the rows that a shape names.
//
//	?expand=author turns {"author": 3} into {"author": {"id": 3, "name": "Ann"}},
//	or, with Into, into {"author": 3, "expand": {"author": {"id": 3, "name": "Ann"}}}
func (s *State) expand(object Value, row *Row, shape *Shape, depth int) Value {
	names, deeper := splitExpansions(shape.expansions(row.Table))
	var added Object
	for _, name := range names {
		v, t := s.related(row, name)
		if !v.Exists() || (shape.Into != "" && IsBlank(v)) {
			continue
		}
		if deeper[name] != nil && t != nil && depth < maxDepth {
			v = s.expandEach(v, t, &Shape{Expand: deeper[name], Into: shape.Into}, depth+1)
		}
		added = append(added, Property{name, Const{v}})
	}
	if shape.Into != "" && added != nil {
		added = Object{{shape.Into, added}}
	}
	return mergeShallow(object, added.Eval(&Env{}))
}

// expansions returns the names to expand, with "*" as every reference that the table shows under its own name.
func (sh *Shape) expansions(t *Table) []string {
	if !slices.Contains(sh.Expand, everyMember) {
		return sh.Expand
	}
	var names []string
	for _, r := range t.Parents {
		if !r.isHidden() && !strings.HasSuffix(Fold(r.From[0]), "id") {
			names = append(names, r.From[0])
		}
	}
	return names
}

// splitExpansions groups paths by their first names.
//
//	author, author.publisher and tags give author and tags, and publisher under author
func splitExpansions(paths []string) (names []string, deeper map[string][]string) {
	deeper = map[string][]string{}
	for _, path := range paths {
		name, rest, goesOn := strings.Cut(path, ".")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		if goesOn {
			deeper[name] = append(deeper[name], rest)
		}
	}
	return names, deeper
}

// expandEach expands a copy of a row in its table's main view, or each of an array of them.
func (s *State) expandEach(v Value, t *Table, shape *Shape, depth int) Value {
	if v.Kind() == jsonview.Array {
		return mapChildren(v, func(element Value) Value { return s.expandEach(element, t, shape, depth) })
	}
	row := s.Row(t, v.Get(t.Main.Key).Text())
	if row == nil {
		return v
	}
	return s.expand(v, row, shape, depth)
}

// related returns the parent or the children of a row that a name stands for, in the main view of the table that it also
// returns. Failing those, it is an object or array that only some views show, and the table is nil.
func (s *State) related(row *Row, name string) (Value, *Table) {
	if r := row.Table.parentNamed(name); r != nil {
		return s.embed(r.Parent.Main, r.To, row.At(r.From)), r.Parent
	}
	name, _, _ = strings.Cut(name, "_via_") // comments_via_post also names the children's reference.
	if r := row.Table.childrenNamed(name); r != nil {
		children := s.children(r, row)
		return Build(func(b *jsonview.Builder) { s.renderAll(b, r.Child.Main, children, &Shape{}) }), r.Child
	}
	column := row.Table.Column(name)
	if column == nil {
		return Value{}, nil
	}
	held := (&Env{State: s}).read(row, Path{name})
	if !IsContainer(held) {
		return Value{}, nil
	}
	return Build(func(b *jsonview.Builder) { s.writeRefreshed(b, column.Embeds, held, 1) }), nil
}

// parentNamed returns the reference that "authors" expands: the column authors, author_id or author_ids. It may be nil.
func (t *Table) parentNamed(name string) *Relation {
	name = Fold(name)
	for _, r := range t.Parents {
		if len(r.From) != 1 || r.isHidden() || r.Parent.Main == nil {
			continue
		}
		column := Fold(r.From[0])
		if column == name || isIDOf(column, name) {
			return r
		}
	}
	return nil
}

// childrenNamed returns the relation from the table that a name such as "comments" or "comment" stands for, or nil.
func (t *Table) childrenNamed(name string) *Relation {
	stem := names.StemOf(Fold(name))
	for _, r := range t.Children {
		if r.Child.Main != nil && names.StemOf(Fold(r.Child.Name)) == stem {
			return r
		}
	}
	return nil
}
