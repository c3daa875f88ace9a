package writes

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var signedMembers = convention{
	Rule: decide.Rule{
		Name:    "signed-members",
		Doc:     "where a column's name with a sign after it changed that column, every number and array takes both signs",
		Example: `PATCH /tasks/1 {"labels+":"a"} added a label, so {"labels-":"a"} takes it out and {"budget+":5} adds 5`,
	},
	apply: assumeSignedMembers,
}

func assumeSignedMembers(app *facts.App, by decide.Rule) {
	if !pick.Some(app.Tables, takesSignedMember) {
		return
	}
	if !decide.Accept(app, decide.Decision{
		About: decide.Every("write"), Question: "signed members", By: by, Hypothesis: "write",
		Text: "a sign after the name of a number or an array adds to it, or takes from it", Settle: "send each sign, then read the entity",
	}) {
		return
	}
	for _, t := range app.Tables {
		for _, column := range t.Columns {
			name := column.Name
			if kind := t.KindOf(name); len(t.Inputs[name]) == 0 || kind != jsonview.Number && kind != jsonview.Array {
				continue
			}
			for _, sign := range []string{"+", "-"} {
				change := model.Adjusted{
					Of: model.Field{Path: model.Path{name}}, By: model.Field{Source: model.FromSent, Path: model.Path{name + sign}},
					Subtracts: sign == "-",
				}
				if len(t.Inputs[name+sign]) == 0 {
					t.Inputs[name+sign] = []model.Set{{Column: name, Value: change}}
				}
			}
		}
	}
}

func takesSignedMember(t *facts.Table) bool {
	return pick.Some(t.Columns, func(c *model.Column) bool { return len(t.Inputs[c.Name+"+"])+len(t.Inputs[c.Name+"-"]) > 0 })
}
