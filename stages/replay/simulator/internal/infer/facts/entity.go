package facts

import (
	"sort"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An Entity is one thing, across all its sightings in one capture.
type Entity struct {
	Table   *Table
	Key     string
	Capture int
	// sightings and touches are in order of time.
	Observations []*Observation
	Mutations    []*Mutation
	// cells holds what no sighting shows: links to parents, and a key that only a path had.
	Cells []model.Cell
	// under holds the parents that paths showed it under.
	Under    []*Entity
	Versions []*Version
	// born is the call that made it, or nil if it was there at the start.
	CreatedBy *Call
}

type EntityKey struct {
	Capture int
	Key     string
}

// First returns the earliest value that was seen at a path.
func (e *Entity) First(at model.Path) jsonview.Value {
	for _, seen := range e.Observations {
		if v := at.In(seen.Object); v.Exists() && !seen.Source.Implied {
			return v
		}
	}
	return (&model.Row{Cells: e.Cells}).At(at)
}

// SeenBefore reports whether the entity was shown or written before a time.
func (e *Entity) SeenBefore(time int) bool {
	return len(e.Observations) > 0 && e.Observations[0].Call.Time < time || len(e.Mutations) > 0 && e.Mutations[0].Call.Time < time
}

func (e *Entity) Hide(column string, v jsonview.Value) {
	if !pick.Some(e.Cells, func(c model.Cell) bool { return c.Column == column }) {
		e.Cells = append(e.Cells, model.Cell{Column: column, Value: v})
	}
}

func (e *Entity) PlaceUnder(parents []*Entity) {
	const most = 16
	for _, parent := range parents {
		if parent != nil && parent != e && len(e.Under) < most {
			e.Under = pick.AppendNew(e.Under, parent)
		}
	}
}

func (e *Entity) Changed() bool { return len(e.Mutations) > 0 }

// LastMutation returns the latest write to the entity at or before a time, or nil.
func (e *Entity) LastMutation(time int) *Mutation {
	if at := sort.Search(len(e.Mutations), func(i int) bool { return e.Mutations[i].Call.Time > time }); at > 0 {
		return e.Mutations[at-1]
	}
	return nil
}
