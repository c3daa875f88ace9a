package infer

import (
	"cmp"
	"slices"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A delta is a column's value from a call on, or from the entity's start if that is nil.
type delta struct {
	since *call
	model.Cell
}

// findBirths dates the entities that no call was seen to make, but that cannot have been there at the start: their
// parent was made later, or a list that shows them now did not before.
func (l *learner) findBirths(t *table) {
	earlier := map[*call]*call{}
	for _, r := range t.lists() {
		lines := map[string]*call{}
		for _, c := range r.ok {
			earlier[c], lines[c.Sent.Line()] = lines[c.Sent.Line()], c
		}
	}
	isNew := func(p *entity) bool { return p != nil && p.born != nil }
	for _, e := range t.entities {
		if e.born != nil || len(e.sightings) == 0 || l.lastWrite[e.sightings[0].call.time] == nil || e.changed() && e.touches[0].call.time <= e.sightings[0].call.time {
			continue
		}
		c := e.sightings[0].call
		before := earlier[c]
		late := some(e.under, isNew) || t.Document && some(c.named, isNew) ||
			before != nil && before.Capture == c.Capture && len(before.shown) < len(c.shown) && l.lastWrite[c.time].time > before.time && len(c.Sent.Pairs) == 0
		switch {
		case late && len(e.under) > 0 && e.under[len(e.under)-1].lastTouch(c.time) != nil:
			e.born = e.under[len(e.under)-1].lastTouch(c.time).call
		case late:
			e.born = l.lastWrite[c.time]
		case c.wrote() && e.sightings[0].site.route == nil && madeDuring(e.sightings[0].object, c):
			e.born = c
		}
	}
}

// lists returns the GET routes that list the table.
func (t *table) lists() (routes []*route) {
	for _, s := range t.sites {
		if s.route != nil && !s.implied && s.route.lists && s.route.tool.Method == "GET" {
			routes = appendNew(routes, s.route)
		}
	}
	return routes
}

// madeDuring reports whether an object's time of creation is that of a call.
func madeDuring(object value, c *call) bool {
	for name, v := range object.Members() {
		if instant, _, ok := model.ParseClock(v); ok && createdWords.inside(name) {
			return !instant.Before(c.Start.Truncate(time.Second))
		}
	}
	return false
}

// orderEntities puts the entities in the order of the longest plain list, and the rest as they appeared.
func (t *table) orderEntities() {
	var longest []*sighting
	for _, r := range t.lists() {
		for _, c := range filter(r.ok, func(c *call) bool { return len(c.Sent.Pairs) == 0 && c.Capture == 0 }) {
			if seeded := filter(c.shown, func(s *sighting) bool { return s.entity.born == nil }); len(seeded) > len(longest) {
				longest = seeded
			}
		}
	}
	if len(longest) < len(filter(t.entities, func(e *entity) bool { return e.born == nil && e.capture == 0 })) {
		return
	}
	place := make(map[*entity]int, len(longest))
	for i, seen := range longest {
		place[seen.entity] = i - len(longest)
	}
	slices.SortStableFunc(t.entities, func(a, b *entity) int { return place[a] - place[b] })
}

// deltas returns each value that a column was seen to take, with the call that is likeliest to have given it.
func (l *learner) deltas(e *entity) (deltas []delta) {
	last := map[string]sighting{}
	for _, seen := range filter(e.sightings, func(s *sighting) bool { return !s.site.keysOnly }) {
		next := seen.object.First()
		for _, name := range seen.site.names {
			v, column := next, seen.site.column[name]
			if next.Exists() && next.Key() == name {
				next = next.Next()
			} else if v = seen.object.Get(name); !v.Exists() && seen.site.route == nil {
				continue
			}
			held, known := last[column]
			last[column] = sighting{call: seen.call, object: v}
			if !known {
				deltas = append(deltas, delta{e.knownSince(seen, name, column), model.Cell{Column: column, Value: v}})
			} else if !e.table.same(column, held.object, v) {
				deltas = append(deltas, delta{l.cause(e, column, held.call, seen.call), model.Cell{Column: column, Value: v}})
			}
		}
	}
	slices.SortStableFunc(deltas, func(a, b delta) int { return timeOf(a.since) - timeOf(b.since) })
	return deltas
}

// same reports whether two values of a column are one. Copies of rows are the same if their keys are.
func (t *table) same(column string, a, b value) bool {
	if c := t.Column(column); a.Raw() != b.Raw() && c != nil && c.Embeds != nil && c.Embeds.Table != t.Table {
		return jsonview.Equal(keysOf(a, c.Embeds.Key), keysOf(b, c.Embeds.Key))
	}
	return jsonview.Equal(a, b)
}

// keysOf returns a member of an object, or of each in an array.
func keysOf(v value, member string) value {
	switch v.Kind() {
	case jsonview.Object:
		return v.Get(member)
	case jsonview.Array:
		keys := model.Elements(v)
		for i := range keys {
			keys[i] = keysOf(keys[i], member)
		}
		return model.ArrayOf(keys)
	}
	return v
}

// knownSince dates a column's first value: from the start, unless a write in between may have given it.
func (e *entity) knownSince(seen *sighting, name, column string) *call {
	t := e.lastTouch(seen.call.time)
	if t == nil || !e.seenBefore(t.call.time) {
		return nil
	}
	// A plain read of the item shows what it always had. Other views may show something that the write gave.
	plain := column == name && seen.site.reads() && !seen.site.implied && (e.born == nil || !seen.site.route.lists)
	if !plain || t.sent.Get(name).Exists() {
		return t.call
	}
	return nil
}

// cause returns the call that changed a column between two sightings.
func (l *learner) cause(e *entity, column string, before, after *call) *call {
	const lookBack = 256
	var last *call
	for t := e.lastTouch(after.time); t != nil && t.call.time > before.time; t = e.lastTouch(t.call.time - 1) {
		if last = cmp.Or(last, t.call); t.sent.Get(label(column)).Exists() || t.effect == created {
			return t.call
		}
	}
	if e.table.kindOf(column) == jsonview.Bool && (last == nil || last.route.write == nil || !last.route.write.action) {
		last = cmp.Or(first(l.calls[max(before.time, after.time-lookBack):after.time], func(c *call) bool {
			return len(c.shown) == 1 && c.shown[0].entity == e && c.shown[0].site.isItem() && c.shown[0].site.column[label(column)] == ""
		}), last)
	}
	if write := l.lastWrite[after.time]; last == nil && timeOf(write) > before.time {
		return write
	}
	return cmp.Or(last, after)
}
