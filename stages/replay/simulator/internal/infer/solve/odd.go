package solve

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// This file keeps one odd call from spoiling the rule of an answer for all the others.

// usualPerOdd is how many calls must follow a rule for each that is set aside. It is a threshold of evidence.
const usualPerOdd = 3

var oddCallRule = decide.Rule{
	Name:    "odd-call",
	Doc:     "the few answers that do not copy what its name suggests are explained by a parameter of their own, or set aside",
	Example: `"total" is the number of matches, but -1 with ?skipTotal=1`,
}

func proposeDespiteOddCalls(p *Problem, try func(model.Expr) bool) {
	if p.Table != nil || p.Branched || p.holdsRows() || p.IsConstant() {
		return
	}
	var best model.Expr
	var usual, odd *Problem
	for _, a := range pick.Filter(p.usable(), p.suggests) {
		same, others := p.divideByValueOf(a)
		if len(others.Cases)*usualPerOdd > len(same.Cases) || len(others.Cases) == 0 {
			continue
		}
		if best == nil || len(same.Cases) > len(usual.Cases) {
			best, usual, odd = a.Expr, same, others
		}
	}
	if best == nil {
		return
	}
	if cause := p.parameterOf(odd, usual); cause != nil {
		if found := odd.Solve(); found.Exact {
			try(alreadyChecked{model.If{Test: model.Absent(cause.Expr), Then: best, Else: found.Expr}})
			return
		}
	}
	// The rule must beat a constant. The odd calls are then among those that the rules do not reproduce.
	if !usual.IsConstant() && !pick.Some(odd.Expected, model.IsBlank) {
		try(alreadyChecked{best})
	}
}

// divideByValueOf returns the cases that expect an operand's value, and the others.
func (p *Problem) divideByValueOf(a *Operand) (same, others *Problem) {
	same = &Problem{Scope: p.Scope, At: p.At, Branched: true}
	others = &Problem{Scope: p.Scope, At: p.At, Branched: true}
	for i, at := range p.Cases {
		if jsonview.Equal(p.Value(a, at), p.Expected[i]) {
			same.addCase(at, p.Expected[i])
		} else {
			others.addCase(at, p.Expected[i])
		}
	}
	return same, others
}

// parameterOf returns a query parameter that all the odd cases have, and none of the usual ones, or nil.
func (p *Problem) parameterOf(odd, usual *Problem) *Operand {
	return pick.First(p.usable(), func(a *Operand) bool {
		has := func(at int) bool { return p.Value(a, at).Exists() }
		return is[model.Query](a.Expr) && pick.Every(odd.Cases, has) && !pick.Some(usual.Cases, has)
	})
}
