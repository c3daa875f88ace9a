package model

import (
	"maps"
	"slices"
)

// A State is one session's changes to a model's initial rows.
type State struct {
	model  *Model
	tables map[*Table]*overlay
	// past makes a table's overlay on first use, in a state that stands for a moment of a capture.
	past func(*Table) (changes []Change, cleared bool)
	// epoch counts the script's events that the session has repeated. It is offScript once it did anything else.
	epoch int
	// ticks counts writes, draws fresh values, and puts changes to rows.
	ticks, draws, puts int
	bytes              int
	// issued holds the last number that each sequence gave, and cursors the offset that each page token stands for.
	issued  map[string]int64
	cursors map[string]int
	// ids counts the changed rows that hold each id.
	ids map[string]int
}

const offScript = -1

// An overlay is a state's changes to one table.
type overlay struct {
	// cleared hides all the initial rows.
	cleared bool
	// rows holds each changed row, or nil if it is deleted. log holds their keys, in order of change.
	rows map[string]*Row
	log  []string
	// added counts the rows that were ever added.
	added   int
	indexes map[string]*changeIndex
	merges  map[string]*merge
}

// A changeIndex finds the changed rows that have, or once had, a text at some path.
type changeIndex struct {
	keys map[string][]string
	seen map[[2]string]bool
	// read is how much of the log is indexed.
	read int
}

// NewState returns the initial state.
func NewState(m *Model) *State { return &State{model: m} }

// PastState returns a state for reading, in which each table has the changes that past gives for it.
func PastState(m *Model, past func(*Table) (changes []Change, cleared bool)) *State {
	return &State{model: m, past: past, epoch: offScript}
}

// Size estimates the bytes that the changes take.
func (s *State) Size() int { return s.bytes }

// changes returns a table's overlay, or nil if it is as it was at the start.
func (s *State) changes(t *Table) *overlay {
	o, known := s.tables[t]
	if known || s.past == nil {
		return o
	}
	if s.tables == nil {
		s.tables = map[*Table]*overlay{}
	}
	if changes, cleared := s.past(t); cleared || len(changes) > 0 {
		o = &overlay{cleared: cleared, rows: make(map[string]*Row, len(changes))}
		for _, change := range changes {
			o.rows[change.Key], o.log = change.Row, append(o.log, change.Key)
		}
	}
	s.tables[t] = o
	return o
}

func (s *State) edit(t *Table) *overlay {
	o := s.changes(t)
	if o == nil {
		if s.tables == nil {
			s.tables = map[*Table]*overlay{}
		}
		o = &overlay{rows: map[string]*Row{}}
		s.tables[t] = o
	}
	return o
}

// Row returns the row of a key, or nil.
func (s *State) Row(t *Table, key string) *Row {
	if o := s.changes(t); o != nil {
		if row, changed := o.rows[key]; changed || o.cleared {
			return row
		}
	}
	return t.initial(key)
}

// put stores a row's new version, or deletes it if that is nil. It has no other effect.
func (s *State) put(t *Table, key string, row *Row) {
	const logEntry = 64
	o := s.edit(t)
	s.countIDs(o.rows[key], -1)
	s.countIDs(row, 1)
	s.bytes += row.size() - o.rows[key].size() + logEntry
	o.rows[key], o.log = row, append(o.log, key)
	s.puts++
}

func (s *State) countIDs(row *Row, by int) {
	if row == nil {
		return
	}
	if s.ids == nil {
		s.ids = map[string]int{}
	}
	for _, path := range row.Table.IDs {
		s.ids[row.At(path).Text()] += by
	}
}

// nextSeq returns a Seq that is after those of all the table's rows.
func (s *State) nextSeq(t *Table) int {
	const afterRecorded = 1 << 30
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
	for _, t := range s.model.holders(id) {
		for _, path := range t.IDs {
			if len(path) == 1 && path[0] == t.Key {
				if s.Row(t, id) != nil {
					return true
				}
			} else if slices.ContainsFunc(t.index(path)[id], func(row *Row) bool { return s.Row(t, row.Key) == row }) {
				return true
			}
		}
	}
	return false
}

// changed returns the keys of the changed rows that an equality term matches, or matched in an earlier version.
func (o *overlay) changed(t *Table, term *Term) []string {
	path := term.Paths[0]
	index := o.indexAt(t, path)
	if len(term.Values) == 1 {
		return index.keys[term.Values[0]]
	}
	var keys []string
	for _, value := range term.Values {
		keys = append(keys, index.keys[value]...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (o *overlay) indexAt(t *Table, path Path) *changeIndex {
	index := o.indexes[path.id()]
	if index == nil {
		if o.indexes == nil {
			o.indexes = map[string]*changeIndex{}
		}
		index = &changeIndex{keys: map[string][]string{}, seen: map[[2]string]bool{}}
		o.indexes[path.id()] = index
	}
	for _, key := range o.log[index.read:] {
		for _, row := range [...]*Row{t.initial(key), o.rows[key]} {
			eachText(row, path, func(text string) {
				if pair := [2]string{text, key}; !index.seen[pair] {
					index.seen[pair], index.keys[text] = true, append(index.keys[text], key)
				}
			})
		}
	}
	index.read = len(o.log)
	return index
}

// Rows returns all of a table's rows, in order of Seq.
func (s *State) Rows(t *Table) []*Row {
	rows, _ := s.Select(&Selection{Table: t, Limit: NoLimit})
	return rows
}

// distinct returns, sorted, the texts that some row has at a path.
func (s *State) distinct(t *Table, path Path) []string {
	texts := slices.Collect(maps.Keys(t.index(path)))
	o := s.changes(t)
	if o != nil {
		texts = slices.AppendSeq(texts, maps.Keys(o.indexAt(t, path).keys))
	}
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool {
		return text == "null" || o != nil && s.Count(t, []Term{Equals(path, text)}) == 0
	})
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
