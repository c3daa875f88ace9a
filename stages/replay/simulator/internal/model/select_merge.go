package model

import (
	"slices"
	"sort"
)

// A mergedList is one selection's shared list of initial matches, with one state's changes to it. It gives any window
// without copying the list.
//
//	initial [a b c d], removed [1] and added [{x, before 3}] stand for [a c x d]
type mergedList struct {
	initial []*Row
	// removed holds, in order, the positions in initial of the rows that have changed.
	removed []int
	// added holds, in order, the changed rows that match.
	added []addedRow
	// versions holds the version of each changed row that the list knows.
	versions map[string]*Row
	// logRead is how much of the overlay's log is merged.
	logRead int
}

// An addedRow is a changed row that matches, and the position in the initial list that it comes before.
type addedRow struct {
	row    *Row
	before int
}

// maxMergedLists bounds the memory that one session's queries take. Past it, the lists are made anew.
const maxMergedLists = 512

// merged returns a selection's list, brought up to date.
func (o *overlay) merged(selection *Selection, c candidates) *mergedList {
	signature := selection.signature()
	m, changed := o.merges[signature], c.changed
	if m == nil {
		m = o.newMergedList(signature, selection, c.term)
	} else {
		changed = o.log[m.logRead:]
	}
	for _, key := range changed {
		m.update(selection, key, o.changedRow(key))
	}
	m.logRead = len(o.log)
	return m
}

func (o *overlay) newMergedList(signature string, selection *Selection, indexed *Term) *mergedList {
	if o.merges == nil || len(o.merges) >= maxMergedLists {
		o.merges = map[string]*mergedList{}
	}
	m := &mergedList{versions: map[string]*Row{}}
	if !o.cleared {
		m.initial = selection.Table.list(signature, selection, indexed)
	}
	o.merges[signature] = m
	return m
}

// update takes in a row's present version, which is nil if it is deleted.
func (m *mergedList) update(selection *Selection, key string, row *Row) {
	previous, known := m.versions[key]
	if known && previous == row {
		return
	}
	m.versions[key] = row
	if known {
		m.dropAdded(selection, previous)
	} else {
		m.dropInitial(selection, selection.Table.initial(key))
	}
	if row != nil && Match(row, selection.Terms) {
		added := addedRow{row, m.placeInInitial(row, selection.Order)}
		m.added = slices.Insert(m.added, m.placeInAdded(row, selection.Order), added)
	}
}

func (m *mergedList) dropInitial(selection *Selection, row *Row) {
	if row == nil || !Match(row, selection.Terms) {
		return
	}
	if at := m.placeInInitial(row, selection.Order); at < len(m.initial) && m.initial[at] == row {
		m.removed = slices.Insert(m.removed, sort.SearchInts(m.removed, at), at)
	}
}

func (m *mergedList) dropAdded(selection *Selection, row *Row) {
	if row == nil || !Match(row, selection.Terms) {
		return
	}
	if at := m.placeInAdded(row, selection.Order); at < len(m.added) && m.added[at].row == row {
		m.added = slices.Delete(m.added, at, at+1)
	}
}

func (m *mergedList) placeInInitial(row *Row, order []SortKey) int {
	return rowsBefore(len(m.initial), func(i int) *Row { return m.initial[i] }, row, order)
}

func (m *mergedList) placeInAdded(row *Row, order []SortKey) int {
	return rowsBefore(len(m.added), func(i int) *Row { return m.added[i].row }, row, order)
}

// window returns the rows in a selection's window, and the number of matches.
func (m *mergedList) window(selection *Selection) (rows []*Row, matches int) {
	matches = len(m.initial) - len(m.removed) + len(m.added)
	from, to := selection.bounds(matches)
	nextAdded := sort.Search(len(m.added), func(i int) bool { return m.positionOfAdded(i) >= from })
	rows = make([]*Row, 0, to-from)
	for at := from; at < to; at++ {
		if nextAdded < len(m.added) && m.positionOfAdded(nextAdded) == at {
			rows = append(rows, m.added[nextAdded].row)
			nextAdded++
		} else {
			rows = append(rows, m.kept(at-nextAdded))
		}
	}
	return rows, matches
}

// positionOfAdded returns where added[i] stands in the whole list: after i added rows, and the kept rows before it.
func (m *mergedList) positionOfAdded(i int) int {
	before := m.added[i].before
	return i + before - sort.SearchInts(m.removed, before)
}

// kept returns the nth of the initial rows that were not removed.
func (m *mergedList) kept(n int) *Row {
	// removed[i]-i rows are kept before the ith that was removed.
	skipped := sort.Search(len(m.removed), func(i int) bool { return m.removed[i]-i > n })
	return m.initial[n+skipped]
}
