package writes

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var groupRule = decide.Rule{
	Name:    "merged-group",
	Doc:     "an object that stores the members sent for it beside others is merged into, and not replaced",
	Example: `PATCH {"attributes":{"title":"Hail"}} leaves "attributes":{"title":"Hail","pinned":false}`,
}

// isGroup reports whether a column always has all the members that were sent for it, and at times more.
func isGroup(problem *solve.Problem, member string) bool {
	if problem.Table.Column(problem.Column).Embeds != nil || !problem.AllOfKind(jsonview.Object) {
		return false
	}
	hasMore := false
	for _, i := range problem.Cases {
		env := problem.Examples[i].Env
		sent, stored := env.Sent.Get(member), env.Row.Get(problem.Column)
		if sent.Kind() != jsonview.Object || layout.SharedNames(sent, stored) != sent.Len() {
			return false
		}
		hasMore = hasMore || stored.Len() > sent.Len()
	}
	return hasMore
}

// learnGroup returns the expression that merges what was sent into a group: into its defaults for a new row, and into
// what it held, with any stamps, for an old one. It returns nil if that is not trusted.
func learnGroup(app *facts.App, t *facts.Table, member, column string, mutations []*facts.Mutation) model.Expr {
	mutations = pick.Filter(mutations, func(w *facts.Mutation) bool { return w.After.Sure(column) })
	scope := writeScope(app, t, mutations)
	scope.Column = column
	scope.Allows = func(a *solve.Operand) bool { return a.Column == "" && a.FromRequest }
	unsent := func(at model.Path, effect facts.Effect) *solve.Problem {
		return solve.Ask(app, scope, at, func(i int) (jsonview.Value, bool) {
			w := mutations[i]
			return w.After.Row.At(at), w.Effect == effect && !w.Sent.Get(member).Get(at[1]).Exists()
		})
	}

	defaults, stamps := model.Object{}, model.Object{}
	for _, name := range memberNames(t.Values(model.Path{column})) {
		at := model.Path{column, name}
		var initial model.Expr = model.Const{Value: blankOf(t.Values(at))}
		if creates := unsent(at, facts.Created); len(creates.Cases) > 0 {
			initial = creates.Solve().Expr
		}
		defaults = append(defaults, model.Property{Name: name, Value: initial})

		updates := unsent(at, facts.Updated)
		changed := func(i int) bool {
			return !jsonview.Equal(mutations[i].Before.Row.At(at), mutations[i].After.Row.At(at))
		}
		if !pick.Some(updates.Cases, changed) {
			continue
		}
		if found := updates.Solve(); found.Exact {
			stamps = append(stamps, model.Property{Name: name, Value: found.Expr})
		}
	}
	if !decide.Accept(app, decide.Decision{
		About: decide.Table(t), Question: "input/" + member + "/" + column, By: groupRule, Hypothesis: "merge",
		Text: "a write merges what it sends into " + column, Support: callsOf(mutations),
		Settle: "send only some of " + member + ", then read the entity",
	}) {
		return nil
	}
	old := model.Field{Source: model.FromOld, Path: model.Path{column}}
	return model.Merge{
		Under: model.If{Test: model.Absent(old), Then: defaults, Else: model.Merge{Under: old, Over: stamps}},
		Over:  model.Field{Source: model.FromSent, Path: model.Path{member}},
	}
}

// memberNames returns the names that some of the objects have, in order of first use.
func memberNames(objects []jsonview.Value) []string {
	var all pick.Ballot[string]
	for _, object := range objects {
		for name := range object.Members() {
			all.Add(name)
		}
	}
	return all.Choices
}
