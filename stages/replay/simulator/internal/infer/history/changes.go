package history

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var flagSetByReadRule = decide.Rule{
	Name:    "flag-set-by-read",
	Doc:     "a flag that changes after the row was read, by a route that does not show it, was set by that read",
	Example: `GET /mails lists "seen":false, GET /mails/1 follows, and GET /mails lists "seen":true`,
}

// callsSearchedForRead caps how far back such a read is looked for.
const callsSearchedForRead = 256

// A delta is a column's value from a call on, or from the entity's start if that is nil.
type delta struct {
	since *facts.Call
	model.Cell
	// borneOut says that the call sent the value, so that it is sure though other writes came before it was shown.
	borneOut bool
}

func sortDeltas(deltas []delta) {
	slices.SortStableFunc(deltas, func(a, b delta) int { return facts.TimeOf(a.since) - facts.TimeOf(b.since) })
}

// deltasOf returns each value that a column was seen to take, with the call that is likeliest to have given it.
func (h *historian) deltasOf(e *facts.Entity) (deltas []delta) {
	type shown struct {
		call  *facts.Call
		value jsonview.Value
	}
	last := map[string]shown{}
	deltas = make([]delta, 0, len(e.Table.Columns)+len(e.Mutations))
	for _, seen := range e.Observations {
		if seen.Source.KeysOnly {
			continue
		}
		eachMember(seen, func(name string, v jsonview.Value) {
			column := seen.Source.Column[name]
			cell := model.Cell{Column: column, Value: v}
			held, known := last[column]
			last[column] = shown{seen.Call, v}
			if !known {
				deltas = append(deltas, delta{since: knownSince(e, seen, name), Cell: cell})
			} else if !e.Table.Same(column, held.value, v) {
				d := delta{since: writeBearingOut(e, held.value, v, held.call, seen.Call), Cell: cell, borneOut: true}
				if d.since == nil {
					d = delta{since: h.causeOfChange(e, column, held.call, seen.Call), Cell: cell}
				}
				deltas = append(deltas, d)
			}
		})
	}
	sortDeltas(deltas)
	return deltas
}

// eachMember visits the value that an object has for each of its source's names. An answer that lacks a member shows
// that the row has none, but a copy inside another row may just leave it out.
func eachMember(seen *facts.Observation, visit func(name string, v jsonview.Value)) {
	next := seen.Object.First() // Members mostly come in the source's order, which spares a search for each.
	for _, name := range seen.Source.Names {
		if next.Exists() && next.Key() == name {
			visit(name, next)
			next = next.Next()
		} else if v := seen.Object.Get(name); v.Exists() || seen.Source.Route != nil && !seen.Call.ShowsPart() {
			visit(name, v)
		}
	}
}

// knownSince returns the write that may have given a member the first value that it was seen with, or nil if the
// entity had that from its start.
func knownSince(e *facts.Entity, seen *facts.Observation, name string) *facts.Call {
	w := e.LastMutation(seen.Call.Time)
	if w == nil || !e.SeenBefore(w.Call.Time) {
		return nil
	}
	if w.Sent.Get(name).Exists() {
		return w.Call
	}
	// A plain read shows what the row always had. Other views may show something that the write gave.
	source := seen.Source
	isPlain := source.Column[name] == name && source.Reads() && !source.Implied
	if isPlain && (e.CreatedBy == nil || !source.Route.Lists) {
		return nil
	}
	return w.Call
}

// causeOfChange returns the call that changed a column between two that showed it. In order, that is: a write that sent
// it, a read that set it, the entity's last write, any last write, and the later call itself.
func (h *historian) causeOfChange(e *facts.Entity, column string, before, after *facts.Call) *facts.Call {
	var lastOwn *facts.Call
	for w := e.LastMutation(after.Time); w != nil && w.Call.Time > before.Time; w = e.LastMutation(w.Call.Time - 1) {
		if w.Effect == facts.Created || w.Sent.Get(words.Label(column)).Exists() {
			return w.Call
		}
		lastOwn = cmp.Or(lastOwn, w.Call)
	}
	wasActedOn := lastOwn != nil && lastOwn.Route.Write != nil && lastOwn.Route.Write.Action
	if !wasActedOn {
		if read := h.readThatSet(e, column, before, after); read != nil {
			return read
		}
	}
	if lastOwn != nil {
		return lastOwn
	}
	if write := h.app.LastWrite[after.Time]; facts.TimeOf(write) > before.Time {
		return write
	}
	return after
}

// readThatSet returns the read that may have set a flag between two calls, or nil.
func (h *historian) readThatSet(e *facts.Entity, column string, before, after *facts.Call) *facts.Call {
	if e.Table.KindOf(column) != jsonview.Bool {
		return nil
	}
	between := h.app.Calls[max(before.Time, after.Time-callsSearchedForRead):after.Time]
	read := pick.First(between, func(c *facts.Call) bool {
		if len(c.Shown) != 1 || c.Shown[0].Entity != e {
			return false
		}
		source := c.Shown[0].Source
		return source.IsItem() && source.Column[words.Label(column)] == ""
	})
	if read == nil || !h.applies(e.Table, flagSetByReadRule, "reading a row may set a flag in it", read) {
		return nil
	}
	return read
}
