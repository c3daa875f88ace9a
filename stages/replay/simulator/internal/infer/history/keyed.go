package history

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var keyedArrayRule = decide.Rule{
	Name:    "keyed-array",
	Doc:     "an array of objects with no ids stands for a map, if their first member is a name that never repeats in it",
	Example: `GET /runs/7 has "tags":[{"key":"team","value":"growth"},{"key":"owner","value":"ada"}]`,
}

var elementKeys = words.Of("key name alias tag label")

// findKeyedArrays marks the columns whose arrays stand for maps.
func findKeyedArrays(app *facts.App, t *facts.Table) {
	for _, column := range t.Columns {
		arrays := pick.Filter(t.Values(model.Path{column.Name}), func(v jsonview.Value) bool { return v.First().Exists() })
		if len(arrays) == 0 || column.Embeds != nil {
			continue
		}
		key := arrays[0].First().First().Key()
		if !elementKeys.Has(key) || !pick.Every(arrays, func(array jsonview.Value) bool { return isKeyedBy(array, key) }) {
			continue
		}
		d := decide.Decision{About: decide.Table(t), Question: "keyed/" + column.Name, By: keyedArrayRule}
		d.Text = column.Name + " has one element for each " + key
		if decide.Structure(app, d) {
			column.ElementMembers = membersOfElements(arrays)
		}
	}
}

func isKeyedBy(array jsonview.Value, key string) bool {
	seen := map[string]bool{}
	for _, element := range array.Elements() {
		v := element.Get(key)
		if !layout.IsKey(v) || seen[v.Text()] || layout.IDOf(element) != "" {
			return false
		}
		seen[v.Text()] = true
	}
	return len(seen) > 0
}

func membersOfElements(arrays []jsonview.Value) (members []string) {
	for _, array := range arrays {
		for _, element := range array.Elements() {
			for name := range element.Members() {
				members = pick.AppendNew(members, name)
			}
		}
	}
	return members
}

// writeBearingOut returns the latest operation between two calls that sent a distinctive value which a column gained,
// or else one which it lost. It returns nil if there is none.
//
//	rename {"new_name": "Ebb"} and tag {"key": "owner"} come before one read, which shows "name": "Ebb"
func writeBearingOut(e *facts.Entity, was, is jsonview.Value, before, after *facts.Call) *facts.Call {
	var writes []*facts.Mutation
	for w := e.LastMutation(after.Time); w != nil && w.Call.Time > before.Time; w = e.LastMutation(w.Call.Time - 1) {
		if w.Effect == facts.Updated && w.Call.Binding != nil {
			writes = append(writes, w)
		}
	}
	for _, ends := range [][2]jsonview.Value{{is, was}, {was, is}} {
		at := slices.IndexFunc(writes, func(w *facts.Mutation) bool {
			return model.Path(nil).Any(w.Sent, func(sent jsonview.Value) bool {
				return layout.IsDistinctive(sent) && holds(ends[0], sent) && !holds(ends[1], sent)
			})
		})
		if at >= 0 {
			return writes[at].Call
		}
	}
	return nil
}

// holds reports whether a scalar is anywhere in a value.
func holds(v, scalar jsonview.Value) bool {
	return model.Path(nil).Any(v, func(inner jsonview.Value) bool { return inner.Raw() == scalar.Raw() })
}

// markBorneOut notes that the version after a write is sure of the columns whose change that write bears out.
func markBorneOut(e *facts.Entity, deltas []delta) {
	for _, d := range deltas {
		if d.borneOut {
			after := e.LastMutation(d.since.Time).After
			after.Seen = union(after.Seen, map[string]bool{d.Column: true})
		}
	}
}
