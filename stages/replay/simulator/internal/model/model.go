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
	// Restated holds the routes that operations are restated as. They are no tools.
	Restated Routes
	Tables   []*Table
	// Rules holds the decisions about behaviour, and Structure those about how the capture is read.
	Rules, Structure []*Rule
	// Hidden counts the calls that were hidden from the learner, and Predicted those that it then answered rightly.
	Hidden, Predicted int
	// Script holds, for each recorded state, the calls that were made in it and may have changed something.
	// A recorded state is called an epoch. Epoch 0 is the initial state.
	Script [][]*Event
	// FirstWithheld holds, by capture, the first successful write that is withheld. It changed the application, though it
	// leads to no new epoch.
	FirstWithheld map[int]*Recording
	// Calls holds every capture's answered calls, in order.
	Calls []*Event
	// Origin is the one that the capture's URLs are written with.
	Origin string
	// Start is the clock's first reading.
	Start time.Time
	// Issued names the fields whose random values the application makes up.
	Issued map[string]bool
	// CacheBusters names the query parameters that mean nothing, sorted.
	CacheBusters []string
	// Login is the route that logs a client in, if only that call shows it. It is nil if a header does.
	Login *Handler
	// ReplayOnly says that every call, even a write, is answered with the nearest recording.
	ReplayOnly bool
	// Trust is the weakest grade of answer that is given.
	Trust Grade
	// Follows holds the doubt of a table's rows after a write, if some field was seen to follow other rows by no rule.
	Follows map[*Table]Doubt

	tablesByIDOnce sync.Once
	tablesByID     map[string][]*Table
}

// Routes is a router and the handler of each of its routes. The zero value has none.
type Routes struct {
	Router   *evidence.Router
	Handlers []*Handler
}

// AllRoutes returns the routes that are tools, and then any that operations are restated as.
func (m *Model) AllRoutes() []Routes {
	all := []Routes{{m.Router, m.Handlers}}
	if m.Restated.Router != nil {
		all = append(all, m.Restated)
	}
	return all
}

// An Event is one recorded call, with what it was seen to change.
type Event struct {
	Handler   *Handler
	Recording *Recording
	Changes   []Change
	// Found holds, for the first call of a further capture, the rows as that capture found them.
	Found []Change
	// Next is the epoch that a call of the Script led to.
	Next int
}

// A Change gives a row's new version, or nil if it is gone.
type Change struct {
	Table *Table
	Key   string
	Row   *Row
	// Created says that the row was not there before, and Columns which of its values were seen to change.
	Created bool
	Columns []string
}

// fewTables is the number of tables up to which asking each for an id is cheaper than an index of every id.
const fewTables = 16

// tablesWithID returns the tables that may have an id in their initial rows.
func (m *Model) tablesWithID(id string) []*Table {
	if len(m.Tables) <= fewTables {
		return m.Tables
	}
	m.tablesByIDOnce.Do(m.indexIDs)
	return m.tablesByID[id]
}

func (m *Model) indexIDs() {
	m.tablesByID = map[string][]*Table{}
	for _, t := range m.Tables {
		for _, path := range t.IDs {
			for _, row := range t.Rows {
				id := row.At(path).Text()
				if tables := m.tablesByID[id]; !endsWith(tables, t) {
					m.tablesByID[id] = append(tables, t)
				}
			}
		}
	}
}

func endsWith[T comparable](list []T, last T) bool { return len(list) > 0 && list[len(list)-1] == last }
