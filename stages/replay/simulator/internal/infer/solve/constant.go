package solve

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// fewestForConstantWhole is how many cases show that an array or an object is constant as a whole. With fewer, its parts
// are looked at first, since one may be a copy of something that has not varied yet.
const fewestForConstantWhole = 5

var constantRule = decide.Rule{
	Name:    "constant",
	Doc:     "the value is the one that every example has",
	Example: `every POST /notes answers {"state":"open"}`,
}

func proposeConstant(p *Problem, try func(model.Expr) bool) {
	if !p.IsConstant() {
		return
	}
	want := p.Expected[0]
	if isFilledContainer(want) && (p.holdsRows() || len(p.Cases) < fewestForConstantWhole) {
		return
	}
	if !p.repeatsInput() {
		try(model.Const{Value: want})
	}
}
