package solve

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var accumulateRule = decide.Rule{
	Name:    "accumulate",
	Doc:     "what is sent is added to the number or the array that was stored, or is taken from it",
	Example: `POST /accounts/1/deposit {"amount":30} takes "balance" from 100 to 130`,
}

func proposeAccumulate(p *Problem, try func(model.Expr) bool) {
	if !p.isColumn() || p.isIDColumn() {
		return
	}
	if p.Branched && !p.AllOfKind(jsonview.Number) {
		return // Under a condition, only numbers are added up.
	}
	old := model.Field{Source: model.FromOld, Path: p.At}
	heldSomething := func(at int) bool { return !model.IsBlank(old.Eval(p.Examples[at].Env)) }
	if !pick.Some(p.Cases, heldSomething) {
		return // Adding to nothing looks the same as storing.
	}
	for _, a := range p.usable() {
		if !UsesSource(a.Expr, model.FromSent) {
			continue
		}
		if try(model.Adjusted{Of: old, By: a.Expr}) || try(model.Adjusted{Of: old, By: a.Expr, Subtracts: true}) {
			return
		}
	}
}
