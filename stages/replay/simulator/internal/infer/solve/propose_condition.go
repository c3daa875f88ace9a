package solve

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A split is a test, and whether it is of a kind that often decides a value.
type split struct {
	model.Condition
	likely bool
	of     *Operand
}

// proposeCondition suggests one test that chooses between two rules.
func proposeCondition(h *Problem, try func(model.Expr) bool) {
	const mostSplits = 24
	if h.Branched || h.AllOfKind(jsonview.Object) || h.IsConstant() || !h.maySplit() {
		return
	}
	tried := map[string]bool{}
	for _, test := range pick.Preferring(pick.Preferring(h.splits(), split.isSent), func(s split) bool { return s.likely }) {
		var sides [2]*Problem
		var pattern []byte
		for i := range sides {
			sides[i] = &Problem{Scope: h.Scope, At: h.At, Branched: true, tested: test.of}
		}
		for i, at := range h.Cases {
			side := 1
			if test.Holds(h.Examples[at].Env) {
				side = 0
			}
			sides[side].Cases, sides[side].Expected, pattern = append(sides[side].Cases, at), append(sides[side].Expected, h.Expected[i]), append(pattern, byte(side))
		}
		least := min(len(sides[0].Cases), len(sides[1].Cases))
		if least == 0 || tried[string(pattern)] || len(tried) == mostSplits || h.budget < 0 {
			continue
		}
		then := sides[0].Solve()
		if !then.Exact {
			tried[string(pattern)] = true
			continue
		}
		otherwise := sides[1].Solve()
		readsTested := test.of != nil && Uses(otherwise.Expr, func(x model.Expr) bool { return x.String() == test.of.String() })
		_, thenNow := then.Expr.(model.Now)
		if _, elseNow := otherwise.Expr.(model.Now); thenNow && elseNow {
			return // any split of clocks fits, so none shows anything
		}
		if tried[string(pattern)] = !otherwise.Exact; otherwise.Exact && (test.likely || readsTested || least > 2) {
			try(solvedParts{model.If{Test: test.Condition, Then: then.Expr, Else: otherwise.Expr}})
			return
		}
	}
}

// splits returns the tests that tell some of the hole's examples from the others.
func (h *Problem) splits() (splits []split) {
	const fewValues = 4
	for _, a := range pick.Filter(h.usable(), h.varies) {
		var values pick.Ballot[string]
		byRaw, blank, absent := map[string]jsonview.Value{}, false, false
		for _, i := range h.Cases {
			v := h.Value(a, i)
			byRaw[v.Raw()], blank, absent = v, blank || model.IsBlank(v), absent || !v.Exists()
			values.Add(v.Raw())
		}
		_, isLookup := a.Expr.(model.Lookup)
		field, isField := a.Expr.(model.Field)
		if isLookup || isField && (len(field.Path) > 1 && !words.States.Inside(a.Name) || field.Source == model.FromParent) {
			continue
		}
		likely := words.States.Inside(a.Name) || a.suits(h.word())
		if absent && a.Column == "" {
			_, isQuery := a.Expr.(model.Query)
			splits = append(splits, split{model.Absent(a.Expr), likely || isQuery, a})
		}
		if blank {
			splits = append(splits, split{model.Blank(a.Expr), likely || a.Hints != nil, a})
		}
		slices.SortStableFunc(values.Choices, func(x, y string) int { return values.Votes[y] - values.Votes[x] })
		for _, raw := range values.Choices {
			if v := byRaw[raw]; len(values.Choices) <= fewValues && v.Kind() == jsonview.String && len(raw) < 24 && !words.LooksRandom(v.Text()) {
				splits = append(splits, split{model.Is(a.Expr, v), likely, nil})
			}
		}
	}
	return splits
}

// isSent reports whether a test is of what the call sent, which is the likeliest cause of a change.
func (s split) isSent() bool { return s.of != nil && UsesSource(s.of.Expr, model.FromSent) }

// maySplit rules out, cheaply, the many values that are simply data: a side of a condition is as a rule blank, or a
// constant that most examples have, or a text that starts as the others do.
func (h *Problem) maySplit() bool {
	const few, prefix = 8, len(`"http`)
	var raws, starts pick.Ballot[string]
	for _, want := range h.Expected {
		raws.Add(want.Raw())
		starts.Add(want.Raw()[:min(len(want.Raw()), prefix)])
	}
	_, votes := raws.Winner()
	return len(h.Expected) <= few || pick.Some(h.Expected, model.IsBlank) || len(raws.Choices) == 2 || 2*votes > len(h.Expected) ||
		len(starts.Choices) == 1 && h.AllOfKind(jsonview.String) && !layout.IsClock(h.Expected[0])
}
