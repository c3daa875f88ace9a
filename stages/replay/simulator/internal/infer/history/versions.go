package history

import (
	"slices"
	"sort"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// buildHistory gives every entity its versions, and every table its initial rows.
func buildHistory(app *facts.App) {
	for _, t := range app.Tables {
		findBirths(app, t)
	}
	for _, t := range app.Tables {
		orderEntities(t)
		for seq, e := range t.Entities {
			if seq%1024 == 0 && app.Ctx.Err() != nil {
				return
			}
			dateEntity(app, e, seq)
		}
		slices.SortStableFunc(t.Log, func(a, b facts.TimedChange) int { return a.Call.Time - b.Call.Time })
		slices.SortStableFunc(t.Mutations, func(a, b *facts.Mutation) int { return a.Call.Time - b.Call.Time })
		entities := witnesses(t)
		for _, e := range slices.Concat(pick.Sample(pick.Filter(entities, (*facts.Entity).Changed), 10), pick.Filter(pick.Sample(entities, 24), func(e *facts.Entity) bool { return !e.Changed() })) {
			t.Sampled = append(t.Sampled, pick.Filter(pick.Sample(e.Versions, 3), func(v *facts.Version) bool { return v.ShownAt != nil })...)
		}
	}
}

func dateEntity(app *facts.App, e *facts.Entity, seq int) {
	const perCall = 1024
	t := e.Table
	row := &model.Row{Table: t.Table, Key: e.Key, Seq: seq, Partial: true, Cells: e.Cells}
	if e.CreatedBy != nil {
		row.Seq = len(t.Entities) + e.CreatedBy.Time*perCall + slices.IndexFunc(e.CreatedBy.Mutations, func(t *facts.Mutation) bool { return t.Entity == e }) + 1
	}
	base := pick.First(e.Observations, func(s *facts.Observation) bool { return s.Source.View == t.Main })
	var deltas []delta
	original := original(e)
	if base == nil || original != nil || e.Changed() || pick.Some(e.Observations, func(s *facts.Observation) bool { return !s.Source.KeysOnly && s.Object.Raw() != base.Object.Raw() }) {
		deltas = deltasOf(app, e)
	}
	if original != nil {
		deltas = inherit(app, e, row, original, deltas)
	}
	if base != nil {
		if row.Data = base.Object; !base.Source.Lifted {
			row.Shown = t.Main
		}
	}
	for ; len(deltas) > 0 && facts.TimeOf(deltas[0].since) <= facts.TimeOf(e.CreatedBy); deltas = deltas[1:] {
		if held, known := row.Lookup(deltas[0].Column); !known || !t.Same(deltas[0].Column, held, deltas[0].Value) {
			row.Set(deltas[0].Column, deltas[0].Value)
		}
	}
	if !row.Get(t.Key).Exists() {
		row.Set(t.Key, model.Cast(model.Str(e.Key), t.KindOf(t.Key)))
	}
	e.Versions = []*facts.Version{{Entity: e, Since: e.CreatedBy, Row: row}}
	switch change := (model.Change{Table: t.Table, Key: e.Key, Row: row}); {
	case e.CreatedBy != nil:
		for column := range row.All {
			change.Columns = append(change.Columns, column)
		}
		change.Born = true
		record(app, e.CreatedBy, change)
	case e.Capture == 0:
		t.Rows = append(t.Rows, row)
	default:
		t.Log = append(t.Log, facts.TimedChange{Call: app.FirstOf(e.Capture), Change: change})
	}
	addVersions(app, e, deltas)
	markSeen(e)
}

func record(app *facts.App, c *facts.Call, change model.Change) {
	t := app.TableOf[change.Table]
	c.Changes, t.Log = append(c.Changes, change), append(t.Log, facts.TimedChange{Call: c, Change: change})
}

func addVersions(app *facts.App, e *facts.Entity, deltas []delta) {
	for touches := e.Mutations; len(deltas) > 0 || len(touches) > 0; {
		var c *facts.Call
		if len(deltas) > 0 {
			c = deltas[0].since
		}
		if len(touches) > 0 && (c == nil || touches[0].Call.Time < c.Time) {
			c = touches[0].Call
		}
		before := e.Versions[len(e.Versions)-1]
		after, change := before, model.Change{Table: e.Table.Table, Key: e.Key}
		if c != e.CreatedBy {
			after = &facts.Version{Entity: e, Since: c, Row: before.Row.Draft()}
			e.Versions, change.Row = append(e.Versions, after), after.Row
		}
		for ; len(deltas) > 0 && deltas[0].since == c; deltas = deltas[1:] {
			after.Row.Set(deltas[0].Column, deltas[0].Value)
			change.Columns = append(change.Columns, deltas[0].Column)
		}
		for ; len(touches) > 0 && touches[0].Call == c; touches = touches[1:] {
			switch touches[0].Before, touches[0].After = before, after; touches[0].Effect {
			case facts.Created:
				touches[0].Before, change.Born = nil, true
			case facts.Deleted:
				change.Row = nil
			}
		}
		if c != e.CreatedBy {
			record(app, c, change)
		}
	}
}

// markSeen notes, for each version, which columns were shown while it could be trusted.
func markSeen(e *facts.Entity) {
	for _, v := range e.Versions {
		if e.Changed() {
			v.Seen = map[string]bool{}
		}
	}
	for _, seen := range e.Observations {
		since := -1
		if t := e.LastMutation(seen.Call.Time); t != nil {
			since = t.Call.Time
		}
		at := sort.Search(len(e.Versions), func(i int) bool { return facts.TimeOf(e.Versions[i].Since) > seen.Call.Time })
		for i := at - 1; i >= max(at-4, 0) && facts.TimeOf(e.Versions[i].Since) >= since && !seen.Source.KeysOnly; i-- {
			v := e.Versions[i]
			if v.ShownAt == nil && !seen.Source.Implied {
				v.ShownAt = seen.Call
			}
			for _, column := range seen.Source.Column {
				if v.Seen == nil {
					break
				}
				v.Seen[column] = true
			}
		}
	}
}
