package infer

import (
	"slices"
	"sort"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A version is an entity's row from one call until the next change.
type version struct {
	entity *entity
	// since is nil for the row at the start of a capture.
	since *call
	row   *model.Row
	// seen holds the columns that were shown before the next write to the entity. Nil stands for all that the row has.
	seen map[string]bool
	// shownAt is a call that showed the version.
	shownAt *call
}

// sure reports whether a column's value in this version was observed.
func (v *version) sure(column string) bool {
	if v == nil {
		return false
	}
	_, known := v.row.Lookup(column)
	return known && (v.seen == nil || v.seen[column] || model.IsHidden(column) || column == v.entity.table.Key)
}

type timedChange struct {
	call *call
	model.Change
}

func timeOf(c *call) int {
	if c == nil {
		return -1
	}
	return c.time
}

// date gives every entity its versions, and every table its initial rows.
func (l *learner) date() {
	for _, t := range l.tables {
		l.findBirths(t)
	}
	for _, t := range l.tables {
		t.orderEntities()
		for seq, e := range t.entities {
			if seq%1024 == 0 && l.ctx.Err() != nil {
				return
			}
			l.dateEntity(e, seq)
		}
		slices.SortStableFunc(t.log, func(a, b timedChange) int { return a.call.time - b.call.time })
		slices.SortStableFunc(t.touches, func(a, b *touch) int { return a.call.time - b.call.time })
		entities := t.witnesses()
		for _, e := range slices.Concat(sample(filter(entities, (*entity).changed), 10), filter(sample(entities, 24), func(e *entity) bool { return !e.changed() })) {
			t.sampled = append(t.sampled, filter(sample(e.versions, 3), func(v *version) bool { return v.shownAt != nil })...)
		}
	}
}

func (l *learner) dateEntity(e *entity, seq int) {
	const perCall = 1024
	t := e.table
	row := &model.Row{Table: t.Table, Key: e.key, Seq: seq, Partial: true, Cells: e.cells}
	if e.born != nil {
		row.Seq = len(t.entities) + e.born.time*perCall + slices.IndexFunc(e.born.touches, func(t *touch) bool { return t.entity == e }) + 1
	}
	base := first(e.sightings, func(s *sighting) bool { return s.site.view == t.Main })
	var deltas []delta
	original := e.original()
	if base == nil || original != nil || e.changed() || some(e.sightings, func(s *sighting) bool { return !s.site.keysOnly && s.object.Raw() != base.object.Raw() }) {
		deltas = l.deltas(e)
	}
	if original != nil {
		deltas = l.inherit(e, row, original, deltas)
	}
	if base != nil {
		if row.Data = base.object; !base.site.lifted {
			row.Shown = t.Main
		}
	}
	for ; len(deltas) > 0 && timeOf(deltas[0].since) <= timeOf(e.born); deltas = deltas[1:] {
		if held, known := row.Lookup(deltas[0].Column); !known || !t.same(deltas[0].Column, held, deltas[0].Value) {
			row.Set(deltas[0].Column, deltas[0].Value)
		}
	}
	if !row.Get(t.Key).Exists() {
		row.Set(t.Key, model.Cast(model.Str(e.key), t.kindOf(t.Key)))
	}
	e.versions = []*version{{entity: e, since: e.born, row: row}}
	switch change := (model.Change{Table: t.Table, Key: e.key, Row: row}); {
	case e.born != nil:
		for column := range row.All {
			change.Columns = append(change.Columns, column)
		}
		change.Born = true
		l.record(e.born, change)
	case e.capture == 0:
		t.Rows = append(t.Rows, row)
	default:
		t.log = append(t.log, timedChange{l.firstOf(e.capture), change})
	}
	l.addVersions(e, deltas)
	e.markSeen()
}

func (l *learner) firstOf(capture int) *call {
	return l.calls[sort.Search(len(l.calls), func(i int) bool { return l.calls[i].Capture >= capture })]
}

func (l *learner) record(c *call, change model.Change) {
	t := l.of[change.Table]
	c.changes, t.log = append(c.changes, change), append(t.log, timedChange{c, change})
}

func (l *learner) addVersions(e *entity, deltas []delta) {
	for touches := e.touches; len(deltas) > 0 || len(touches) > 0; {
		var c *call
		if len(deltas) > 0 {
			c = deltas[0].since
		}
		if len(touches) > 0 && (c == nil || touches[0].call.time < c.time) {
			c = touches[0].call
		}
		before := e.versions[len(e.versions)-1]
		after, change := before, model.Change{Table: e.table.Table, Key: e.key}
		if c != e.born {
			after = &version{entity: e, since: c, row: before.row.Draft()}
			e.versions, change.Row = append(e.versions, after), after.row
		}
		for ; len(deltas) > 0 && deltas[0].since == c; deltas = deltas[1:] {
			after.row.Set(deltas[0].Column, deltas[0].Value)
			change.Columns = append(change.Columns, deltas[0].Column)
		}
		for ; len(touches) > 0 && touches[0].call == c; touches = touches[1:] {
			switch touches[0].before, touches[0].after = before, after; touches[0].effect {
			case created:
				touches[0].before, change.Born = nil, true
			case deleted:
				change.Row = nil
			}
		}
		if c != e.born {
			l.record(c, change)
		}
	}
}

// markSeen notes, for each version, which columns were shown while it could be trusted.
func (e *entity) markSeen() {
	for _, v := range e.versions {
		if e.changed() {
			v.seen = map[string]bool{}
		}
	}
	for _, seen := range e.sightings {
		since := -1
		if t := e.lastTouch(seen.call.time); t != nil {
			since = t.call.time
		}
		at := sort.Search(len(e.versions), func(i int) bool { return timeOf(e.versions[i].since) > seen.call.time })
		for i := at - 1; i >= max(at-4, 0) && timeOf(e.versions[i].since) >= since && !seen.site.keysOnly; i-- {
			v := e.versions[i]
			if v.shownAt == nil && !seen.site.implied {
				v.shownAt = seen.call
			}
			for _, column := range seen.site.column {
				if v.seen == nil {
					break
				}
				v.seen[column] = true
			}
		}
	}
}

// stateAt returns the state just after a call, as the captures show it.
func (l *learner) stateAt(c *call) *model.State {
	start := l.firstOf(c.Capture).time
	id := [2]int{c.Capture, c.time}
	if len(c.changes) == 0 && c.time > start && len(l.calls[c.time-1].changes) == 0 && l.states[[2]int{c.Capture, c.time - 1}] != nil {
		l.states[id] = l.states[[2]int{c.Capture, c.time - 1}]
	}
	if l.states[id] == nil {
		l.states[id] = model.PastState(l.model, func(t *model.Table) (changes []model.Change, cleared bool) {
			log := l.of[t].log
			for i := sort.Search(len(log), func(i int) bool { return log[i].call.time >= start }); i < len(log) && log[i].call.time <= c.time; i++ {
				changes = append(changes, log[i].Change)
			}
			return changes, false
		})
	}
	return l.states[id]
}

// stateBefore returns the state that a call found.
func (l *learner) stateBefore(c *call) *model.State {
	switch {
	case len(c.changes) == 0:
		return l.stateAt(c)
	case c.time == 0:
		return model.NewState(l.model)
	}
	return l.stateAt(l.calls[max(c.time-1, l.firstOf(c.Capture).time)])
}
