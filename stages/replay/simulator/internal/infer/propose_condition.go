package infer

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A split is a test, and whether it is of a kind that often decides a value.
type split struct {
	model.Condition
	likely bool
	of     *atom
}

// proposeCondition suggests one test that chooses between two rules.
func proposeCondition(h *hole, try func(model.Expr) bool) {
	const mostSplits = 24
	if h.branched || h.allOfKind(jsonview.Object) || h.isConstant() || !h.maySplit() {
		return
	}
	tried := map[string]bool{}
	for _, test := range preferring(preferring(h.splits(), split.isSent), func(s split) bool { return s.likely }) {
		var sides [2]*hole
		var pattern []byte
		for i := range sides {
			sides[i] = &hole{scope: h.scope, at: h.at, branched: true, tested: test.of}
		}
		for i, at := range h.cases {
			side := 1
			if test.Holds(h.examples[at].env) {
				side = 0
			}
			sides[side].cases, sides[side].wants, pattern = append(sides[side].cases, at), append(sides[side].wants, h.wants[i]), append(pattern, byte(side))
		}
		least := min(len(sides[0].cases), len(sides[1].cases))
		if least == 0 || tried[string(pattern)] || len(tried) == mostSplits || h.budget < 0 {
			continue
		}
		then := sides[0].solve()
		if !then.exact {
			tried[string(pattern)] = true
			continue
		}
		otherwise := sides[1].solve()
		readsTested := test.of != nil && uses(otherwise.Expr, func(x model.Expr) bool { return x.String() == test.of.String() })
		_, thenNow := then.Expr.(model.Now)
		if _, elseNow := otherwise.Expr.(model.Now); thenNow && elseNow {
			return // any split of clocks fits, so none shows anything
		}
		if tried[string(pattern)] = !otherwise.exact; otherwise.exact && (test.likely || readsTested || least > 2) {
			try(solvedParts{model.If{Test: test.Condition, Then: then.Expr, Else: otherwise.Expr}})
			return
		}
	}
}

// splits returns the tests that tell some of the hole's examples from the others.
func (h *hole) splits() (splits []split) {
	const fewValues = 4
	for _, a := range filter(h.usable(), h.varies) {
		var values ballot[string]
		byRaw, blank, absent := map[string]value{}, false, false
		for _, i := range h.cases {
			v := h.value(a, i)
			byRaw[v.Raw()], blank, absent = v, blank || model.IsBlank(v), absent || !v.Exists()
			values.add(v.Raw())
		}
		_, isLookup := a.Expr.(model.Lookup)
		field, isField := a.Expr.(model.Field)
		if isLookup || isField && (len(field.Path) > 1 && !stateWords.inside(a.name) || field.Source == model.FromParent) {
			continue
		}
		likely := stateWords.inside(a.name) || a.suits(h.word())
		if absent && a.column == "" {
			_, isQuery := a.Expr.(model.Query)
			splits = append(splits, split{model.Absent(a.Expr), likely || isQuery, a})
		}
		if blank {
			splits = append(splits, split{model.Blank(a.Expr), likely || a.hints != nil, a})
		}
		slices.SortStableFunc(values.choices, func(x, y string) int { return values.votes[y] - values.votes[x] })
		for _, raw := range values.choices {
			if v := byRaw[raw]; len(values.choices) <= fewValues && v.Kind() == jsonview.String && len(raw) < 24 && !looksRandom(v.Text()) {
				splits = append(splits, split{model.Is(a.Expr, v), likely, nil})
			}
		}
	}
	return splits
}

// isSent reports whether a test is of what the call sent, which is the likeliest cause of a change.
func (s split) isSent() bool { return s.of != nil && usesSource(s.of.Expr, model.FromSent) }

// maySplit rules out, cheaply, the many values that are simply data: a side of a condition is as a rule blank, or a
// constant that most examples have, or a text that starts as the others do.
func (h *hole) maySplit() bool {
	const few, prefix = 8, len(`"http`)
	var raws, starts ballot[string]
	for _, want := range h.wants {
		raws.add(want.Raw())
		starts.add(want.Raw()[:min(len(want.Raw()), prefix)])
	}
	_, votes := raws.winner()
	return len(h.wants) <= few || some(h.wants, model.IsBlank) || len(raws.choices) == 2 || 2*votes > len(h.wants) ||
		len(starts.choices) == 1 && h.allOfKind(jsonview.String) && !isClock(h.wants[0])
}
