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
	if p.Table != nil || p.Branched || p.holdsRows() {
		return
	}
	if found := p.usualRule(); found != nil {
		try(alreadyChecked{found})
	}
}

// SolveDespiteOddCalls is Solve for a problem that is Branched only to spare the search for a condition.
func (p *Problem) SolveDespiteOddCalls() Solution {
	found := p.Solve()
	if found.Exact {
		return found
	}
	if usual := p.usualRule(); usual != nil {
		return Solution{Expr: usual, By: oddCallRule, Hypothesis: "copy", Exact: true}
	}
	return found
}

// usualRule returns the copy that all but a few cases bear out, or nil.
func (p *Problem) usualRule() model.Expr {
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
		return nil
	}
	if cause := p.parameterOf(odd, usual); cause != nil {
		if found := odd.Solve(); found.Exact {
			return model.If{Test: model.Absent(cause.Expr), Then: best, Else: found.Expr}
		}
	}
	// The rule must beat a constant. The odd calls are then among those that the rules do not reproduce.
	if usual.IsConstant() || pick.Some(odd.Expected, model.IsBlank) {
		return nil
	}
	return best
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
