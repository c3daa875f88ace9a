package solve

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var rowsRule = decide.Rule{
	Name:    "shown-rows",
	Doc:     "this part of the answer is the rows that the call is about",
	Example: `GET /books answers {"items":[{"id":7}]}, with the books at items`,
}

func proposeRows(p *Problem, try func(model.Expr) bool) {
	for i, want := range p.Expected {
		if !want.Exists() || !standsForRows(p.example(i), want, i == 0) {
			return
		}
	}
	try(alreadyChecked{p.example(0).Rows})
}

// standsForRows reports whether a value is where an example's answer shows its rows.
func standsForRows(e *Example, v jsonview.Value, isFirst bool) bool {
	if e.Rows != nil && v.Same(e.Payload) {
		return true
	}
	// A later answer may have rows that are not known, or an array where the first had one row.
	return !isFirst && (e.Rows == nil || v.Same(e.Call.Payload))
}
