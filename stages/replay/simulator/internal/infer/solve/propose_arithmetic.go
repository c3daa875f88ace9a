package solve

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeArithmetic suggests the product, sum or difference of two of the row's numbers, given enough different results.
func proposeArithmetic(h *Problem, try func(model.Expr) bool) {
	const fewestResults, mostOperands = 3, 8
	if h.Table == nil || len(h.At) != 1 || words.IDs.Has(h.Column) {
		return
	}
	pivot := h.Pivot()
	decimals := h.Table.Decimals(h.Column)
	if !h.AllOfKind(jsonview.Number) && decimals == nil || len(h.Support()) < fewestResults || h.IsConstant() {
		return
	}
	operands := pick.Filter(h.usable(), func(a *Operand) bool {
		return a.Column != "" && !words.IDs.Has(a.Name) && model.Cast(h.Value(a, h.Cases[pivot]), jsonview.Number).Kind() == jsonview.Number && h.varies(a)
	})
	operands = operands[:min(len(operands), mostOperands)]
	for i, a := range operands {
		for j, b := range operands {
			for _, sign := range []byte("*+-") {
				var x model.Expr = model.Arithmetic{A: a.Expr, B: b.Expr, Sign: sign}
				if decimals != nil {
					x = model.Apply{Function: decimals, To: x}
				}
				if (i < j || i > j && sign == '-') && try(x) {
					return
				}
			}
		}
	}
}
