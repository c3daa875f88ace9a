package model

import (
	"slices"
	"sort"
)

// NoLimit is the Limit of a selection that takes every match.
const NoLimit = -1

// A Selection is the rows of a table that meet all of some terms, in an order, seen through a window.
type Selection struct {
	Table *Table
	Terms []Term
	// Order ends in the order of Seq.
	Order         []SortKey
	Offset, Limit int
}

// fewRows is the number of rows up to which trying each beats an index or a cache.
const fewRows = 32

// Select returns the rows in a selection's window, which the caller must not change, and the number of matches.
// Once the shared indexes are built, its cost follows the window rather than the table or the changes to it.
func (s *State) Select(selection *Selection) (rows []*Row, matches int) {
	t, o := selection.Table, s.changes(selection.Table)
	narrow, initial, changed := narrowest(t, o, selection.Terms)
	if len(initial)+len(changed) <= fewRows {
		rows = sortRows(fewMatches(o, initial, changed, selection.Terms), selection.Order)
		return window(rows, selection), len(rows)
	}
	signature := selection.signature()
	if o == nil {
		rows = t.list(signature, selection, narrow)
		return window(rows, selection), len(rows)
	}
	m := o.merges[signature]
	if m == nil {
		m = o.newMerge(signature, selection, narrow)
	} else {
		changed = o.log[m.read:]
	}
	m.read = len(o.log)
	for _, key := range changed {
		m.update(t.initial(key), key, o.rows[key], selection)
	}
	return m.window(selection)
}

// Count returns the number of rows that meet the terms.
func (s *State) Count(t *Table, terms []Term) int {
	_, n := s.Select(&Selection{Table: t, Terms: terms})
	return n
}

// Find returns the first row that has a text at a path and meets the terms, or nil.
func (s *State) Find(t *Table, path Path, text string, terms ...Term) *Row {
	if len(path) == 1 && path[0] == t.Key {
		if row := s.Row(t, text); row != nil && Match(row, terms) {
			return row
		} else if len(terms) == 0 {
			return nil
		}
	}
	rows, _ := s.Select(&Selection{Table: t, Terms: append([]Term{Equals(path, text)}, terms...), Limit: 1})
	if len(rows) == 0 {
		return nil
	}
	return rows[0]
}

// narrowest returns the equality term that leaves the fewest rows, if any, with the initial rows and the keys of the
// changed ones that may match.
func narrowest(t *Table, o *overlay, terms []Term) (narrow *Term, initial []*Row, changed []string) {
	if o == nil || !o.cleared {
		initial = t.Rows
	}
	if o != nil {
		changed = o.log
	}
	for i := range terms {
		term := &terms[i]
		if len(initial)+len(changed) <= fewRows {
			break
		}
		if term.Op != Eq || term.Not || len(term.Paths) != 1 {
			continue
		}
		var rows []*Row
		var keys []string
		if o == nil || !o.cleared {
			rows = t.bucket(term)
		}
		if o != nil {
			keys = o.changed(t, term)
		}
		if len(rows)+len(keys) < len(initial)+len(changed) {
			narrow, initial, changed = term, rows, keys
		}
	}
	return narrow, initial, changed
}

func fewMatches(o *overlay, initial []*Row, changed []string, terms []Term) []*Row {
	rows := make([]*Row, 0, len(initial)+len(changed))
	for _, row := range initial {
		if o != nil {
			if _, isChanged := o.rows[row.Key]; isChanged {
				continue
			}
		}
		if Match(row, terms) {
			rows = append(rows, row)
		}
	}
	for i, key := range changed {
		if row := o.rows[key]; row != nil && !slices.Contains(changed[:i], key) && Match(row, terms) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (s *Selection) bounds(matches int) (from, to int) {
	from, to = min(max(s.Offset, 0), matches), matches
	if s.Limit >= 0 && s.Limit < to-from {
		to = from + s.Limit
	}
	return from, to
}

func window(rows []*Row, selection *Selection) []*Row {
	from, to := selection.bounds(len(rows))
	return rows[from:to]
}

func (s *Selection) signature() string {
	text := appendTerms(make([]byte, 0, 96), s.Terms)
	for _, key := range s.Order {
		text = append(text, key.Path.id()...)
		text = append(text, 1, flag(key.Descending), flag(key.Cased), flag(key.NullsLow), flag(key.Added))
	}
	return string(text)
}

func flag(set bool) byte {
	if set {
		return '1'
	}
	return '0'
}

// A merge is one selection's shared list of initial matches, with one state's changes to it.
type merge struct {
	initial []*Row
	// removed holds, in order, the positions in initial of the rows that have changed.
	removed []int
	added   []placed
	// versions holds the version of each changed row that the merge knows.
	versions map[string]*Row
	// read is how much of the log is merged.
	read int
}

// A placed is a changed row that matches, and the position in the initial list that it comes before.
type placed struct {
	row    *Row
	before int
}

func (o *overlay) newMerge(signature string, selection *Selection, narrow *Term) *merge {
	const maxMerges = 512
	if o.merges == nil || len(o.merges) >= maxMerges {
		o.merges = map[string]*merge{}
	}
	m := &merge{versions: map[string]*Row{}}
	if !o.cleared {
		m.initial = selection.Table.list(signature, selection, narrow)
	}
	o.merges[signature] = m
	return m
}

// update takes in a row's present version, which is nil if it is deleted.
func (m *merge) update(initial *Row, key string, row *Row, selection *Selection) {
	position := func(row *Row) int {
		return search(len(m.initial), func(i int) *Row { return m.initial[i] }, row, selection.Order)
	}
	among := func(row *Row) int {
		return search(len(m.added), func(i int) *Row { return m.added[i].row }, row, selection.Order)
	}
	previous, known := m.versions[key]
	if known && previous == row {
		return
	}
	m.versions[key] = row
	if !known && initial != nil && Match(initial, selection.Terms) {
		if at := position(initial); at < len(m.initial) && m.initial[at] == initial {
			m.removed = slices.Insert(m.removed, sort.SearchInts(m.removed, at), at)
		}
	}
	if previous != nil && Match(previous, selection.Terms) {
		if at := among(previous); at < len(m.added) && m.added[at].row == previous {
			m.added = slices.Delete(m.added, at, at+1)
		}
	}
	if row != nil && Match(row, selection.Terms) {
		m.added = slices.Insert(m.added, among(row), placed{row, position(row)})
	}
}

func (m *merge) window(selection *Selection) (rows []*Row, matches int) {
	matches = len(m.initial) - len(m.removed) + len(m.added)
	from, to := selection.bounds(matches)
	rank := func(i int) int { return i + m.added[i].before - sort.SearchInts(m.removed, m.added[i].before) }
	next := sort.Search(len(m.added), func(i int) bool { return rank(i) >= from })
	rows = make([]*Row, 0, to-from)
	for at := from; at < to; at++ {
		if next < len(m.added) && rank(next) == at {
			rows, next = append(rows, m.added[next].row), next+1
			continue
		}
		kept := at - next
		skipped := sort.Search(len(m.removed), func(i int) bool { return m.removed[i]-i > kept })
		rows = append(rows, m.initial[kept+skipped])
	}
	return rows, matches
}
