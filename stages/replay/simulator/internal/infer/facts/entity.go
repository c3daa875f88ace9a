package facts

import (
	"sort"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// mostParents caps the parents that are kept for an entity which shows below many, as a label does.
const mostParents = 16

// An Entity is one thing, across all its observations in one capture.
type Entity struct {
	Table   *Table
	Key     string
	Capture int
	// Observations and Mutations are in order of time.
	Observations []*Observation
	Mutations    []*Mutation
	// Cells holds what no observation shows: links to parents, and a key that only a path had.
	Cells []model.Cell
	// Under holds the parents that paths showed it under.
	Under []*Entity
	// CreatedBy is the call that made it, or nil if it was there at the start.
	CreatedBy *Call
	// Versions is set by phase history, in order of time.
	Versions []*Version
}

// An EntityKey finds an entity in its table.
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
	shown := len(e.Observations) > 0 && e.Observations[0].Call.Time < time
	written := e.Changed() && e.Mutations[0].Call.Time < time
	return shown || written
}

// Hide gives the entity a value that no answer shows, unless it has one in that column.
func (e *Entity) Hide(column string, v jsonview.Value) {
	if !pick.Some(e.Cells, func(c model.Cell) bool { return c.Column == column }) {
		e.Cells = append(e.Cells, model.Cell{Column: column, Value: v})
	}
}

// PlaceUnder notes that a path showed the entity below others. It passes over a nil.
func (e *Entity) PlaceUnder(parents []*Entity) {
	for _, parent := range parents {
		if parent != nil && parent != e && len(e.Under) < mostParents {
			e.Under = pick.AppendNew(e.Under, parent)
		}
	}
}

// Changed reports whether some call wrote the entity.
func (e *Entity) Changed() bool { return len(e.Mutations) > 0 }

// LastMutation returns the latest write to the entity at or before a time, or nil.
func (e *Entity) LastMutation(time int) *Mutation {
	after := sort.Search(len(e.Mutations), func(i int) bool { return e.Mutations[i].Call.Time > time })
	if after == 0 {
		return nil
	}
	return e.Mutations[after-1]
}
