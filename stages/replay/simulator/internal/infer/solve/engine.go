package solve

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Problem is one open question, such as the value of a field, with its examples.
type Problem struct {
	*Scope
	// at is the place of the value, from the column or the answer's root.
	At model.Path
	// cases indexes the scope's examples, and wants holds the value that each must give.
	Cases    []int
	Expected []jsonview.Value
	// branched says that a condition has already split the examples.
	Branched bool
	// tested is the value that the condition is about, and keyOnly limits a text to the row's key.
	tested  *Operand
	keyOnly bool
	named   *word
	// nearest is the best expression so far, which leaves some parts unexplained.
	nearest model.Expr
}

// A Solution fills a hole. Unless it is exact, it has model.Unexplained in the places that no rule fits.
type Solution struct {
	model.Expr
	// By is the rule that gave it.
	By         decide.Rule
	Hypothesis string
	Exact      bool
}

// Solve keeps the first candidate that gives every example's value.
func (h *Problem) Solve() Solution {
	for _, hyp := range hypotheses {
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
			return Solution{found, hyp.Rule, hyp.kind, true}
		}
	}
	if narrow := h.inFirstCapture(); narrow != nil {
		if solved := narrow.Solve(); solved.Exact {
			return solved
		}
	}
	if h.nearest != nil {
		return Solution{h.nearest, partsRule, "parts", false}
	}
	if h.IsConstant() {
		return Solution{model.Const{Value: h.Expected[0]}, constantRule, "constant", true}
	}
	return Solution{model.Unexplained{Const: model.Const{Value: usual(h.Expected)}}, usualValueRule, "", false}
}

func (h *Problem) fits(x model.Expr) bool {
	var env model.Env
	for i, at := range h.Cases {
		env = *h.Examples[at].Env
		if env.Hint = h.Expected[i]; !jsonview.Equal(x.Eval(&env), h.Expected[i]) {
			return false
		}
	}
	return true
}

// Name returns the name of the member that the hole is, or is an element of.
func (h *Problem) Name() string {
	for _, token := range slices.Backward(h.At) {
		if token != "" && (token[0] < '0' || token[0] > '9') {
			return words.Label(token)
		}
	}
	return ""
}

// inner returns the hole one step inside this one.
func (h *Problem) inner(token string) *Problem {
	inner := &Problem{Scope: h.Scope, At: h.At.Then(token), Cases: h.Cases, Branched: h.Branched, tested: h.tested, Expected: make([]jsonview.Value, len(h.Expected))}
	for i, want := range h.Expected {
		inner.Expected[i] = model.Path{token}.In(want)
	}
	return inner
}

func (h *Problem) IsConstant() bool {
	return pick.Every(h.Expected, func(v jsonview.Value) bool { return jsonview.Equal(v, h.Expected[0]) })
}

func (h *Problem) AllOfKind(kind jsonview.Kind) bool {
	return pick.Every(h.Expected, func(v jsonview.Value) bool { return v.Kind() == kind })
}

// Pivot returns the position of the example with the longest value, which says most.
func (h *Problem) Pivot() (best int) {
	for i, want := range h.Expected {
		if len(want.Raw()) > len(h.Expected[best].Raw()) {
			best = i
		}
	}
	return best
}

// Support returns a call for each different value that the examples have; for a constant, for each example.
func (h *Problem) Support() (calls []*facts.Call) {
	seen, constant := map[string]bool{}, h.IsConstant()
	for i, want := range h.Expected {
		if constant || !seen[want.Raw()] {
			seen[want.Raw()], calls = true, append(calls, h.Examples[h.Cases[i]].Call)
		}
	}
	return calls
}

// usual returns the value that most have, or else a blank one of their kind.
func usual(values []jsonview.Value) jsonview.Value {
	var raws pick.Ballot[string]
	for _, v := range values {
		raws.Add(v.Raw())
	}
	raw, votes := raws.Winner()
	common := pick.First(values, func(v jsonview.Value) bool { return v.Raw() == raw })
	if blank := pick.First(values, func(v jsonview.Value) bool { return v.Exists() && model.IsBlank(v) }); 2*votes <= len(values) && blank.Exists() {
		return blank
	}
	return common
}

func Uses(x model.Expr, holds func(model.Expr) bool) (found bool) {
	model.Walk(x, func(inner model.Expr) { found = found || holds(inner) })
	return found
}

func UsesSource(x model.Expr, source model.Source) bool {
	return Uses(x, func(inner model.Expr) bool { f, ok := inner.(model.Field); return ok && f.Source == source })
}

func IsUnexplained(x model.Expr) bool {
	_, ok := x.(model.Unexplained)
	return ok
}

// isOwn reports whether the examples have one telling value that no other row holds. It then cannot be a constant, so
// even a value that does not vary may explain it.
func (h *Problem) isOwn() bool {
	if h.Table == nil || !h.IsConstant() || h.Expected[0].Kind() != jsonview.String || !layout.IsDistinctive(h.Expected[0]) {
		return false
	}
	var holders []*facts.Entity
	others := 0
	for _, v := range h.Table.Sampled {
		if held := v.Row.At(h.At); jsonview.Equal(held, h.Expected[0]) {
			holders = pick.AppendNew(holders, v.Entity)
		} else if !model.IsBlank(held) {
			others++
		}
	}
	return len(holders) < 2 && others > 1 && !pick.Some(h.Table.Categories, func(term model.Term) bool { return slices.Equal(term.Paths[0], h.At) })
}

// inFirstCapture returns the hole with the first capture's examples alone, or nil if that changes nothing. A further
// capture's state is partly guessed, so where no rule fits them all, one that fits the first capture stands.
func (h *Problem) inFirstCapture() *Problem {
	narrow := &Problem{Scope: h.Scope, At: h.At, Branched: h.Branched}
	for i, at := range h.Cases {
		if c := h.Examples[at].Call; c == nil || c.Capture == 0 {
			narrow.Cases, narrow.Expected = append(narrow.Cases, at), append(narrow.Expected, h.Expected[i])
		}
	}
	if len(narrow.Cases) == 0 || len(narrow.Cases) == len(h.Cases) {
		return nil
	}
	return narrow
}
