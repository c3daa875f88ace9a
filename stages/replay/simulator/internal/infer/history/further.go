package history

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Further captures come in the first one's ids, and start from its initial state.

// originalOf returns the initial row that a further capture's entity is, or nil.
func originalOf(e *facts.Entity) *model.Row {
	if e.Capture == 0 || e.CreatedBy != nil {
		return nil
	}
	same := e.Table.ByKey[facts.EntityKey{Capture: 0, Key: e.Key}]
	if same == nil || same.CreatedBy != nil || len(same.Versions) == 0 {
		return nil
	}
	return same.Versions[0].Row
}

// inherit starts an entity's history with the original's values. A value that was first seen otherwise, after a write,
// is dated to that write.
func (h *historian) inherit(e *facts.Entity, original *model.Row, deltas []delta) []delta {
	if write := h.writeBeforeFirstSight(e); write != nil {
		for i, d := range deltas {
			was, known := original.Lookup(d.Column)
			if d.since == nil && known && !e.Table.Same(d.Column, was, d.Value) {
				deltas[i].since = write
			}
		}
		sortDeltas(deltas)
	}
	var inherited []delta
	for column, v := range original.All {
		inherited = append(inherited, delta{Cell: model.Cell{Column: column, Value: v}})
	}
	return append(inherited, deltas...)
}

// writeBeforeFirstSight returns the last write to an entity before it was first shown, or else its capture's last
// write before that. It may be nil.
func (h *historian) writeBeforeFirstSight(e *facts.Entity) *facts.Call {
	if len(e.Observations) == 0 {
		return nil
	}
	firstShown := e.Observations[0].Call.Time
	if w := e.LastMutation(firstShown); w != nil {
		return w.Call
	}
	return h.app.LastWrite[firstShown]
}
