package history

import (
	"maps"
	"slices"
	"sort"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the rows that later phases try their rules on.
const (
	sampledWritten  = 10
	sampledEntities = 24
	versionsOfEach  = 3
	// versionsMarked is how many versions before an observation it may vouch for.
	versionsMarked = 4
)

// entitiesBetweenChecks is how often a long table checks whether learning was cancelled.
const entitiesBetweenChecks = 1024

// A historian gives entities their versions.
type historian struct {
	app *facts.App
	// decided holds, for the rules that work row by row, whether each applies to a table.
	decided map[tableRule]bool
	// rowsPerCall spaces the positions of new rows, so that all those of one call come before those of the next.
	rowsPerCall int
	// places holds the results of placeIn, for the calls that wrote several rows.
	places map[*facts.Call]map[*facts.Entity]int
	// columns holds the set of the columns that each source shows.
	columns map[*facts.Source]map[string]bool
}

type tableRule struct {
	table *facts.Table
	rule  string
}

// applies reports whether a rule that works row by row may be used on a table. That is decided at its first use.
func (h *historian) applies(t *facts.Table, by decide.Rule, text string, witness *facts.Call) bool {
	key := tableRule{t, by.Name}
	if _, asked := h.decided[key]; !asked {
		h.decided[key] = decide.Structure(h.app, decide.Decision{
			About: decide.Table(t), Question: "history/" + by.Name, By: by, Text: text, Support: []*facts.Call{witness},
		})
	}
	return h.decided[key]
}

// findVersions gives every entity its versions, and every table its initial rows.
func findVersions(app *facts.App) {
	h := &historian{
		app: app, decided: map[tableRule]bool{},
		places: map[*facts.Call]map[*facts.Entity]int{}, columns: map[*facts.Source]map[string]bool{},
	}
	for _, c := range app.Calls {
		h.rowsPerCall = max(h.rowsPerCall, len(c.Mutations)+1)
	}
	for _, t := range app.Tables {
		h.findBirths(t)
	}
	for _, t := range app.Tables {
		orderEntities(t)
		t.Rows, t.Log = slices.Grow(t.Rows, countInitial(t)), slices.Grow(t.Log, len(t.Mutations))
		for position, e := range t.Entities {
			if position%entitiesBetweenChecks == 0 && app.Ctx.Err() != nil {
				return
			}
			deltas := h.addFirstVersion(e, position)
			addLaterVersions(e, deltas)
			h.markSeen(e)
			markBorneOut(e, deltas)
		}
		slices.SortStableFunc(t.Log, func(a, b facts.TimedChange) int { return a.Call.Time - b.Call.Time })
		slices.SortStableFunc(t.Mutations, func(a, b *facts.Mutation) int { return a.Call.Time - b.Call.Time })
		sampleVersions(t)
	}
}

// orderEntities puts the entities in the order of a plain list that shows all the initial rows, if there is one.
// The rest stay as they appeared.
func orderEntities(t *facts.Table) {
	var longest []*facts.Observation
	for _, r := range listsOf(t) {
		for _, c := range r.Successes {
			if len(c.Sent.Pairs) > 0 || c.Capture != 0 {
				continue
			}
			initial := pick.Filter(c.Shown, func(seen *facts.Observation) bool { return seen.Entity.CreatedBy == nil })
			if len(initial) > len(longest) {
				longest = initial
			}
		}
	}
	if len(longest) < countInitial(t) {
		return
	}
	place := make(map[*facts.Entity]int, len(longest))
	for i, seen := range longest {
		place[seen.Entity] = i - len(longest) // below the 0 of those that are not listed
	}
	slices.SortStableFunc(t.Entities, func(a, b *facts.Entity) int { return place[a] - place[b] })
}

// countInitial returns how many rows a table starts with.
func countInitial(t *facts.Table) (n int) {
	for _, e := range t.Entities {
		if e.CreatedBy == nil && e.Capture == 0 {
			n++
		}
	}
	return n
}

// addFirstVersion gives an entity the row that it started with, and returns the changes that came later.
func (h *historian) addFirstVersion(e *facts.Entity, position int) []delta {
	t := e.Table
	row := &model.Row{Table: t.Table, Key: e.Key, Seq: h.sequenceOf(e, position), Partial: true, Cells: e.Cells}
	base := pick.First(e.Observations, func(seen *facts.Observation) bool { return seen.Source.View == t.Main })
	if base != nil {
		row.Data = base.Object
		if !base.Source.Lifted {
			row.Shown = t.Main
		}
	}
	var deltas []delta
	if original := originalOf(e); original != nil {
		row.Seq = original.Seq
		deltas = h.inherit(e, original, h.deltasOf(e))
	} else if !isAlwaysAs(e, base) {
		deltas = h.deltasOf(e)
	}
	for len(deltas) > 0 && facts.TimeOf(deltas[0].since) <= facts.TimeOf(e.CreatedBy) {
		d := deltas[0]
		if held, known := row.Lookup(d.Column); !known || !t.Same(d.Column, held, d.Value) {
			row.Set(d.Column, d.Value)
		}
		deltas = deltas[1:]
	}
	if !row.Get(t.Key).Exists() {
		row.Set(t.Key, model.Cast(model.Str(e.Key), t.KindOf(t.Key)))
	}
	e.Versions = []*facts.Version{{Entity: e, Since: e.CreatedBy, Row: row}}
	h.addToTable(e, row)
	return deltas
}

// sequenceOf returns a row's place in the order of insertion: the initial rows first, and then those that calls made.
func (h *historian) sequenceOf(e *facts.Entity, position int) int {
	c := e.CreatedBy
	if c == nil {
		return position
	}
	return len(e.Table.Entities) + c.Time*h.rowsPerCall + h.placeIn(c, e)
}

// placeIn returns which of a call's writes is the first to an entity, counted from 1, or 0 if none is.
func (h *historian) placeIn(c *facts.Call, e *facts.Entity) int {
	if len(c.Mutations) > 0 && c.Mutations[0].Entity == e {
		return 1 // Most calls make one row, and need no index.
	}
	if h.places[c] == nil {
		h.places[c] = make(map[*facts.Entity]int, len(c.Mutations))
		for i, w := range slices.Backward(c.Mutations) {
			h.places[c][w.Entity] = i + 1
		}
	}
	return h.places[c][e]
}

// isAlwaysAs reports whether an entity was never written, and always shown as in one observation. Most rows of a large
// capture are such, and need no more than that object.
func isAlwaysAs(e *facts.Entity, base *facts.Observation) bool {
	return base != nil && !e.Changed() && pick.Every(e.Observations, func(seen *facts.Observation) bool {
		return seen.Source.KeysOnly || seen.Object.Raw() == base.Object.Raw()
	})
}

// addToTable puts an entity's first row in the initial state, or in the log at the time that it appears.
func (h *historian) addToTable(e *facts.Entity, row *model.Row) {
	t := e.Table
	change := model.Change{Table: t.Table, Key: e.Key, Row: row}
	switch {
	case e.CreatedBy != nil:
		for column := range row.All {
			change.Columns = append(change.Columns, column)
		}
		change.Created = true
		logChange(t, e.CreatedBy, change)
	case e.Capture == 0:
		t.Rows = append(t.Rows, row)
	default:
		// A further capture starts with the row, though no call of it made that.
		t.Log = append(t.Log, facts.TimedChange{Call: h.app.FirstOf(e.Capture), Change: change})
	}
}

func logChange(t *facts.Table, c *facts.Call, change model.Change) {
	c.Changes = append(c.Changes, change)
	t.Log = append(t.Log, facts.TimedChange{Call: c, Change: change})
}

// addLaterVersions adds a version for each call that wrote the entity or changed a value, and tells each mutation the
// versions around it.
func addLaterVersions(e *facts.Entity, deltas []delta) {
	mutations := e.Mutations
	for len(deltas) > 0 || len(mutations) > 0 {
		c := earliestCall(deltas, mutations)
		before := e.Versions[len(e.Versions)-1]
		after := before // The call that made the entity gave it its first version.
		if c != e.CreatedBy {
			after = &facts.Version{Entity: e, Since: c, Row: before.Row.Draft()}
			e.Versions = append(e.Versions, after)
		}
		change := model.Change{Table: e.Table.Table, Key: e.Key, Row: after.Row}
		for len(deltas) > 0 && deltas[0].since == c {
			after.Row.Set(deltas[0].Column, deltas[0].Value)
			change.Columns = append(change.Columns, deltas[0].Column)
			deltas = deltas[1:]
		}
		for len(mutations) > 0 && mutations[0].Call == c {
			w := mutations[0]
			w.Before, w.After = before, after
			switch w.Effect {
			case facts.Created:
				w.Before = nil
				change.Created = true
			case facts.Deleted:
				change.Row = nil
			}
			mutations = mutations[1:]
		}
		if c != e.CreatedBy {
			logChange(e.Table, c, change)
		}
	}
}

// earliestCall returns the call of the first delta or the first mutation, whichever is earlier.
func earliestCall(deltas []delta, mutations []*facts.Mutation) *facts.Call {
	if len(deltas) == 0 || len(mutations) > 0 && mutations[0].Call.Time < deltas[0].since.Time {
		return mutations[0].Call
	}
	return deltas[0].since
}

// noColumns is what a version starts with. It is not nil, which stands for all.
var noColumns = map[string]bool{}

// markSeen notes, for each version, which columns were shown before the entity was next written.
func (h *historian) markSeen(e *facts.Entity) {
	if e.Changed() {
		for _, v := range e.Versions {
			v.Seen = noColumns
		}
	}
	for _, seen := range e.Observations {
		if seen.Source.KeysOnly {
			continue
		}
		lastWritten := facts.TimeOf(nil)
		if w := e.LastMutation(seen.Call.Time); w != nil {
			lastWritten = w.Call.Time
		}
		later := sort.Search(len(e.Versions), func(i int) bool { return facts.TimeOf(e.Versions[i].Since) > seen.Call.Time })
		for _, v := range e.Versions[max(later-versionsMarked, 0):later] {
			if facts.TimeOf(v.Since) >= lastWritten {
				h.markShown(v, seen)
			}
		}
	}
}

func (h *historian) markShown(v *facts.Version, seen *facts.Observation) {
	if v.ShownAt == nil && !seen.Source.Implied {
		v.ShownAt = seen.Call
	}
	if v.Seen != nil { // Otherwise all its columns count as seen.
		v.Seen = union(v.Seen, h.columnsIn(seen))
	}
}

// columnsIn returns the columns that an observation shows. The caller must not change the set.
func (h *historian) columnsIn(seen *facts.Observation) map[string]bool {
	isPart := seen.Call.ShowsPart()
	if known := h.columns[seen.Source]; known != nil && !isPart {
		return known
	}
	columns := map[string]bool{}
	for name, column := range seen.Source.Column {
		if !isPart || seen.Object.Get(name).Exists() {
			columns[column] = true
		}
	}
	if !isPart {
		h.columns[seen.Source] = columns
	}
	return columns
}

// union changes neither set, and returns one of them if it can, so that most versions share theirs.
func union(a, b map[string]bool) map[string]bool {
	if len(a) == 0 {
		return b
	}
	for column := range b {
		if !a[column] {
			both := maps.Clone(a)
			maps.Copy(both, b)
			return both
		}
	}
	return a
}

// sampleVersions picks the rows that rules are tried on. Those that were written come first, since they say most.
func sampleVersions(t *facts.Table) {
	// A further capture's row that is as the first capture had it says nothing new.
	entities := pick.Filter(t.Entities, func(e *facts.Entity) bool { return e.Changed() || originalOf(e) == nil })
	written := pick.Sample(pick.Filter(entities, (*facts.Entity).Changed), sampledWritten)
	others := pick.Filter(pick.Sample(entities, sampledEntities), func(e *facts.Entity) bool { return !e.Changed() })
	for _, e := range slices.Concat(written, others) {
		for _, v := range pick.Sample(e.Versions, versionsOfEach) {
			if v.ShownAt != nil {
				t.Sampled = append(t.Sampled, v)
			}
		}
	}
}
