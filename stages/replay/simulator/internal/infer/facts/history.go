package facts

import (
	"sort"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Version is an entity's row from one call until the next change.
type Version struct {
	Entity *Entity
	// since is nil for the row at the start of a capture.
	Since *Call
	Row   *model.Row
	// seen holds the columns that were shown before the next write to the entity. Nil stands for all that the row has.
	Seen map[string]bool
	// shownAt is a call that showed the version.
	ShownAt *Call
}

type TimedChange struct {
	Call *Call
	model.Change
}

// Sure reports whether a column's value in this version was observed.
func (v *Version) Sure(column string) bool {
	if v == nil {
		return false
	}
	_, known := v.Row.Lookup(column)
	return known && (v.Seen == nil || v.Seen[column] || model.IsHidden(column) || column == v.Entity.Table.Key)
}

func TimeOf(c *Call) int {
	if c == nil {
		return -1
	}
	return c.Time
}

func (app *App) FirstOf(capture int) *Call {
	return app.Calls[sort.Search(len(app.Calls), func(i int) bool { return app.Calls[i].Capture >= capture })]
}

// StateAt returns the state just after a call, as the captures show it.
func (app *App) StateAt(c *Call) *model.State {
	start := app.FirstOf(c.Capture).Time
	id := [2]int{c.Capture, c.Time}
	if len(c.Changes) == 0 && c.Time > start && len(app.Calls[c.Time-1].Changes) == 0 && app.States[[2]int{c.Capture, c.Time - 1}] != nil {
		app.States[id] = app.States[[2]int{c.Capture, c.Time - 1}]
	}
	if app.States[id] == nil {
		app.States[id] = model.PastState(app.Model, func(t *model.Table) (changes []model.Change, cleared bool) {
			log := app.TableOf[t].Log
			for i := sort.Search(len(log), func(i int) bool { return log[i].Call.Time >= start }); i < len(log) && log[i].Call.Time <= c.Time; i++ {
				changes = append(changes, log[i].Change)
			}
			return changes, false
		})
	}
	return app.States[id]
}

// StateBefore returns the state that a call found.
func (app *App) StateBefore(c *Call) *model.State {
	switch {
	case len(c.Changes) == 0:
		return app.StateAt(c)
	case c.Time == 0:
		return model.NewState(app.Model)
	}
	return app.StateAt(app.Calls[max(c.Time-1, app.FirstOf(c.Capture).Time)])
}
