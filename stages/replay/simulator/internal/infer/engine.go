package infer

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A hypothesis suggests how a hole might be filled. It never judges its own suggestions.
type hypothesis struct {
	name    string
	propose func(h *hole, try func(model.Expr) bool)
}

// hypotheses returns them all, the simplest and best attested first.
func hypotheses() []hypothesis {
	return []hypothesis{
		{"rows", proposeRows},
		{"copy", proposeSamePlace},
		{"copy", proposeNamedCopy},
		{"clock", proposeClock},
		{"text", proposeKeyText},
		{"copy", proposeTellingCopy},
		{"function", proposeEncoding},
		{"sequence", proposeSequence},
		{"text", proposeText},
		{"unique", proposeUnique},
		{"token", proposeToken},
		{"constant", proposeConstant},
		{"copy", proposeAnyCopy},
		{"function", proposeFunction},
		{"arithmetic", proposeArithmetic},
		{"each", proposeEach},
		{"parts", proposeParts},
		{"choice", proposeChoice},
		{"condition", proposeCondition},
	}
}

// A hole is one open question, such as the value of a field, with its examples.
type hole struct {
	*scope
	// at is the place of the value, from the column or the answer's root.
	at path
	// cases indexes the scope's examples, and wants holds the value that each must give.
	cases []int
	wants []value
	// branched says that a condition has already split the examples.
	branched bool
	// tested is the value that the condition is about, and keyOnly limits a text to the row's key.
	tested  *atom
	keyOnly bool
	named   *word
	// nearest is the best expression so far, which leaves some parts unexplained.
	nearest model.Expr
}

// A solution fills a hole. Unless it is exact, it has model.Unexplained in the places that no rule fits.
type solution struct {
	model.Expr
	hypothesis string
	exact      bool
}

// solve keeps the first candidate that gives every example's value.
func (h *hole) solve() solution {
	for _, hyp := range hypotheses() {
		var found model.Expr
		hyp.propose(h, func(x model.Expr) bool {
			if solved, ok := x.(solvedParts); ok && found == nil {
				found = solved.Expr
			} else if h.budget--; found == nil && h.budget >= 0 && h.fits(x) {
				found = x
			}
			return found != nil || h.budget < 0
		})
		if found != nil {
			return solution{found, hyp.name, true}
		}
	}
	if narrow := h.inFirstCapture(); narrow != nil {
		if solved := narrow.solve(); solved.exact {
			return solved
		}
	}
	if h.nearest != nil {
		return solution{h.nearest, "parts", false}
	}
	if h.isConstant() {
		return solution{model.Const{Value: h.wants[0]}, "constant", true}
	}
	return solution{model.Unexplained{Const: model.Const{Value: usual(h.wants)}}, "", false}
}

func (h *hole) fits(x model.Expr) bool {
	var env model.Env
	for i, at := range h.cases {
		env = *h.examples[at].env
		if env.Hint = h.wants[i]; !jsonview.Equal(x.Eval(&env), h.wants[i]) {
			return false
		}
	}
	return true
}

// name returns the name of the member that the hole is, or is an element of.
func (h *hole) name() string {
	for _, token := range slices.Backward(h.at) {
		if token != "" && (token[0] < '0' || token[0] > '9') {
			return label(token)
		}
	}
	return ""
}

// inner returns the hole one step inside this one.
func (h *hole) inner(token string) *hole {
	inner := &hole{scope: h.scope, at: h.at.Then(token), cases: h.cases, branched: h.branched, tested: h.tested, wants: make([]value, len(h.wants))}
	for i, want := range h.wants {
		inner.wants[i] = path{token}.In(want)
	}
	return inner
}

func (h *hole) isConstant() bool {
	return every(h.wants, func(v value) bool { return jsonview.Equal(v, h.wants[0]) })
}

func (h *hole) allOfKind(kind jsonview.Kind) bool {
	return every(h.wants, func(v value) bool { return v.Kind() == kind })
}

// pivot returns the position of the example with the longest value, which says most.
func (h *hole) pivot() (best int) {
	for i, want := range h.wants {
		if len(want.Raw()) > len(h.wants[best].Raw()) {
			best = i
		}
	}
	return best
}

// support returns a call for each different value that the examples have; for a constant, for each example.
func (h *hole) support() (calls []*call) {
	seen, constant := map[string]bool{}, h.isConstant()
	for i, want := range h.wants {
		if constant || !seen[want.Raw()] {
			seen[want.Raw()], calls = true, append(calls, h.examples[h.cases[i]].call)
		}
	}
	return calls
}

// usual returns the value that most have, or else a blank one of their kind.
func usual(values []value) value {
	var raws ballot[string]
	for _, v := range values {
		raws.add(v.Raw())
	}
	raw, votes := raws.winner()
	common := first(values, func(v value) bool { return v.Raw() == raw })
	if blank := first(values, func(v value) bool { return v.Exists() && model.IsBlank(v) }); 2*votes <= len(values) && blank.Exists() {
		return blank
	}
	return common
}

func uses(x model.Expr, holds func(model.Expr) bool) (found bool) {
	model.Walk(x, func(inner model.Expr) { found = found || holds(inner) })
	return found
}

func usesSource(x model.Expr, source model.Source) bool {
	return uses(x, func(inner model.Expr) bool { f, ok := inner.(model.Field); return ok && f.Source == source })
}

func isUnexplained(x model.Expr) bool {
	_, ok := x.(model.Unexplained)
	return ok
}

// isOwn reports whether the examples have one telling value that no other row holds. It then cannot be a constant, so
// even a value that does not vary may explain it.
func (h *hole) isOwn() bool {
	if h.table == nil || !h.isConstant() || h.wants[0].Kind() != jsonview.String || !isDistinctive(h.wants[0]) {
		return false
	}
	var holders []*entity
	others := 0
	for _, v := range h.table.sampled {
		if held := v.row.At(h.at); jsonview.Equal(held, h.wants[0]) {
			holders = appendNew(holders, v.entity)
		} else if !model.IsBlank(held) {
			others++
		}
	}
	return len(holders) < 2 && others > 1 && !some(h.table.categories, func(term model.Term) bool { return slices.Equal(term.Paths[0], h.at) })
}
