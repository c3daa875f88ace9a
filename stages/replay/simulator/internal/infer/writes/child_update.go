package writes

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var childUpdateRule = decide.Rule{
	Name:    "action-sets-children",
	Doc:     "an action after which its row's children, and no others, have one new value sets that in all of them",
	Example: `POST /feeds/1/mark-read turns "state":"unread" into "read" in the feed's entries`,
}

// learnChildUpdates finds the values that an action sets in its row's children.
func learnChildUpdates(app *facts.App, t *facts.Table, r *facts.Route, actions []*facts.Mutation) (updates []model.ChildUpdate) {
	for _, relation := range t.Children {
		set, support := valueSetInChildren(relation, actions)
		if len(support) < fewestSideEffects {
			continue
		}
		if decide.Accept(app, decide.Decision{
			About: decide.Route(r), Question: "sets in " + relation.Child.Type, By: childUpdateRule, Hypothesis: "side effect",
			Text:    "sets " + set.Column + " to " + set.Value.String() + " in its " + relation.Child.Name,
			Support: support, Settle: "make the call for another, then list those",
		}) {
			updates = append(updates, model.ChildUpdate{Relation: relation, Set: set})
		}
	}
	return updates
}

// valueSetInChildren returns the value that the first changed child got, and the call for each child that got it.
// It returns no calls if a child got another, or if the row of another parent changed.
func valueSetInChildren(relation *model.Relation, actions []*facts.Mutation) (set model.Set, support []*facts.Call) {
	for _, w := range actions {
		ownChildren := []model.Term{model.Equals(relation.From, w.After.Row.Texts(relation.To)...)}
		for _, change := range w.Call.Changes {
			if change.Table != relation.Child || change.Row == nil || change.Created {
				continue
			}
			row := change.Row
			column := pick.First(change.Columns, func(name string) bool { return row.Get(name).IsScalar() && !layout.IsTime(row.Get(name)) })
			if column == "" {
				continue
			}
			if set.Value == nil {
				set = model.Set{Column: column, Value: model.Const{Value: row.Get(column)}}
			}
			if !model.Match(row, ownChildren) || !jsonview.Equal(row.Get(set.Column), set.Value.Eval(nil)) {
				return model.Set{}, nil
			}
			support = append(support, w.Call)
		}
	}
	return set, support
}
