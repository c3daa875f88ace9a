package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// derive brings a draft's derived columns into line with what has changed since old.
func (s *State) derive(old, draft *Row, except []string, recorded *Row) {
	changed := func(column string) bool { return old.Get(column).Raw() != draft.Get(column).Raw() }
	for _, column := range draft.Table.Derived {
		if slices.Contains(except, column.Name) || !slices.ContainsFunc(column.Needs, changed) {
			continue
		}
		stored, known := draft.Lookup(column.Name)
		if !known && column.Fill != nil {
			continue
		}
		draws, hint := s.draws, recorded.Get(column.Name)
		before := column.Formula.Eval(&Env{State: s, Row: old, Hint: hint})
		s.draws = draws // so that a fresh value is no difference
		draft.Set(column.Name, carry(stored, before, column.Formula.Eval(&Env{State: s, Row: draft, Hint: hint})))
	}
}

// setColumn changes one column of a stored row, and what follows from it.
func (s *State) setColumn(row *Row, column string, v Value) *Row {
	draft := row.Draft()
	draft.Set(column, v)
	s.derive(row, draft, []string{column}, nil)
	return s.commit(row, draft)
}

// commit stores a draft in the place of old, which is nil for a new row, and updates the tallies that count it.
func (s *State) commit(old, draft *Row) *Row {
	t := draft.Table
	if old != nil && t.Key != HiddenKey && old.Key == old.Get(t.Key).Text() {
		if key := draft.Get(t.Key).Text(); key != old.Key && key != "" && s.Row(t, key) == nil {
			s.put(t, old.Key, nil)
			draft.Key = key
		}
	}
	row := s.bake(draft)
	s.put(t, row.Key, row)
	s.tally(t, old, row)
	for _, r := range t.Children {
		if old != nil && slices.ContainsFunc(r.Reads, func(column string) bool { return old.Get(column).Raw() != row.Get(column).Raw() }) {
			s.feed(r, row)
		}
	}
	return s.Row(t, row.Key)
}

// tally tells the parents of a row's old and new versions, either of which may be nil.
func (s *State) tally(t *Table, old, row *Row) {
	for _, tally := range t.Tallies {
		before, after := s.counters(tally, old), s.counters(tally, row)
		for _, key := range before {
			if !slices.Contains(after, key) {
				s.adjust(tally, key, old, -1)
			}
		}
		for _, key := range after {
			if !slices.Contains(before, key) {
				s.adjust(tally, key, row, 1)
			}
		}
	}
}

// counters returns the keys of the parents whose tally has a child.
func (s *State) counters(tally *Tally, child *Row) (keys []string) {
	r := tally.Relation
	if child == nil || !Match(child, tally.Terms) {
		return nil
	}
	if r.From == nil {
		return []string{tally.Fixed}
	}
	for _, text := range child.Texts(r.From) {
		if parent := s.Find(r.Parent, r.To, text); parent != nil {
			keys = append(keys, parent.Key)
		}
	}
	return keys
}

func (s *State) adjust(tally *Tally, key string, child *Row, by int64) {
	parent := s.Row(tally.Relation.Parent, key)
	if parent == nil || !parent.At(tally.Path).Exists() {
		return
	}
	held := parent.At(tally.Path)
	if tally.Element == nil {
		held = Cast(Int(max(integer(held)+by, 0)), held.Kind())
	} else {
		elements := slices.DeleteFunc(Elements(held), func(v Value) bool { return v.Text() == child.Key || v.Get(child.Table.Key).Text() == child.Key })
		if by > 0 {
			elements = append(elements, tally.Element.Eval(&Env{State: s, Row: child}))
		}
		wasSorted := !held.First().Exists() || held.First().IsScalar() && jsonview.Equal(held, Sorted.Call(held))
		if held = ArrayOf(elements); wasSorted && held.First().Kind() == jsonview.Number {
			held = Sorted.Call(held)
		}
	}
	draft := parent.Draft()
	draft.Set(tally.Path[0], tally.Path[1:].Replace(parent.Get(tally.Path[0]), held))
	s.derive(parent, draft, tally.Path[:1], nil)
	s.put(parent.Table, key, s.bake(draft))
}

// remove deletes a row, and deals with the references to it.
func (s *State) remove(row *Row, depth int) {
	const maxCascade = 32
	s.put(row.Table, row.Key, nil)
	s.tally(row.Table, row, nil)
	for _, r := range row.Table.Children {
		keys := row.Texts(r.To)
		if r.Dangling == KeepChild || depth > maxCascade {
			continue
		}
		children, _ := s.Select(&Selection{Table: r.Child, Terms: []Term{Equals(r.From, keys...)}, Limit: NoLimit})
		for _, child := range children {
			if child = s.Row(r.Child, child.Key); child == nil {
				continue
			}
			if r.Dangling == DeleteChild {
				s.remove(child, depth+1)
				continue
			}
			cleared := r.Blank
			if held := child.Get(r.From[0]); held.Kind() == jsonview.Array {
				cleared = mapChildren(held, func(v Value) Value {
					if slices.Contains(keys, r.From[1:].In(v).Text()) {
						return Value{}
					}
					return v
				})
			}
			s.setColumn(child, r.From[0], cleared)
		}
	}
}

// feed recomputes what a parent's children show of it.
func (s *State) feed(r *Relation, parent *Row) {
	children, _ := s.Select(&Selection{Table: r.Child, Terms: []Term{Equals(r.From, parent.Texts(r.To)...)}, Limit: NoLimit})
	for _, child := range children {
		draft := child.Draft()
		for _, column := range r.Feeds {
			draft.Set(column.Name, column.Formula.Eval(&Env{State: s, Row: draft}))
		}
		s.put(r.Child, child.Key, s.bake(draft))
	}
}
