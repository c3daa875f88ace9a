package history

import (
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Further captures come in the first one's ids, and start from its initial state.

// original returns the initial row that a further capture's entity is, or nil.
func original(e *facts.Entity) *model.Row {
	same := e.Table.ByKey[facts.EntityKey{Capture: 0, Key: e.Key}]
	if e.Capture == 0 || e.CreatedBy != nil || same == nil || same.CreatedBy != nil || len(same.Versions) == 0 {
		return nil
	}
	return same.Versions[0].Row
}

// inherit starts an entity's row as the original is. A value that was first seen otherwise, after a write, is dated
// to that write.
func inherit(app *facts.App, e *facts.Entity, row, original *model.Row, deltas []delta) []delta {
	row.Seq = original.Seq
	var write *facts.Call
	if len(e.Observations) > 0 {
		if write = app.LastWrite[e.Observations[0].Call.Time]; write != nil && write.Capture != e.Capture {
			write = nil
		} else if touched := e.LastMutation(e.Observations[0].Call.Time); touched != nil {
			write = touched.Call
		}
	}
	for i := range deltas {
		d := &deltas[i]
		if was, known := original.Lookup(d.Column); d.since == nil && write != nil && known && !e.Table.Same(d.Column, was, d.Value) {
			d.since = write
		}
	}
	slices.SortStableFunc(deltas, func(a, b delta) int { return facts.TimeOf(a.since) - facts.TimeOf(b.since) })
	var inherited []delta
	for column, v := range original.All {
		inherited = append(inherited, delta{Cell: model.Cell{Column: column, Value: v}})
	}
	return append(inherited, deltas...)
}

// witnesses returns the entities that a table's formulas are learned from: the first capture's, if it changed any.
// A further capture's rows are restated, and an id that could not be would make a true formula look false.
func witnesses(t *facts.Table) []*facts.Entity {
	if own := pick.Filter(t.Entities, func(e *facts.Entity) bool { return e.Capture == 0 }); pick.Some(own, (*facts.Entity).Changed) {
		return own
	}
	return t.Entities
}
