package solve

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the work of looking for a condition.
const (
	// mostSplits is how many different ways of dividing the cases are solved.
	mostSplits = 24
	// fewCases is how many cases are always worth dividing. More must look as if they had two sides.
	fewCases = 8
)

// Thresholds of evidence for a condition.
const (
	// fewestOnEachSide is how many cases each side needs, if nothing but the fit speaks for the test.
	fewestOnEachSide = 3
	// A column with up to mostStates values, each of up to longestState bytes with its quotes, may be a state.
	mostStates   = 4
	longestState = 23
)

// A split is a test that divides the cases.
type split struct {
	model.Condition
	// likely says that the test is of a kind that often decides a value.
	likely bool
	// of is the operand that is tested for being absent or blank. It is nil for a test of equality.
	of *Operand
}

var conditionRule = decide.Rule{
	Name:    "condition",
	Doc:     "one test chooses between two rules for the value",
	Example: `"closed_by" is null while "state" is "open", and is otherwise "admin"`,
}

func proposeCondition(p *Problem, try func(model.Expr) bool) {
	if p.Branched || p.AllOfKind(jsonview.Object) || p.IsConstant() || !p.mayHaveSides() {
		return
	}
	// failed has an entry for each division of the cases that was tried. It is false for one that fitted under a test
	// that was too unlikely, so that a likelier test may still make the same division.
	failed := map[string]bool{}
	splits := p.splits()
	for _, test := range splits {
		if len(failed) == mostSplits || p.budget < 0 {
			return
		}
		yes, no, division := p.divide(test)
		smaller := min(p.rowsAmong(yes.Cases), p.rowsAmong(no.Cases))
		if smaller == 0 || failed[division] {
			continue
		}
		then := yes.Solve()
		if !then.Exact || p.memorises(then.Expr) {
			failed[division] = true
			continue
		}
		otherwise := no.Solve()
		if is[model.Now](then.Expr) && is[model.Now](otherwise.Expr) {
			return // Any division of timestamps fits, so none shows anything.
		}
		failed[division] = !otherwise.Exact || p.memorises(otherwise.Expr)
		if !failed[division] && (test.likely || test.guards(otherwise.Expr) || smaller >= fewestOnEachSide) {
			try(alreadyChecked{p.choose(test, splits, then.Expr, otherwise.Expr)})
			return
		}
	}
}

// choose returns the expression for two sides. Of the tests that divide the cases alike, it prefers one of a value that
// a side reads: "the name if one was sent" says more than "the name if a state was sent".
func (p *Problem) choose(test split, all []split, then, otherwise model.Expr) model.Expr {
	if !test.guards(otherwise) {
		_, _, division := p.divide(test)
		for _, other := range pick.Filter(all, func(s split) bool { return s.guards(otherwise) }) {
			if _, _, same := p.divide(other); same == division {
				return model.If{Test: other.Condition, Then: then, Else: otherwise}
			}
		}
	}
	return model.If{Test: test.Condition, Then: then, Else: otherwise}
}

// mayHaveSides rules out, cheaply, the many values that are simply data. Usually one side of a condition is blank, or
// a constant that most cases have, or a text that starts as the other side's do.
func (p *Problem) mayHaveSides() bool {
	if len(p.Expected) <= fewCases || pick.Some(p.Expected, model.IsBlank) {
		return true
	}
	const startLength = len(`"http`) // Enough to tell that all are URLs.
	var raws, starts pick.Ballot[string]
	for _, want := range p.Expected {
		raw := want.Raw()
		raws.Add(raw)
		starts.Add(raw[:min(len(raw), startLength)])
	}
	if _, votes := raws.Winner(); len(raws.Choices) == 2 || 2*votes > len(p.Expected) {
		return true
	}
	return len(starts.Choices) == 1 && p.AllOfKind(jsonview.String) && !layout.IsTime(p.Expected[0])
}

