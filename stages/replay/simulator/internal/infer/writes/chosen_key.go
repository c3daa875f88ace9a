package writes

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// keepChosenKey makes a write that creates the row of its address give it that key. One example of a number would
// otherwise pass for the next in a sequence.
//
//	PUT /pets/40 makes pet 40
func keepChosenKey(r *facts.Route, plan *model.Plan) {
	param, t := r.LastParam(), r.Write.Table
	if r.Write.Target != model.PathRow || param == nil || len(param.Also) > 0 || t.KindOf(param.By) != jsonview.Number {
		return
	}
	others := slices.DeleteFunc(plan.Sets, func(set model.Set) bool { return set.Column == param.By })
	key := model.Set{Column: param.By, Value: model.Apply{Function: model.AsNumber, To: model.LastArg{}}}
	plan.Sets = slices.Insert(others, 0, key)
}
