package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A delta is a column's value from a call on, or from the entity's start if that is nil.
type delta struct {
	since *facts.Call
	model.Cell
}

// findBirths dates the entities that no call was seen to make, but that cannot have been there at the start: their
// parent was made later, or a list that shows them now did not before.
func findBirths(app *facts.App, t *facts.Table) {
	earlier := map[*facts.Call]*facts.Call{}
	for _, r := range lists(t) {
		lines := map[string]*facts.Call{}
		for _, c := range r.Successes {
			earlier[c], lines[c.Sent.Line()] = lines[c.Sent.Line()], c
		}
	}
	isNew := func(p *facts.Entity) bool { return p != nil && p.CreatedBy != nil }
	for _, e := range t.Entities {
		if e.CreatedBy != nil || len(e.Observations) == 0 || app.LastWrite[e.Observations[0].Call.Time] == nil || e.Changed() && e.Mutations[0].Call.Time <= e.Observations[0].Call.Time {
			continue
		}
		c := e.Observations[0].Call
		before := earlier[c]
		late := pick.Some(e.Under, isNew) || t.Document && pick.Some(c.Named, isNew) ||
			before != nil && before.Capture == c.Capture && len(before.Shown) < len(c.Shown) && app.LastWrite[c.Time].Time > before.Time && len(c.Sent.Pairs) == 0
		switch {
		case late && len(e.Under) > 0 && e.Under[len(e.Under)-1].LastMutation(c.Time) != nil:
			e.CreatedBy = e.Under[len(e.Under)-1].LastMutation(c.Time).Call
		case late:
			e.CreatedBy = app.LastWrite[c.Time]
		case c.Wrote() && e.Observations[0].Source.Route == nil && madeDuring(e.Observations[0].Object, c):
			e.CreatedBy = c
		}
	}
}

// lists returns the GET routes that list the table.
func lists(t *facts.Table) (routes []*facts.Route) {
	for _, s := range t.Sources {
		if s.Route != nil && !s.Implied && s.Route.Lists && s.Route.Intent == protocol.Read {
			routes = pick.AppendNew(routes, s.Route)
		}
	}
	return routes
}

// madeDuring reports whether an object's time of creation is that of a call.
func madeDuring(object jsonview.Value, c *facts.Call) bool {
	for name, v := range object.Members() {
		if instant, _, ok := model.ParseClock(v); ok && words.Creation.Inside(name) {
			return !instant.Before(c.Start.Truncate(time.Second))
		}
	}
	return false
}

// orderEntities puts the entities in the order of the longest plain list, and the rest as they appeared.
func orderEntities(t *facts.Table) {
	var longest []*facts.Observation
	for _, r := range lists(t) {
		for _, c := range pick.Filter(r.Successes, func(c *facts.Call) bool { return len(c.Sent.Pairs) == 0 && c.Capture == 0 }) {
			if seeded := pick.Filter(c.Shown, func(s *facts.Observation) bool { return s.Entity.CreatedBy == nil }); len(seeded) > len(longest) {
				longest = seeded
			}
		}
	}
	if len(longest) < len(pick.Filter(t.Entities, func(e *facts.Entity) bool { return e.CreatedBy == nil && e.Capture == 0 })) {
		return
	}
	place := make(map[*facts.Entity]int, len(longest))
	for i, seen := range longest {
		place[seen.Entity] = i - len(longest)
	}
	slices.SortStableFunc(t.Entities, func(a, b *facts.Entity) int { return place[a] - place[b] })
}

// deltasOf returns each value that a column was seen to take, with the call that is likeliest to have given it.
func deltasOf(app *facts.App, e *facts.Entity) (deltas []delta) {
	last := map[string]facts.Observation{}
	for _, seen := range pick.Filter(e.Observations, func(s *facts.Observation) bool { return !s.Source.KeysOnly }) {
		next := seen.Object.First()
		for _, name := range seen.Source.Names {
			v, column := next, seen.Source.Column[name]
			if next.Exists() && next.Key() == name {
				next = next.Next()
			} else if v = seen.Object.Get(name); !v.Exists() && seen.Source.Route == nil {
				continue
			}
			held, known := last[column]
			last[column] = facts.Observation{Call: seen.Call, Object: v}
			if !known {
				deltas = append(deltas, delta{knownSince(e, seen, name, column), model.Cell{Column: column, Value: v}})
			} else if !e.Table.Same(column, held.Object, v) {
				deltas = append(deltas, delta{cause(app, e, column, held.Call, seen.Call), model.Cell{Column: column, Value: v}})
			}
		}
	}
	slices.SortStableFunc(deltas, func(a, b delta) int { return facts.TimeOf(a.since) - facts.TimeOf(b.since) })
	return deltas
}

// knownSince dates a column's first value: from the start, unless a write in between may have given it.
func knownSince(e *facts.Entity, seen *facts.Observation, name, column string) *facts.Call {
	t := e.LastMutation(seen.Call.Time)
	if t == nil || !e.SeenBefore(t.Call.Time) {
		return nil
	}
	// A plain read of the item shows what it always had. Other views may show something that the write gave.
	plain := column == name && seen.Source.Reads() && !seen.Source.Implied && (e.CreatedBy == nil || !seen.Source.Route.Lists)
	if !plain || t.Sent.Get(name).Exists() {
		return t.Call
	}
	return nil
}

// cause returns the call that changed a column between two sightings.
func cause(app *facts.App, e *facts.Entity, column string, before, after *facts.Call) *facts.Call {
	const lookBack = 256
	var last *facts.Call
	for t := e.LastMutation(after.Time); t != nil && t.Call.Time > before.Time; t = e.LastMutation(t.Call.Time - 1) {
		if last = cmp.Or(last, t.Call); t.Sent.Get(words.Label(column)).Exists() || t.Effect == facts.Created {
			return t.Call
		}
	}
	if e.Table.KindOf(column) == jsonview.Bool && (last == nil || last.Route.Write == nil || !last.Route.Write.Action) {
		last = cmp.Or(pick.First(app.Calls[max(before.Time, after.Time-lookBack):after.Time], func(c *facts.Call) bool {
			return len(c.Shown) == 1 && c.Shown[0].Entity == e && c.Shown[0].Source.IsItem() && c.Shown[0].Source.Column[words.Label(column)] == ""
		}), last)
	}
	if write := app.LastWrite[after.Time]; last == nil && facts.TimeOf(write) > before.Time {
		return write
	}
	return cmp.Or(last, after)
}
