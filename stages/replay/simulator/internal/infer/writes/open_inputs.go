package writes

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var openWriteRule = decide.Rule{
	Name:    "open-write",
	Doc:     "a write may set the stored fields that no recorded write sent, as it did those that one sent",
	Example: `PATCH /notes/1 {"title":"Hail"} was recorded, so {"pinned":true} works too`,
}

func assumeOpenInputs(app *facts.App, t *facts.Table) {
	if !pick.Some(t.Mutations, func(w *facts.Mutation) bool { return w.Sent.First().Exists() }) {
		return // No write sent any member.
	}
	if !decide.Accept(app, decide.Decision{
		About: decide.Table(t), Question: "other inputs", By: openWriteRule, Hypothesis: "open write",
		Text: "a write may set any stored field", Settle: "send each field in an update, then read the entity",
	}) {
		return
	}
	suffix := referenceSuffix(t)
	for _, column := range t.Columns {
		member := column.Name
		if column.Embeds != nil && t.KindOf(column.Name) == jsonview.Object {
			member += suffix
		}
		if _, known := t.Inputs[member]; !known && mayBeSent(t, column) {
			t.Inputs[member] = []model.Set{{Column: column.Name, Value: asSent(t, member, column)}}
		}
	}
}

// referenceSuffix returns "_id" if writes name an embedded row that way, as "author_id" does for "author".
func referenceSuffix(t *facts.Table) string {
	for member, sets := range t.Inputs {
		if len(sets) > 0 && strings.HasSuffix(member, "_id") && !t.Shows(member) {
			return "_id"
		}
	}
	return ""
}

// mayBeSent reports whether a column is likely to be the client's to set.
func mayBeSent(t *facts.Table, column *model.Column) bool {
	name := column.Name
	if !isPlainColumn(name) || t.Aggregated[name] {
		return false
	}
	if name == t.Key && t.KindOf(name) == jsonview.String && !t.Renames {
		// A client can make up a random key too.
		return pick.Some(t.Values(model.Path{name}), func(v jsonview.Value) bool { return words.LooksRandom(v.Text()) })
	}
	if name == t.Key || words.IDs.Has(name) {
		return false
	}
	values := t.Values(model.Path{name})
	isStamp := pick.Some(values, layout.IsTime) && (words.Creation.Inside(name) || words.Update.Inside(name))
	if isStamp && !t.Open {
		return false
	}
	// A formula over common values may be an accident, and a slug is as a rule derived only if none is sent.
	return column.Formula == nil || name == "slug" || !pick.Some(values, layout.IsDistinctive)
}
