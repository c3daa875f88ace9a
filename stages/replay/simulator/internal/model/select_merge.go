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
	added []*addedRow
	// versions holds the version of each changed row that the list knows.
	versions map[string]*Row
	// logRead is how much of the overlay's log is merged.
	logRead int
}

// An addedRow is a changed row that matches, and the position in the initial list that it comes before.
type addedRow struct {
	keyedRow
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
	if !known {
		previous = selection.Table.initial(key)
	}
	order := selection.Order
	var left addedRow // where the previous version stood
	if previous != nil && Match(previous, selection.Terms) {
		left = m.drop(keyed(previous, order), known, order)
	}
	if row == nil || !Match(row, selection.Terms) {
		return
	}
	added := &addedRow{keyed(row, order), left.before}
	if left.row == nil || left.compare(added.keyedRow, order) != 0 { // Most changes leave a row in its place.
		added.before = m.placeInInitial(added.keyedRow, order)
	}
	m.added = slices.Insert(m.added, m.placeInAdded(added.keyedRow, order), added)
}

// drop takes a version out of the added rows or the initial ones. It returns its place, or zero if it had none.
func (m *mergedList) drop(version keyedRow, wasAdded bool, order []SortKey) (left addedRow) {
	if wasAdded {
		if at := m.placeInAdded(version, order); at < len(m.added) && m.added[at].row == version.row {
			left = *m.added[at]
			m.added = slices.Delete(m.added, at, at+1)
		}
		return left
	}
	at := m.placeInInitial(version, order)
	if at < len(m.initial) && m.initial[at] == version.row {
		m.removed = slices.Insert(m.removed, sort.SearchInts(m.removed, at), at)
	}
	return addedRow{version, at}
}

func (m *mergedList) placeInInitial(row keyedRow, order []SortKey) int {
	return sort.Search(len(m.initial), func(i int) bool { return keyed(m.initial[i], order).compare(row, order) >= 0 })
}

func (m *mergedList) placeInAdded(row keyedRow, order []SortKey) int {
	return sort.Search(len(m.added), func(i int) bool { return m.added[i].compare(row, order) >= 0 })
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
