package effects

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// callsAfterWrite is how many calls after a write that shows no row are taken for a check of it. It is a threshold of
// evidence: later ones may be about anything.
const callsAfterWrite = 2

var addsToList = targetRule{
	Rule: decide.Rule{
		Name:    "adds-to-list",
		Doc:     "a submission to a list whose address ends in a key adds a row, and does not change the row of that key",
		Example: `GET /messages/1 => [{"id": 7}], and POST /messages/1 => {"id": 8}`,
	},
	find: func(app *facts.App, r *facts.Route) *facts.WriteTarget {
		if r.Intent != protocol.Submit || r.LastParam() == nil {
			return nil
		}
		if read := app.Sibling(r.Path, protocol.Read); read == nil || !read.Lists {
			return nil
		}
		return describedTarget(app, r)
	},
}

var writesBodyRows = targetRule{
	Rule: decide.Rule{
		Name:    "writes-body-rows",
		Doc:     "a write whose input describes rows, new or named by their keys, is about those rows",
		Example: `POST /books {"title": "Dunes"} => {"id": 8, "title": "Dunes"}`,
	},
	find: func(app *facts.App, r *facts.Route) *facts.WriteTarget {
		if r.Intent == protocol.Remove || r.LastParam() != nil {
			return nil
		}
		if words.Sessions.Has(r.Noun()) && app.Sibling(r.Path, protocol.Read) == nil {
			return nil // POST /login answers with a user, whom it did not create.
		}
		return describedTarget(app, r)
	},
}

// describedTarget returns a target in the first table whose rows a route's inputs describe, or nil.
func describedTarget(app *facts.App, r *facts.Route) *facts.WriteTarget {
	tables := nearbyTables(app, r)
	if r.Table == nil && !isTyped(r) {
		following := app.Calls[r.Successes[0].Time+1:]
		for _, next := range following[:min(len(following), callsAfterWrite)] {
			if showsKeyedRows(next.Route) {
				tables = pick.AppendNew(tables, next.Route.Table)
			}
		}
	}
	for _, t := range tables {
		w := &facts.WriteTarget{Table: t, Target: model.BodyRows, Write: model.Write{At: rowPath(r, t)}}
		if pick.Some(pick.Sample(r.Successes, writesSearched), func(c *facts.Call) bool { return describesRow(w, c) }) {
			return w
		}
	}
	return nil
}

// isTyped reports whether a route restates a protocol with types, so that its address alone says what it writes.
func isTyped(r *facts.Route) bool { return r.Binding != nil && r.Binding.Typed }

// describesRow reports whether a call's input describes a new row of a target, or names an old one by its key.
func describesRow(w *facts.WriteTarget, c *facts.Call) bool {
	for sent, e := range describedEntities(w, c) {
		if slices.Contains(c.Named, e) {
			continue // The address names it, so this is an action on it.
		}
		if !e.SeenBefore(c.Time) || keyMember(w, e, sent) != "" {
			return true
		}
	}
	return false
}

var writesNamedRows = targetRule{
	Rule: decide.Rule{
		Name:    "writes-named-rows",
		Doc:     "a write whose input lists the keys of known rows, and that creates nothing, is about those rows",
		Example: `POST /books/delete {"ids": [7, 8]}`,
	},
	find: func(app *facts.App, r *facts.Route) *facts.WriteTarget {
		c := pick.First(r.Successes, sendsMembers)
		if c == nil || r.LastParam() != nil || isTyped(r) {
			return nil
		}
		if c.Outcome == protocol.Created || showsNewRow(c) {
			return nil // The keys are references of the new row.
		}
		for _, keys := range arraysOfKeys(c.Sent.JSON) {
			t := tableWithKeys(app, r, keys)
			if t == nil {
				continue
			}
			write := model.Write{
				At: rowPath(r, t), By: model.Path{t.Key}, Key: model.Path{},
				Delete: r.Intent == protocol.Remove || words.Removals.Inside(r.Noun()),
			}
			if member := keys.Key(); member != "" {
				write.Key = model.Path{member}
			}
			return &facts.WriteTarget{Table: t, Target: model.NamedRows, Write: write}
		}
		return nil
	},
}

// arraysOfKeys returns those of an input and its members that may be arrays of keys.
func arraysOfKeys(input jsonview.Value) []jsonview.Value {
	values := []jsonview.Value{input}
	for _, v := range input.Members() {
		values = append(values, v)
	}
	return pick.Filter(values, func(v jsonview.Value) bool { return v.Kind() == jsonview.Array && layout.IsKey(v.First()) })
}

// tableWithKeys returns the likeliest table that has a row for each key of an array, or nil.
func tableWithKeys(app *facts.App, r *facts.Route, keys jsonview.Value) *facts.Table {
	tables := nearbyTables(app, r)
	if words.LooksRandom(keys.First().Text()) {
		tables = append(tables, pick.Sample(app.Tables, tablesSearched)...) // No table has a random key by chance.
	}
	return pick.First(tables, func(t *facts.Table) bool {
		if t.Shows(keys.Key()) {
			return false // The array is the new value of a column.
		}
		return pick.Every(model.Elements(keys), func(key jsonview.Value) bool { return len(t.Having(t.Key, key.Text())) > 0 })
	})
}
