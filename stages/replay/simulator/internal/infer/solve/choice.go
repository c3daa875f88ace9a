package solve

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// mostChoices is how many values a column may have and still be a category.
const mostChoices = 12

var choiceRule = decide.Rule{
	Name:    "choice",
	Doc:     "the value goes with each of the few values of a column that it is named after",
	Example: `"status":"o" goes with "status_label":"Open", and "c" with "Closed"`,
}

func proposeChoice(p *Problem, try func(model.Expr) bool) {
	if !p.isColumn() || p.Branched {
		return
	}
	if !pick.Every(p.Expected, jsonview.Value.IsScalar) || pick.Some(p.Expected, layout.IsTime) {
		return
	}
	for _, a := range pick.Filter(p.usable(), p.mayChooseBy) {
		choice := model.Choice{By: a.Expr, Cases: map[string]jsonview.Value{}, Else: usual(p.Expected)}
		var rows []string
		for i, at := range p.Cases {
			choice.Cases[p.Value(a, at).Text()] = p.Expected[i]
			rows = pick.AppendNew(rows, p.example(i).Env.Row.Key)
		}
		values := len(choice.Cases)
		if values == 1 || values > mostChoices {
			continue
		}
		if values >= len(rows) {
			continue // Unless two rows share a value, any two columns would fit.
		}
		if try(choice) {
			return
		}
	}
}

// mayChooseBy reports whether an operand is a whole column, not the key, whose name is part of the value's.
func (p *Problem) mayChooseBy(a *Operand) bool {
	if a.Column == "" || a.Column == p.Table.Key || len(a.Name) < shortestNamePart {
		return false
	}
	field, ok := a.Expr.(model.Field)
	return ok && len(field.Path) <= 1 && p.nameForms().phrases.Has(a.nameStem())
}
