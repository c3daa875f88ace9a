package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file deals with copies of rows inside others, such as "author" in {"title": "Dune", "author": {"id": 3, ...}}.
// A write to the author leaves the copies as they are. They are brought up to date when they are shown.

// holdsStaleCopy reports whether an object in a view holds a copy of a row that has changed.
func (s *State) holdsStaleCopy(view *View, object Value, depth int) bool {
	if len(s.overlays) == 0 || depth > maxDepth {
		return false
	}
	for _, member := range view.embeds {
		copied := member.Column.Embeds
		if copied == nil {
			continue // The learner took the embedding back after the view was sealed.
		}
		if len(copied.embeds) == 0 && s.changes(copied.Table) == nil {
			continue // No row that it can hold has changed.
		}
		if s.isStaleCopy(copied, object.Get(member.Name), depth+1) {
			return true
		}
	}
	return false
}

// isStaleCopy reports whether a copy, or one of an array of them, is out of date. The copy of a deleted row is not.
func (s *State) isStaleCopy(view *View, held Value, depth int) bool {
	switch held.Kind() {
	case jsonview.Array:
		for element := held.First(); element.Exists(); element = element.Next() {
			if s.isStaleCopy(view, element, depth) {
				return true
			}
		}
	case jsonview.Object:
		if o := s.changes(view.Table); o != nil && o.changedRow(held.Get(view.Key).Text()) != nil {
			return true
		}
		return s.holdsStaleCopy(view, held, depth)
	}
	return false
}

// writeRefreshed writes a column's value, with any copies in it as their rows now are. view is nil if it holds none.
func (s *State) writeRefreshed(b *jsonview.Builder, view *View, held Value, depth int) {
	if view == nil || depth > maxDepth || !s.isStaleCopy(view, held, depth) {
		b.Value(held)
		return
	}
	if held.Kind() == jsonview.Array {
		b.BeginArray()
		for element := held.First(); element.Exists(); element = element.Next() {
			s.writeRefreshed(b, view, element, depth)
		}
		b.End()
		return
	}
	row := s.Row(view.Table, held.Get(view.Key).Text())
	if row == nil {
		b.Value(held)
		return
	}
	s.render(b, view, row, depth)
}

// namingMember returns the first member of an object by which a table's rows are known, such as {"slug": "sea"}.
func namingMember(t *Table, object Value) Value {
	for name, v := range object.Members() {
		if name == t.Key || name == "slug" || slices.ContainsFunc(t.IDs, func(id Path) bool { return id.isColumn(name) }) {
			return v
		}
	}
	return Value{}
}

// embed returns copies of the rows that a key, or an array of keys, names. A key may also come inside an object.
// An unknown key gives null, or no element.
func (s *State) embed(view *View, by Path, keys Value) Value {
	key := keys
	switch keys.Kind() {
	case jsonview.Absent:
		return Value{}
	case jsonview.Array:
		return mapChildren(keys, func(key Value) Value {
			if v := s.embed(view, by, key); v.Kind() == jsonview.Object {
				return v
			}
			return Value{}
		})
	case jsonview.Object:
		key = keys.Get(by[len(by)-1])
		if !key.Exists() {
			key = namingMember(view.Table, keys)
			by = Path{key.Key()}
		}
	}
	row := s.Find(view.Table, by, key.Text())
	if row == nil {
		return Null
	}
	return s.Render(view, row)
}
