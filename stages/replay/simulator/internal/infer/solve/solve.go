// Package solve finds an expression that gives a value in every one of some examples.
//
// A phase that wants to know how a column, a body or a header is made takes three steps:
//
//  1. [NewScope] gathers the [Example]s, and the [Operand]s that an expression may read in them.
//  2. [Ask] poses a [Problem]: the value that each example must give.
//  3. [Problem.Solve] walks the hypotheses in order, and returns the first candidate that fits them all.
//
// The package decides nothing. The phase puts the [Solution] to package decide, under the rule that it names. All that
// is written to the facts is which column a sequence counts within, in [facts.Table.Needs].
//
// To add a hypothesis, write its rule and its function in a new file, add a line to the list in hypotheses.go, and give
// it a case in solve_test.go. A candidate is evaluated on every example before it is believed, but examples are few: the
// function must hold back those that would fit by chance.
package solve

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Solution answers a problem.
type Solution struct {
	model.Expr
	// By is the rule that gave it, and Hypothesis the word that inspect prints for that.
	By         decide.Rule
	Hypothesis string
	// Exact says that it fits. One that is not exact has [model.Unexplained] in the places that no rule fits.
	Exact bool
}

var usualValueRule = decide.Rule{
	Name:    "usual-value",
	Doc:     "no rule fits, so the value that most examples have, or a blank one, stands in",
	Example: `"score" is 0, 17, 0 and 4, whatever was sent`,
}

// Solve returns the first candidate that gives every example's value, or else the nearest that it found.
// The problem must have at least one case.
func (p *Problem) Solve() Solution {
	for _, h := range hypotheses {
		if found := p.firstFit(h); found != nil {
			return Solution{Expr: found, By: h.Rule, Hypothesis: h.kind, Exact: true}
		}
	}
	for _, narrow := range p.withoutEachCapture() {
		if solved := narrow.Solve(); solved.Exact {
			return solved
		}
	}
	if p.nearest != nil {
		return Solution{Expr: p.nearest, By: partsRule, Hypothesis: "parts"}
	}
	if p.IsConstant() && !p.repeatsInput() {
		return Solution{Expr: model.Const{Value: p.Expected[0]}, By: constantRule, Hypothesis: "constant", Exact: true}
	}
	return Solution{Expr: model.Unexplained{Const: model.Const{Value: p.standIn()}}, By: usualValueRule}
}

// alreadyChecked wraps a candidate that is known to fit, as one made of solved parts is. It costs no budget.
type alreadyChecked struct{ model.Expr }

// firstFit returns the first of a hypothesis's candidates that fits, or nil.
func (p *Problem) firstFit(h hypothesis) (found model.Expr) {
	h.propose(p, func(x model.Expr) bool {
		if checked, ok := x.(alreadyChecked); ok && found == nil {
			found = checked.Expr
			return true
		}
		p.budget--
		if found != nil || p.budget < 0 {
			return true
		}
		if p.fits(x) {
			found = x
		}
		return found != nil
	})
	return found
}

// fits reports whether an expression gives every expected value. A fresh value, such as a token, takes the expected one
// as its hint, so it is up to its hypothesis to propose it only with good reason.
func (p *Problem) fits(x model.Expr) bool {
	var env model.Env
	untested := 0
	for i, at := range p.Cases {
		env = *p.Examples[at].Env
		env.Hint = p.Expected[i]
		if jsonview.Equal(x.Eval(&env), p.Expected[i]) {
			continue
		}
		if p.Table != nil || !p.Examples[at].guesses(x) {
			return false
		}
		untested++
		if 2*untested > len(p.Cases) {
			return false // At least half the cases must bear it out.
		}
	}
	return true
}

// guesses reports whether an expression is a column that no answer showed after the example's write. It is then no
// evidence against the expression.
func (e *Example) guesses(x model.Expr) bool {
	field, ok := x.(model.Field)
	return ok && e.After != nil && field.Source == model.FromRow && !e.After.Sure(field.Path[0])
}

// capturesSetAside caps the work of solving a problem again.
const capturesSetAside = 4

// withoutEachCapture returns narrower problems, each without the cases of one capture. A capture's state is partly
// guessed, so if no rule fits every capture, one that fits all but one is accepted. The capture with fewest cases is
// left out first, and one with more than half of them never is.
func (p *Problem) withoutEachCapture() (narrower []*Problem) {
	captureOf := func(example int) int {
		if c := p.Examples[example].Call; c != nil {
			return c.Capture
		}
		return 0
	}
	var captures pick.Ballot[int]
	for _, at := range slices.Backward(p.Cases) { // Of two that have as many, the later is set aside first.
		captures.Add(captureOf(at))
	}
	if len(captures.Choices) == 1 || p.narrowed {
		return nil
	}
	slices.SortStableFunc(captures.Choices, func(a, b int) int { return captures.Votes[a] - captures.Votes[b] })
	for _, odd := range pick.AtMost(captures.Choices, capturesSetAside) {
		if 2*captures.Votes[odd] > len(p.Cases) {
			break
		}
		narrow := &Problem{Scope: p.Scope, At: p.At, Branched: p.Branched, narrowed: true}
		for i, at := range p.Cases {
			if captureOf(at) != odd {
				narrow.addCase(at, p.Expected[i])
			}
		}
		narrower = append(narrower, narrow)
	}
	return narrower
}

// usual returns the value that more than half have, or else a blank one among them, or else the commonest.
func usual(values []jsonview.Value) jsonview.Value {
	var raws pick.Ballot[string]
	for _, v := range values {
		raws.Add(v.Raw())
	}
	commonest, votes := raws.Winner()
	blank := pick.First(values, func(v jsonview.Value) bool { return v.Exists() && model.IsBlank(v) })
	if 2*votes <= len(values) && blank.Exists() {
		return blank
	}
	return pick.First(values, func(v jsonview.Value) bool { return v.Raw() == commonest })
}
