package model

import "strconv"

// NoLimit is the Limit of a selection that takes every match.
const NoLimit = -1

// A Selection is the rows of a table that meet all of some terms, in an order, seen through a window.
type Selection struct {
	Table *Table
	Terms []Term
	// Order is followed by that of Seq, which breaks all ties.
	Order         []SortKey
	Offset, Limit int
}

// fewRows is the number of rows up to which trying each beats an index or a cache.
const fewRows = 32

// Select returns the rows in a selection's window, which the caller must not change, and the number of matches.
// Once the shared indexes are built, its cost follows the window rather than the table or the changes to it.
func (s *State) Select(selection *Selection) (rows []*Row, matches int) {
	s.readsTable(selection.Table)
	t, o := selection.Table, s.changes(selection.Table)
	c := fewestCandidates(t, o, selection.Terms)
	switch {
	case c.count() <= fewRows:
		rows = sortRows(c.matching(o, selection.Terms), selection.Order)
	case o == nil:
		rows = t.list(selection.signature(), selection, c.term)
	default:
		return o.merged(selection, c).window(selection)
	}
	return window(rows, selection), len(rows)
}

// Where returns all the rows that meet the terms, in order of Seq. The caller must not change them.
func (s *State) Where(t *Table, terms []Term) []*Row {
	rows, _ := s.Select(&Selection{Table: t, Terms: terms, Limit: NoLimit})
	return rows
}

// Count returns the number of rows that meet the terms.
func (s *State) Count(t *Table, terms []Term) int {
	_, n := s.Select(&Selection{Table: t, Terms: terms})
	return n
}

// Find returns the first row that has a text at a path and meets the terms, or nil.
func (s *State) Find(t *Table, path Path, text string, terms ...Term) *Row {
	if path.isColumn(t.Key) {
		row := s.Row(t, text)
		if len(terms) == 0 {
			return row
		}
		if row != nil && Match(row, terms) {
			return row
		}
		// A row under another parent may have the same value, and a key that was made to differ: see uniqueKey.
	}
	rows, _ := s.Select(&Selection{Table: t, Terms: append([]Term{Equals(path, text)}, terms...), Limit: 1})
	if len(rows) == 0 {
		return nil
	}
	return rows[0]
}

// candidates are the rows that may match a selection.
type candidates struct {
	// term is the equality term whose index gave them, or nil if they are all the rows.
	term *Term
	// initial holds initial rows, which may have changed since, and changed the keys of changed ones.
	initial []*Row
	changed []string
}

func (c candidates) count() int { return len(c.initial) + len(c.changed) }

// fewestCandidates looks for the equality term that leaves the fewest rows, until they are few. o may be nil.
func fewestCandidates(t *Table, o *overlay, terms []Term) candidates {
	var best candidates
	if !o.isCleared() {
		best.initial = t.Rows
	}
	if o != nil {
		best.changed = o.keys
	}
	for i := range terms {
		if best.count() <= fewRows {
			break
		}
		if !terms[i].isIndexable() {
			continue
		}
		c := candidates{term: &terms[i]}
		if !o.isCleared() {
			c.initial = t.bucket(c.term)
		}
		if o != nil {
			c.changed = o.candidates(t, c.term)
		}
		if c.count() < best.count() {
			best = c
		}
	}
	return best
}

// matching tries each candidate as it now is.
func (c candidates) matching(o *overlay, terms []Term) []*Row {
	rows := make([]*Row, 0, c.count())
	for _, row := range c.initial {
		if !o.hides(row.Key) && Match(row, terms) {
			rows = append(rows, row)
		}
	}
	for _, key := range c.changed {
		if row := o.changedRow(key); row != nil && Match(row, terms) {
			rows = append(rows, row)
		}
	}
	return rows
}

// bounds returns where the window starts and ends among so many matches.
func (s *Selection) bounds(matches int) (from, to int) {
	from = min(max(s.Offset, 0), matches)
	if s.Limit < 0 || s.Limit >= matches-from {
		return from, matches
	}
	return from, from + s.Limit
}

func window(rows []*Row, selection *Selection) []*Row {
	from, to := selection.bounds(len(rows))
	return rows[from:to]
}

// The marks that part the pieces of a signature.
const (
	endOfPath    = 1
	startOfValue = 2
)

// signature returns a cache key that selections share when they have the same terms and order.
func (s *Selection) signature() string {
	const usualLength = 96
	text := appendTerms(make([]byte, 0, usualLength), s.Terms)
	for _, key := range s.Order {
		text = append(text, key.Path.id()...)
		text = append(text, endOfPath, flag(key.Descending), flag(key.Cased), flag(key.NullsLow), flag(key.Added))
	}
	return string(text)
}

func appendTerms(text []byte, terms []Term) []byte {
	for i := range terms {
		t := &terms[i]
		text = append(text, '(', byte(t.Op), flag(t.Not))
		for _, path := range t.Paths {
			text = append(text, path.id()...)
			text = append(text, endOfPath)
		}
		for _, value := range t.Values {
			// A client may send any bytes, so only its length can say where a value ends.
			text = append(text, startOfValue)
			text = strconv.AppendInt(text, int64(len(value)), 10)
			text = append(text, ':')
			text = append(text, value...)
		}
		text = appendTerms(text, t.Terms)
		text = append(text, ')')
	}
	return text
}

func flag(set bool) byte {
	if set {
		return '1'
	}
	return '0'
}
