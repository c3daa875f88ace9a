package facts

import (
	"sort"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Version is an entity's row from one call until the next change.
type Version struct {
	Entity *Entity
	// Since is nil for the row at the start of a capture.
	Since *Call
	Row   *model.Row
	// Seen holds the columns that were shown before the next write to the entity. Nil stands for all that the row has.
	// Versions share these sets, so none may be changed.
	Seen map[string]bool
	// ShownAt is a call that showed the version, or nil.
	ShownAt *Call
}

// Sure reports whether a column's value in this version was observed, and not just carried over from the one before.
// A nil version is sure of nothing.
func (v *Version) Sure(column string) bool {
	if v == nil {
		return false
	}
	if _, known := v.Row.Lookup(column); !known {
		return false
	}
	return v.Seen == nil || v.Seen[column] || model.IsHidden(column) || column == v.Entity.Table.Key
}

// A TimedChange is a change to a row, and the call that it is dated to.
type TimedChange struct {
	Call *Call
	model.Change
}

// StateAt returns the state just after a call, as the captures show it. It needs phase history.
func (app *App) StateAt(c *Call) *model.State {
	start := app.FirstOf(c.Capture).Time
	// A run of reads shares one state, and so the indexes that are built on it.
	if len(c.Changes) == 0 && c.Time > start {
		previous := app.Calls[c.Time-1]
		if len(previous.Changes) == 0 && app.states[previous] != nil {
			app.states[c] = app.states[previous]
		}
	}
	if app.states[c] == nil {
		app.states[c] = model.Moment(app.Model, func(t *model.Table) (*model.Timeline, int) {
			table := app.TableOf[t]
			if table == nil {
				return nil, 0 // It stands in for a GraphQL type that has no table.
			}
			return table.timeline(c.Capture), table.changesBefore(c.Time+1) - table.changesBefore(start)
		})
	}
	return app.states[c]
}

// ForgetStates frees the states that StateAt has kept, with their lists. The next phase mostly asks for others.
func (app *App) ForgetStates() { clear(app.states) }

// changesBefore returns how much of the log is earlier than a time.
func (t *Table) changesBefore(time int) int {
	return sort.Search(len(t.Log), func(i int) bool { return t.Log[i].Call.Time >= time })
}

// timeline returns one capture's part of the log, or nil if it has none.
func (t *Table) timeline(capture int) *model.Timeline {
	if t.timelines != nil {
		return t.timelines[capture]
	}
	t.timelines = map[int]*model.Timeline{}
	for _, logged := range t.Log {
		if t.timelines[logged.Call.Capture] == nil {
			t.timelines[logged.Call.Capture] = &model.Timeline{}
		}
		t.timelines[logged.Call.Capture].Add(logged.Key, logged.Row)
	}
	return t.timelines[capture]
}

// StateBefore returns the state that a call found. For the first call of a further capture that is not known, and the
// state after it stands in.
func (app *App) StateBefore(c *Call) *model.State {
	switch {
	case len(c.Changes) == 0:
		return app.StateAt(c)
	case c.Time == 0:
		return model.NewState(app.Model)
	}
	return app.StateAt(app.Calls[max(c.Time-1, app.FirstOf(c.Capture).Time)])
}