// divide returns the cases for which a test holds and the others, with a text that is the same for any test that
// divides them alike.
func (p *Problem) divide(test split) (yes, no *Problem, division string) {
	yes = &Problem{Scope: p.Scope, At: p.At, Branched: true, narrowed: true, tested: test.of, operands: p.usable(), forms: p.forms}
	no = &Problem{Scope: p.Scope, At: p.At, Branched: true, narrowed: true, tested: test.of, operands: p.usable(), forms: p.forms}
	sides := make([]byte, len(p.Cases))
	for i, at := range p.Cases {
		if test.Holds(p.Examples[at].Env) {
			yes.addCase(at, p.Expected[i])
			sides[i] = 1
		} else {
			no.addCase(at, p.Expected[i])
		}
	}
	return yes, no, string(sides)
}

// splits returns the tests that may divide the cases: the likely ones first, and among those the tests of what was sent.
func (p *Problem) splits() (splits []split) {
	for _, a := range p.usable() {
		if mayBeTested(a) && p.varies(a) {
			splits = append(splits, p.splitsOn(a)...)
		}
	}
	splits = pick.Preferring(splits, split.testsInput)
	return pick.Preferring(splits, func(s split) bool { return s.likely })
}

// mayBeTested leaves out the values of other rows, and those inside an object unless they are named as a state is.
func mayBeTested(a *Operand) bool {
	field, ok := a.Expr.(model.Field)
	if !ok {
		return !is[model.Lookup](a.Expr)
	}
	return field.Source != model.FromParent && (len(field.Path) <= 1 || a.role().isState)
}

// splitsOn returns the tests of one operand: that it is absent, that it is blank, and that it has each of a few states.
func (p *Problem) splitsOn(a *Operand) (splits []split) {
	values := make([]jsonview.Value, len(p.Cases))
	for i, at := range p.Cases {
		values[i] = p.Value(a, at)
	}
	likely := a.role().isState || p.suggests(a)
	if a.Column == "" && !pick.Every(values, jsonview.Value.Exists) {
		splits = append(splits, split{Condition: model.Absent(a.Expr), likely: likely || is[model.Query](a.Expr), of: a})
	}
	if pick.Some(values, model.IsBlank) {
		splits = append(splits, split{Condition: model.Blank(a.Expr), likely: likely || a.Hints != nil, of: a})
	}
	for _, state := range statesAmong(values) {
		holders := pick.Filter(p.Cases, func(at int) bool { return jsonview.Equal(p.Value(a, at), state) })
		if p.rowsAmong(holders) == 1 && !a.role().isState && !is[model.Query](a.Expr) {
			continue // A value that one example has only says which example that is.
		}
		splits = append(splits, split{Condition: model.Is(a.Expr, state), likely: likely})
	}
	return splits
}

// statesAmong returns the short words among some values, the commonest first. Many different values have none.
func statesAmong(values []jsonview.Value) (states []jsonview.Value) {
	var raws pick.Ballot[string]
	for _, v := range values {
		raws.Add(v.Raw())
	}
	if len(raws.Choices) > mostStates {
		return nil
	}
	slices.SortStableFunc(raws.Choices, func(x, y string) int { return raws.Votes[y] - raws.Votes[x] })
	for _, raw := range raws.Choices {
		v := pick.First(values, func(v jsonview.Value) bool { return v.Raw() == raw })
		if v.Kind() == jsonview.String && len(raw) <= longestState && !words.LooksRandom(v.Text()) {
			states = append(states, v)
		}
	}
	return states
}

// testsInput reports whether the test is of what the call sent, which is the likeliest cause of a change.
func (s split) testsInput() bool { return s.of != nil && UsesSource(s.of.Expr, model.FromSent) }

// guards reports whether an expression reads the tested operand, as in "null if there is no name, else the name".
func (s split) guards(x model.Expr) bool {
	return s.of != nil && Uses(x, func(inner model.Expr) bool { return inner.String() == s.of.String() })
}
