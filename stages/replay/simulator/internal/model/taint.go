package model

import (
	"maps"
	"slices"
)

// This file keeps a doubtful write's doubt with its rows, so that the answers which read them share it.

type rowID struct {
	table *Table
	key   string
}

// taints holds the doubts that a session's writes have left. The zero value has none.
type taints struct {
	// rows holds the doubt of single rows, and every that of all a table's rows.
	rows  map[rowID]Doubt
	every map[*Table]Doubt
	// some holds the weakest doubt of any of a table's rows, or of one that it may lack. The key nil is for all tables.
	some map[*Table]Doubt
	// strayed says that some write may have left the recorded states without the session knowing.
	strayed bool
	// journal is apart from the state's, since a handler that states its grade keeps its rows and not its taints.
	journal journal
}

func (t taints) clone() taints {
	return taints{rows: maps.Clone(t.rows), every: maps.Clone(t.every), some: maps.Clone(t.some), strayed: t.strayed}
}

func weaken[K comparable](j *journal, doubts *map[K]Doubt, key K, d Doubt) {
	setEntry(j, doubts, key, (*doubts)[key].weaker(d))
}

func (t *taints) addSome(table *Table, d Doubt) {
	weaken(&t.journal, &t.some, table, d)
	weaken(&t.journal, &t.some, nil, d)
}

func (t *taints) addRow(id rowID, d Doubt) {
	weaken(&t.journal, &t.rows, id, d)
	t.addSome(id.table, d)
}

func (t *taints) addEvery(table *Table, d Doubt) {
	weaken(&t.journal, &t.every, table, d)
	t.addSome(table, d)
}

// ofTable returns the doubt of an answer that may rest on any of a table's rows or, if that is nil, on any row at all.
func (t *taints) ofTable(table *Table) Doubt { return t.some[table].weaker(t.every[nil]) }

// readsRow notes that the answer rests on one row, and readsTable that it rests on which rows a table has.
func (s *State) readsRow(t *Table, key string) {
	if s.inquiry != nil && s.taints.some != nil {
		s.inquiry.doubt(s.taints.rows[rowID{t, key}].weaker(s.taints.every[t]).weaker(s.taints.every[nil]))
	}
}

func (s *State) readsTable(t *Table) {
	if s.inquiry != nil && s.taints.some != nil {
		s.inquiry.doubt(s.taints.ofTable(t))
	}
}

// writesRow notes that the call changes a row, or would have but for an error.
func (s *State) writesRow(t *Table, key string) {
	if s.inquiry != nil {
		s.inquiry.written = append(s.inquiry.written, rowID{t, key})
	}
}

// taintAfter marks what a write leaves in doubt: all that it touched if it has doubts itself, and the fields that its
// route was seen to change with no rule.
func (s *State) taintAfter(h *Handler, result *Result, doubts []Doubt) {
	written := s.inquiry.written
	if !result.Recording.failed() {
		s.taintUnruled(h, written)
	}
	if result.View == updateView {
		s.taintUnreached(h, written)
	}
	var weakest Doubt
	for _, d := range doubts {
		weakest = weakest.weaker(d)
	}
	if weakest.Reason == "" {
		return
	}
	s.taints.strayed = true
	d := Doubt{weakest.Grade, "it rests on rows that an earlier " + h.track.Name + " left in doubt"}
	s.taints.addSome(h.Table, d)
	for _, id := range written {
		s.taints.addRow(id, d)
	}
	for _, table := range s.inquiry.named {
		s.taints.addSome(table, d)
	}
}

func (s *State) taintUnruled(h *Handler, written []rowID) {
	for _, u := range h.track.Unruled {
		d := Doubt{Assumed, "an earlier " + h.track.Name + " may have changed " + u.Field() + ", which no rule explains"}
		if !u.Own {
			s.taints.addEvery(u.Table, d)
			continue
		}
		for _, id := range written {
			if id.table == u.Table {
				s.taints.addRow(id, d)
			}
		}
	}
}

// taintUnreached marks the rows that an update changed in a table where its route was never seen to change any.
//
//	"total" is quantity * price in every order, but no recorded change of a price shows that old orders follow it
func (s *State) taintUnreached(h *Handler, written []rowID) {
	for _, id := range written {
		if id.table != h.Table && !slices.Contains(h.track.reaches, id.table) {
			s.taints.addRow(id, Doubt{Seen, "an earlier " + h.track.Name + " changed " + id.table.Name + ", as no recorded one was seen to"})
		}
	}
}

// Miss tells the state of a write that the application made and the session did not. The handler is nil for one that
// no route fits, which may have changed anything.
func (s *State) Miss(h *Handler, request *Request) {
	d := Doubt{Assumed, "an earlier write was not answered, and the application may have made it"}
	for _, table := range s.tablesOf(h, request) {
		s.stray()
		s.taints.addEvery(table, d)
	}
}

// stray notes that the application may no longer be in a recorded state.
func (s *State) stray() {
	s.markChanged()
	s.taints.strayed = true
}

// tablesOf returns the tables that a call may write. A nil among them stands for all.
func (s *State) tablesOf(h *Handler, request *Request) []*Table {
	if h == nil {
		return []*Table{nil}
	}
	if h.Carries == nil {
		if h.Reads {
			return nil
		}
		return []*Table{h.Table}
	}
	var tables []*Table
	operations, _ := h.Carries.Carrier.Split(request.Request) // A request that cannot be read changes nothing.
	for _, operation := range operations {
		if b := h.Carries.Bindings[IDOf(operation)]; b != nil && h.Carries.Resolver == nil {
			tables = append(tables, s.tablesOf(b.Handler, request)...)
		} else if operation.Intent.MayWrite() {
			tables = append(tables, nil)
		}
	}
	return tables
}
