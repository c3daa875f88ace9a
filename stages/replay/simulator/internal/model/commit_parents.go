package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file keeps each [ChildAggregate] in step with its children. The stored value is adjusted and never computed anew, since a
// capture may not show all the children that it counts.

// updateParents tells the parents of a row's old and new versions, either of which may be nil.
func (s *State) updateParents(t *Table, old, row *Row) {
	for _, aggregate := range t.Aggregates {
		before, after := s.parentsCounting(aggregate, old), s.parentsCounting(aggregate, row)
		amountChanged := aggregate.Amount != nil && s.amountOf(aggregate, old).Raw() != s.amountOf(aggregate, row).Raw()
		for _, key := range before {
			if slices.Contains(after, key) {
				s.renameInParent(aggregate, key, old, row)
			}
			if amountChanged || !slices.Contains(after, key) {
				s.adjustParent(aggregate, key, old, -1)
			}
		}
		for _, key := range after {
			if amountChanged || !slices.Contains(before, key) {
				s.adjustParent(aggregate, key, row, +1)
			}
		}
	}
}

// renameInParent keeps a list of children's titles, or of any such member, in step with one child.
func (s *State) renameInParent(aggregate *ChildAggregate, key string, old, row *Row) {
	field, ok := aggregate.Element.(Field)
	if !ok || jsonview.Equal(old.At(field.Path), row.At(field.Path)) {
		return
	}
	parent := s.Row(aggregate.Relation.Parent, key)
	elements := Elements(parent.At(aggregate.Path))
	if at := slices.IndexFunc(elements, func(v Value) bool { return v.Text() == old.At(field.Path).Text() }); at >= 0 {
		elements[at] = row.At(field.Path)
		draft := parent.Draft()
		draft.Set(aggregate.Path[0], ArrayOf(elements))
		s.put(parent.Table, key, s.inMainView(draft))
	}
}

func (s *State) amountOf(aggregate *ChildAggregate, child *Row) Value {
	return aggregate.Amount.Eval(&Env{State: s, Row: child})
}

// parentsCounting returns the keys of the parents that count or list a child, which may be nil.
func (s *State) parentsCounting(aggregate *ChildAggregate, child *Row) []string {
	if child == nil || !Match(child, aggregate.Terms) {
		return nil
	}
	r := aggregate.Relation
	if r.From == nil {
		return []string{aggregate.Fixed}
	}
	var keys []string
	for _, text := range child.Texts(r.From) {
		if parent := s.Find(r.Parent, r.To, text); parent != nil {
			keys = append(keys, parent.Key)
		}
	}
	return keys
}

// adjustParent adds a child to one parent's count or list (+1), or takes it out (-1).
func (s *State) adjustParent(aggregate *ChildAggregate, key string, child *Row, by int64) {
	parent, path := s.Row(aggregate.Relation.Parent, key), aggregate.Path
	held := parent.At(path)
	if !held.Exists() {
		return // The parent is gone, or its value was never seen.
	}
	var adjusted Value
	switch {
	case aggregate.Amount != nil:
		change := Adjusted{Of: Const{held}, By: Const{s.amountOf(aggregate, child)}, Subtracts: aggregate.Subtracts != (by < 0)}
		adjusted = Or{change, Const{held}}.Eval(nil)
	case aggregate.Element == nil:
		adjusted = Cast(Int(max(integer(held)+by, 0)), held.Kind())
	default:
		adjusted = s.adjustedList(aggregate, held, child, by > 0)
	}
	draft := parent.Draft()
	draft.Set(path[0], path[1:].Replace(parent.Get(path[0]), adjusted))
	s.derive(parent, draft, path[:1], nil)
	s.put(parent.Table, key, s.inMainView(draft))
}

// adjustedList returns a list of children with one at its end, or without it. Numbers that were sorted stay so.
func (s *State) adjustedList(aggregate *ChildAggregate, list Value, child *Row, add bool) Value {
	own := aggregate.Element.Eval(&Env{State: s, Row: child})
	elements := Elements(list)
	at := slices.IndexFunc(elements, func(element Value) bool {
		return element.IsScalar() && element.Text() == own.Text() || element.Get(child.Table.Key).Text() == child.Key
	})
	mayRepeat := own.IsScalar() && own.Text() != child.Key // Two children may have one title.
	if at >= 0 && (!add || !mayRepeat) {
		elements = slices.Delete(elements, at, at+1)
	}
	if add {
		elements = append(elements, own)
	}
	adjusted := ArrayOf(elements)
	if adjusted.First().Kind() != jsonview.Number {
		return adjusted
	}
	if first := list.First(); !first.Exists() || (first.IsScalar() && isSorted(list)) {
		return Sorted.Call(adjusted)
	}
	return adjusted
}
