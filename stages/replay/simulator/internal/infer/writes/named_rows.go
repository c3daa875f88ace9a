package writes

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var describedRows = convention{
	Rule: decide.Rule{
		Name:    "described-rows",
		Doc:     "where writes describe other rows by name, a new name makes one as that table's own create does",
		Example: `POST /posts {"tags":[{"name":"sea"}]} found the tag "sea", so {"name":"sky"} makes the tag "sky"`,
	},
	apply: assumeDescribedRows,
}

func assumeDescribedRows(app *facts.App, by decide.Rule) {
	for _, t := range app.Tables {
		for _, member := range slices.Sorted(maps.Keys(t.Inputs)) {
			implied, ok := describedBy(app, t, member)
			if ok && decide.Accept(app, decide.Decision{
				About: decide.Table(t), Question: "implied/" + member, By: by, Hypothesis: "side effect",
				Text: "a new name in " + member + " makes one of " + implied.Table.Name, Settle: "send a new name, then list those",
			}) {
				t.Implied = append(t.Implied, implied)
			}
		}
	}
}

// describedBy returns how a member would make rows, if it was sent as an array of objects that have only a name.
func describedBy(app *facts.App, t *facts.Table, member string) (implied model.ImpliedRow, ok bool) {
	column := t.Column(member)
	isKnown := pick.Some(t.Implied, func(known model.ImpliedRow) bool { return known.Member == member })
	if column == nil || column.Embeds == nil || len(t.Inputs[member]) == 0 || isKnown {
		return implied, false
	}
	other := app.TableOf[column.Embeds.Table]
	sender := pick.First(someMutations(t), func(w *facts.Mutation) bool {
		sent := w.Sent.Get(member)
		return sent.Kind() == jsonview.Array && sent.First().Kind() == jsonview.Object && sent.First().Len() == 1
	})
	creates := having(facts.Created, someMutations(other))
	if sender == nil || len(creates) == 0 {
		return implied, false
	}
	name, create := sender.Sent.Get(member).First().First().Key(), creates[0].Call.Route.Handler.Writes[""]
	if name == other.Key || !creates[0].Sent.Get(name).Exists() || create == nil || create.Create == nil {
		return implied, false
	}
	return model.ImpliedRow{Member: member, Table: other.Table, By: name, Plan: create.Create}, true
}
