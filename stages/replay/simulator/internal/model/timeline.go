package model

import "sort"

// A Timeline is the changes that one capture made to one table, in order. The states of all its moments read it in
// place, so each costs the same however late it is. It is for one goroutine at a time, as they are.
type Timeline struct {
	// log holds the key of each change, and rows the version that it left.
	log  []string
	rows []*Row
	// keys holds each key once, in the order of its first change, and positions says where in the log it is.
	keys      []string
	positions map[string][]int
	indexes   changeIndexes
}

// Add notes a row's next version, which is nil if it is deleted.
func (l *Timeline) Add(key string, row *Row) {
	if l.positions == nil {
		l.positions = map[string][]int{}
	}
	earlier := l.positions[key]
	if earlier == nil {
		l.keys = append(l.keys, key)
	}
	l.positions[key] = append(earlier, len(l.log))
	l.log, l.rows = append(l.log, key), append(l.rows, row)
}

// Moment returns a state in which each table has had the first so many changes of a timeline.
func Moment(m *Model, past func(*Table) (timeline *Timeline, changes int)) *State {
	return &State{model: m, epoch: offScript, past: func(t *Table) *overlay {
		l, n := past(t)
		if n == 0 {
			return nil
		}
		changed := sort.Search(len(l.keys), func(i int) bool { return l.positions[l.keys[i]][0] >= n })
		return &overlay{timeline: l, log: l.log[:n:n], keys: l.keys[:changed:changed]}
	}}
}

// row returns a row's version after so many changes, and whether one of those was to it.
func (l *Timeline) row(key string, changes int) (row *Row, changed bool) {
	positions := l.positions[key]
	before := sort.SearchInts(positions, changes)
	if before == 0 {
		return nil, false
	}
	return l.rows[positions[before-1]], true
}

// leaveTimeline gives an overlay rows of its own, so that it can be changed.
func (o *overlay) leaveTimeline() {
	o.rows = make(map[string]*Row, len(o.keys))
	for _, key := range o.keys {
		o.rows[key] = o.changedRow(key)
	}
	o.timeline = nil
}
