// Package model holds what a capture shows of an application, and the one interpreter that answers calls from it.
//
// A [Table] holds rows. An [Expr] computes a JSON value from a request, a row or a page. A [Selection] picks rows.
// A [Handler] answers one route: it finds the rows that the path names, tries its guards, applies its effects and
// renders a [Reply]. All of these are immutable once learned. A [State] holds one session's changes on top of them.
package model

import (
	"sync"
	"time"

	"github.com/fidelity/fidelity/evidence"
)

// A Model is a learned application.
type Model struct {
	// Router finds a call's route, whose index is that of its handler.
	Router   *evidence.Router
	Handlers []*Handler
	Tables   []*Table
	Rules    []*Rule
	// Script holds, for each recorded state, the calls that were made in it and may have changed something.
	// State 0 is the initial one.
	Script [][]*Event
	// Calls holds all the first capture's answered calls, in order.
	Calls []*Event
	// Origin is the one that the capture's URLs are written with.
	Origin string
	// Start is the clock's first reading.
	Start time.Time
	// Issued names the fields whose random values the application makes up.
	Issued     map[string]bool
	ReplayOnly bool

	heldOnce sync.Once
	held     map[string][]*Table
}

// An Event is one recorded call, with what it was seen to change.
type Event struct {
	Handler   *Handler
	Recording *Recording
	Changes   []Change
	// Next is the recorded state that a call of the Script led to.
	Next int
}

// A Change gives a row's new version, or nil if it is gone.
type Change struct {
	Table *Table
	Key   string
	Row   *Row
	// Born says that the row was not there before, and Columns which of its values were seen to change.
	Born    bool
	Columns []string
}

// holders returns the tables that may hold an id in their initial rows. With few tables, asking each is cheaper than
// an index of every id.
func (m *Model) holders(id string) []*Table {
	const few = 16
	if len(m.Tables) <= few {
		return m.Tables
	}
	m.heldOnce.Do(func() {
		m.held = map[string][]*Table{}
		for _, t := range m.Tables {
			for _, path := range t.IDs {
				for _, row := range t.Rows {
					id := row.At(path).Text()
					if known := m.held[id]; len(known) == 0 || known[len(known)-1] != t {
						m.held[id] = append(known, t)
					}
				}
			}
		}
	})
	return m.held[id]
}
