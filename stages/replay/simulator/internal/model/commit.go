package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file stores and deletes rows, with all that follows from it in the row itself and in its children.

// derive brings a draft's formulas into line with what has changed since old, but for some columns.
// recorded gives the hints, and may be nil.
func (s *State) derive(old, draft *Row, except []string, recorded *Row) {
	for _, column := range draft.Table.Derived {
		if slices.Contains(except, column.Name) || !old.differsIn(draft, column.Needs) {
			continue
		}
		stored, known := draft.Lookup(column.Name)
		if !known && column.Fill != nil {
			continue // It is computed whenever it is shown.
		}
		draws, hint := s.draws, recorded.Get(column.Name)
		before := column.Formula.Eval(&Env{State: s, Row: old, Hint: hint})
		s.draws = draws // Both draw the same random values, which so make no difference.
		after := column.Formula.Eval(&Env{State: s, Row: draft, Hint: hint})
		draft.Set(column.Name, carry(stored, before, after))
	}
}

// setColumn changes one column of a stored row, and what follows from it.
func (s *State) setColumn(row *Row, column string, v Value) *Row {
	draft := row.Draft()
	draft.Set(column, v)
	s.derive(row, draft, []string{column}, nil)
	return s.commit(row, draft)
}

// commit stores a draft in the place of old, which is nil for a new row. It updates the parents that count the row and
// the children that show some of it, and returns the row as it then is.
func (s *State) commit(old, draft *Row) *Row {
	t := draft.Table
	if key, ok := s.changedKey(old, draft); ok {
		s.put(t, old.Key, nil)
		draft.Key = key
	}
	row := s.inMainView(draft)
	s.put(t, row.Key, row)
	s.updateParents(t, old, row)
	for _, r := range t.Children {
		if old != nil && old.differsIn(row, r.ParentColumns) {
			s.recomputeChildren(r, row)
		}
	}
	return s.Row(t, row.Key)
}

// changedKey returns the key that an update gives a row, if that is another and is free.
func (s *State) changedKey(old, draft *Row) (string, bool) {
	t := draft.Table
	if old == nil || t.Key == HiddenKey {
		return "", false
	}
	if old.Key != old.Get(t.Key).Text() {
		return "", false // The key was made to differ from the column: see uniqueKey.
	}
	key := draft.Get(t.Key).Text()
	return key, key != old.Key && key != "" && s.Row(t, key) == nil
}

// recomputeChildren updates what a parent's children show of it, such as "author_name".
func (s *State) recomputeChildren(r *Relation, parent *Row) {
	for _, child := range s.children(r, parent) {
		draft := child.Draft()
		for _, column := range r.ChildColumns {
			draft.Set(column.Name, column.Formula.Eval(&Env{State: s, Row: draft}))
		}
		s.put(r.Child, child.Key, s.inMainView(draft))
	}
}

// maxCascade bounds how far a delete follows references, as down a long thread of replies.
const maxCascade = 32

// remove deletes a row, and deals with the references to it. depth counts the deletes that led to this one.
func (s *State) remove(row *Row, depth int) {
	s.put(row.Table, row.Key, nil)
	s.updateParents(row.Table, row, nil)
	if depth > maxCascade {
		return
	}
	for _, r := range row.Table.Children {
		if r.OnDelete != KeepChild {
			s.releaseChildren(r, row, depth)
		}
	}
}

// releaseChildren deletes the children of a deleted row, or clears their references to it.
func (s *State) releaseChildren(r *Relation, parent *Row, depth int) {
	for _, listed := range s.children(r, parent) {
		child := s.Row(r.Child, listed.Key)
		if child == nil {
			continue // An earlier child took it along.
		}
		if r.OnDelete == DeleteChild {
			s.remove(child, depth+1)
		} else {
			s.setColumn(child, r.From[0], r.withoutParent(child, parent))
		}
	}
}

// withoutParent returns a child's column with no reference to a parent.
//
//	without parent 4, [4, 5] gives [5], and 4 gives the relation's Blank
func (r *Relation) withoutParent(child, parent *Row) Value {
	held := child.Get(r.From[0])
	if held.Kind() != jsonview.Array {
		return r.Blank
	}
	keys := parent.Texts(r.To)
	return mapChildren(held, func(element Value) Value {
		if slices.Contains(keys, r.From[1:].In(element).Text()) {
			return Value{}
		}
		return element
	})
}
