package model

import (
	"maps"
	"slices"
)

// A State is one session's changes to a model's initial rows. It is for one goroutine at a time, even to read.
type State struct {
	model *Model
	// overlays holds the changes to each table. A table that is as it was at the start has none.
	overlays map[*Table]*overlay
	// past gives a table's changes on first use, in a state that stands for a moment of a capture.
	past func(*Table) *overlay
	// epoch is the recorded state that this one equals. It is offScript once the session made a write of its own.
	epoch int

	// writes counts the calls that wrote, draws the random values made, and puts the changes to rows.
	writes, draws, puts int
	// bytes estimates the memory that the changes take.
	bytes int
	// sequences holds the last number that each [Next] gave.
	sequences map[string]int64
	// cursors holds the offset that each page token stands for.
	cursors map[string]int
	// ids counts the changed rows that hold each id.
	ids map[string]int

	// inquiry is that of the call in flight, if it is being graded.
	inquiry *inquiry
	// spareTraits is the room that the last inquiry's traits took, for the next to use.
	spareTraits []trait
	taints      taints
	// polls counts how often each read that has Repeats was made.
	polls map[*Recording]int
	login login
	// journal is open while the call in flight may be undone. Every change to a map above must be noted in it.
	journal journal
}

// offScript is the epoch of a state that no capture was in.
const offScript = -1

// NewState returns the initial state.
func NewState(m *Model) *State { return &State{model: m} }

// PastState returns a state for reading, in which each table has the changes that past gives for it.
func PastState(m *Model, past func(*Table) (changes []Change, cleared bool)) *State {
	return &State{model: m, epoch: offScript, past: func(t *Table) *overlay { return overlayOf(past(t)) }}
}

// Replace returns a state that holds these rows and no others.
func Replace(m *Model, rows []*Row) *State {
	s := &State{model: m, epoch: offScript}
	for _, t := range m.Tables {
		s.edit(t).cleared = true
	}
	for _, row := range rows {
		row.Seq = s.nextSeq(row.Table)
		s.put(row.Table, row.Key, row)
	}
	return s
}

// Size estimates the bytes that the changes take.
func (s *State) Size() int { return s.bytes }

// markChanged moves Size for a change that takes no room, so that no answer is cached across it.
func (s *State) markChanged() { s.bytes++ }

// changes returns a table's overlay, or nil if it is as it was at the start.
func (s *State) changes(t *Table) *overlay {
	o, known := s.overlays[t]
	if known || s.past == nil {
		return o
	}
	o = s.past(t)
	setEntry(&s.journal, &s.overlays, t, o)
	return o
}

// edit returns a table's overlay, which it makes if need be.
func (s *State) edit(t *Table) *overlay {
	o := s.changes(t)
	if o == nil {
		o = &overlay{rows: map[string]*Row{}}
		setEntry(&s.journal, &s.overlays, t, o)
	}
	if s.journal.open {
		s.journal.noteOverlay(o)
	}
	if o.timeline != nil {
		o.leaveTimeline()
	}
	return o
}

// Row returns the row of a key, or nil.
func (s *State) Row(t *Table, key string) *Row {
	s.readsRow(t, key)
	o := s.changes(t)
	if row, changed := o.row(key); changed || o.isCleared() {
		return row
	}
	return t.initial(key)
}

// Rows returns all of a table's rows, in order of Seq.
func (s *State) Rows(t *Table) []*Row { return s.Where(t, nil) }

// put stores a row's new version, or deletes it if that is nil. It has no other effect: see commit and remove.
func (s *State) put(t *Table, key string, row *Row) {
	const logEntryBytes = 64
	o := s.edit(t)
	previous := o.rows[key]
	s.countIDs(previous, -1)
	s.countIDs(row, 1)
	s.bytes += row.size() - previous.size() + logEntryBytes
	s.puts++
	s.writesRow(t, key)
	if j := &s.journal; j.open {
		noteEntry(j, o.rows, key)
		j.written = append(j.written, rowID{t, key})
	}
	o.set(key, row)
}

func (s *State) countIDs(row *Row, by int) {
	if row == nil {
		return
	}
	if s.ids == nil {
		s.ids = map[string]int{}
	}
	for _, path := range row.Table.IDs {
		id := row.At(path).Text()
		if s.journal.open {
			noteEntry(&s.journal, s.ids, id)
		}
		s.ids[id] += by
	}
}

// nextSeq returns a Seq that is after those of all the table's rows.
func (s *State) nextSeq(t *Table) int {
	const afterRecorded = 1 << 30 // No capture has so many rows.
	o := s.edit(t)
	o.added++
	return afterRecorded + o.added
}

// Holds reports whether id now identifies some row.
func (s *State) Holds(id string) bool {
	if id == "" {
		return false
	}
	if s.ids[id] > 0 {
		return true
	}
	for _, t := range s.model.tablesWithID(id) {
		for _, path := range t.IDs {
			if s.holdsAt(t, path, id) {
				return true
			}
		}
	}
	return false
}

// holdsAt reports whether id is a row's key, or is at another path of a row that has not changed.
func (s *State) holdsAt(t *Table, path Path, id string) bool {
	if path.isColumn(t.Key) {
		return s.Row(t, id) != nil
	}
	return slices.ContainsFunc(t.index(path)[id], func(row *Row) bool { return s.Row(t, row.Key) == row })
}

// distinct returns, sorted, the texts but null that some row has at a path.
func (s *State) distinct(t *Table, path Path) []string {
	texts := slices.Collect(maps.Keys(t.index(path)))
	o := s.changes(t)
	if o != nil {
		texts = slices.AppendSeq(texts, maps.Keys(o.indexAt(t, path).keys))
	}
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool {
		if text == "null" {
			return true
		}
		// The indexes keep the texts of rows that have since changed.
		return o != nil && s.Count(t, []Term{Equals(path, text)}) == 0
	})
}

// largest returns the largest integer that an initial or a changed row has at a path, or zero. An equality term, if
// there is one, limits the rows. The name of the sequence must tell the path and the term.
func (s *State) largest(sequence string, t *Table, path Path, among *Term) int64 {
	largest := t.largest(sequence, path, among)
	o := s.changes(t)
	if o == nil {
		return largest
	}
	keys := o.keys
	if among != nil {
		keys = o.candidates(t, among)
	}
	for _, key := range keys {
		row := o.changedRow(key)
		if row != nil && (among == nil || among.matches(row)) {
			largest = max(largest, integer(row.At(path)))
		}
	}
	return largest
}

// Advance moves a state that [PastState] made past one more change.
func (s *State) Advance(t *Table, change Change) { s.edit(t).set(change.Key, change.Row) }
