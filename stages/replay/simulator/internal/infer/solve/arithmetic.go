package solve

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// mostNumbers caps the columns that are paired with each other.
const mostNumbers = 8

var arithmeticRule = decide.Rule{
	Name:    "arithmetic",
	Doc:     "the value is the product, sum or difference of two of the row's numbers",
	Example: `{"price":4,"quantity":3} has the "total" 12`,
}

func proposeArithmetic(p *Problem, try func(model.Expr) bool) {
	if !p.isColumn() || words.IDs.Has(p.Column) {
		return
	}
	decimals := p.Table.Decimals(p.Column)
	if decimals == nil && !p.AllOfKind(jsonview.Number) {
		return // It is neither a number, nor an amount such as "4.50".
	}
	if len(p.Support()) < fewestUnrelated || p.IsConstant() {
		return
	}
	numbers := p.varyingNumbers()
	for i, a := range numbers {
		for j, b := range numbers {
			for _, sign := range signsFor(i, j) {
				var x model.Expr = model.Arithmetic{A: a.Expr, B: b.Expr, Sign: sign}
				if decimals != nil {
					x = model.Apply{Function: decimals, To: x}
				}
				if try(x) {
					return
				}
			}
		}
	}
}

// varyingNumbers returns the first few of the row's numbers that vary and are no ids.
func (p *Problem) varyingNumbers() []*Operand {
	pivot := p.Cases[p.Pivot()]
	numbers := pick.Filter(p.usable(), func(a *Operand) bool {
		if a.Column == "" || words.IDs.Has(a.Name) {
			return false
		}
		return model.Cast(p.Value(a, pivot), jsonview.Number).Kind() == jsonview.Number && p.varies(a)
	})
	return pick.AtMost(numbers, mostNumbers)
}

// signsFor returns the operations to try on the ith and the jth number. Only a difference is tried both ways round.
func signsFor(i, j int) []byte {
	switch {
	case i < j:
		return []byte("*+-")
	case i > j:
		return []byte("-")
	}
	return nil
}
