package infer

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeArithmetic suggests the product, sum or difference of two of the row's numbers, given enough different results.
func proposeArithmetic(h *hole, try func(model.Expr) bool) {
	const fewestResults, mostOperands = 3, 8
	if h.table == nil || len(h.at) != 1 || idWords.has(h.column) {
		return
	}
	pivot := h.pivot()
	decimals := h.table.decimals(h.column)
	if !h.allOfKind(jsonview.Number) && decimals == nil || len(h.support()) < fewestResults || h.isConstant() {
		return
	}
	operands := filter(h.usable(), func(a *atom) bool {
		return a.column != "" && !idWords.has(a.name) && model.Cast(h.value(a, h.cases[pivot]), jsonview.Number).Kind() == jsonview.Number && h.varies(a)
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
