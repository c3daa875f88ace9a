package solve

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// SolveColumn solves a hole that is a whole column. For one that holds copies of rows, the question is their keys.
func (h *Problem) SolveColumn() Solution {
	column := h.Table.Column(h.Column)
	view := column.Embeds
	if view == nil || h.AllOfKind(jsonview.Null) || !pick.Some(h.Expected, func(v jsonview.Value) bool { return v.First().Exists() }) {
		return h.Solve()
	}
	var fallback Solution
	for _, by := range slices.Concat([]string{view.Key}, pick.Filter(words.Names, func(name string) bool { return view.Shows(name) })) {
		for _, sorted := range []bool{false, true} {
			keys := &Problem{Scope: h.Scope, At: h.At, Cases: h.Cases, Branched: true}
			for _, want := range h.Expected {
				if want = layout.KeysOf(want, by); sorted {
					want = model.Sorted.Call(want)
				}
				keys.Expected = append(keys.Expected, want)
			}
			fresh := h.Fresh
			h.Fresh = false
			found := keys.Solve()
			h.Fresh = fresh
			constant := IsLiteral(found.Expr)
			if found.Expr = (model.Embed{View: view, By: model.Path{by}, Key: found.Expr}); h.Table.OrderOf(column) != nil {
				found.Expr = model.Apply{Function: h.Table.OrderOf(column), To: found.Expr}
			}
			found.By = embeddedKeysRule
			if found.Hypothesis = "reference"; found.Exact && !constant {
				return found
			} else if fallback.Expr == nil {
				fallback = found
			}
		}
	}
	return fallback
}
