package writes

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var impliedRowRule = decide.Rule{
	Name:    "name-makes-row",
	Doc:     "a new name in an array that is sent makes a row of another table",
	Example: `POST /posts {"tags":["sea"]}, and then GET /tags lists {"id":9,"name":"sea"}`,
}

// learnImplied finds the first array of names in a table's writes that made rows, and how it makes them.
func learnImplied(app *facts.App, t *facts.Table) {
	var implied model.ImpliedRow
	var births []*facts.Mutation
	for _, w := range someMutations(t) {
		for _, change := range bornElsewhere(w) {
			e := entityOf(app, w.Call, change)
			by := pick.First(words.Names, func(name string) bool { return name != "slug" && layout.IsKey(change.Row.Get(name)) })
			member := arrayHolding(w.Sent, change.Row.Get(by))
			if member == "" || e.LastMutation(w.Call.Time) != nil {
				continue // It was not named, or was asked for outright.
			}
			if births != nil && (implied.Table != change.Table || implied.Member != member) {
				continue
			}
			implied = model.ImpliedRow{Member: member, Table: change.Table, By: by}
			sent := model.Object{{Name: by, Value: model.Const{Value: change.Row.Get(by)}}}.Eval(&model.Env{})
			births = append(births, &facts.Mutation{Call: w.Call, Entity: e, Effect: facts.Created, Sent: sent, After: e.Versions[0]})
		}
	}
	if births == nil {
		return
	}
	if !decide.Accept(app, decide.Decision{
		About: decide.Table(t), Question: "implied/" + implied.Member, By: impliedRowRule, Hypothesis: "side effect",
		Text:    "a new name in " + implied.Member + " makes one of " + implied.Table.Name,
		Support: callsOf(births), Settle: "send another new name, then list those",
	}) {
		return
	}
	other := app.TableOf[implied.Table]
	if len(other.Inputs[implied.By]) == 0 {
		name := model.Field{Source: model.FromSent, Path: model.Path{implied.By}}
		other.Inputs[implied.By] = []model.Set{{Column: implied.By, Value: name}}
	}
	implied.Plan = createPlan(app, other, births[0].Call.Route, births)
	t.Implied = append(t.Implied, implied)
}

// arrayHolding returns the array in what was sent that has a name, or "".
func arrayHolding(sent, name jsonview.Value) string {
	if name.Kind() != jsonview.String {
		return ""
	}
	isName := func(held jsonview.Value) bool { return jsonview.Equal(held, name) }
	for member, v := range sent.Members() {
		if v.Kind() == jsonview.Array && model.Path(nil).Any(v, isName) {
			return member
		}
	}
	return ""
}
