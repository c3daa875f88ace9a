package infer

import (
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Further captures come in the first one's ids, and start from its initial state.

// original returns the initial row that a further capture's entity is, or nil.
func (e *entity) original() *model.Row {
	same := e.table.byKey[entityKey{0, e.key}]
	if e.capture == 0 || e.born != nil || same == nil || same.born != nil || len(same.versions) == 0 {
		return nil
	}
	return same.versions[0].row
}

// inherit starts an entity's row as the original is. A value that was first seen otherwise, after a write, is dated
// to that write.
func (l *learner) inherit(e *entity, row, original *model.Row, deltas []delta) []delta {
	row.Seq = original.Seq
	var write *call
	if len(e.sightings) > 0 {
		if write = l.lastWrite[e.sightings[0].call.time]; write != nil && write.Capture != e.capture {
			write = nil
		} else if touched := e.lastTouch(e.sightings[0].call.time); touched != nil {
			write = touched.call
		}
	}
	for i := range deltas {
		d := &deltas[i]
		if was, known := original.Lookup(d.Column); d.since == nil && write != nil && known && !e.table.same(d.Column, was, d.Value) {
			d.since = write
		}
	}
	slices.SortStableFunc(deltas, func(a, b delta) int { return timeOf(a.since) - timeOf(b.since) })
	var inherited []delta
	for column, v := range original.All {
		inherited = append(inherited, delta{Cell: model.Cell{Column: column, Value: v}})
	}
	return append(inherited, deltas...)
}

// addToScript notes a write that was made in one recorded state, and returns the state that it led to. Captures
// that begin with the same writes share those states.
func (l *learner) addToScript(event *model.Event, epoch int) int {
	if known := l.model.Following(epoch, event.Handler, event.Recording.Sent); known != nil {
		return known.Next
	}
	l.model.Script[epoch], event.Next = append(l.model.Script[epoch], event), len(l.model.Script)
	l.model.Script = append(l.model.Script, nil)
	return event.Next
}

// inFirstCapture returns the hole with the first capture's examples alone, or nil if that changes nothing. A further
// capture's state is partly guessed, so where no rule fits them all, one that fits the first capture stands.
func (h *hole) inFirstCapture() *hole {
	narrow := &hole{scope: h.scope, at: h.at, branched: h.branched}
	for i, at := range h.cases {
		if c := h.examples[at].call; c == nil || c.Capture == 0 {
			narrow.cases, narrow.wants = append(narrow.cases, at), append(narrow.wants, h.wants[i])
		}
	}
	if len(narrow.cases) == 0 || len(narrow.cases) == len(h.cases) {
		return nil
	}
	return narrow
}

// witnesses returns the entities that a table's formulas are learned from: the first capture's, if it changed any.
// A further capture's rows are restated, and an id that could not be would make a true formula look false.
func (t *table) witnesses() []*entity {
	if own := filter(t.entities, func(e *entity) bool { return e.capture == 0 }); some(own, (*entity).changed) {
		return own
	}
	return t.entities
}
