package failures

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A failure is a failed call, as the rules that propose its causes see it.
type failure struct {
	route *facts.Route
	env   *model.Env
	// text is the error's, in lower case.
	text string
}

// A rule proposes causes by looking at the whole call, at one member of its body, or at one parameter of its query.
// It need not check that they hold.
type (
	callRule      = rule[failure, []candidateCause]
	memberRule    = rule[sentMember, []candidateCause]
	parameterRule = rule[parameter, []candidateCause]
)

// The rules that propose causes. Of two causes that an error's text supports equally, the earlier one wins.
var (
	callRules   = []callRule{brokenBody, pagePastEnd, staleVersion, rowExists, unwrappedBody}
	memberRules = []memberRule{
		emptyMember, mistypedMember, unknownReference, takenValue, alteredMember, moreThanIsLeft, memberOutOfRange, refusedNumber,
		misspelledMember, wrongLength, unlistedMember, unusualChoice, unwantedMember,
	}
	rowRules       = []callRule{valueNotHeld, rowInUse, rowInWrongState}
	parameterRules = []parameterRule{
		parameterOutOfRange, mistypedParameter, unlistedParameter, unknownSortField, unknownDirection, unwantedParameter,
	}
)

// candidateCauses returns the usual causes of a failure, the likeliest first.
func candidateCauses(f failure) []candidateCause {
	all := propose(f, callRules...)
	if f.route.Write != nil {
		for _, member := range membersOf(f) {
			all = append(all, propose(member, memberRules...)...)
		}
		all = append(all, propose(f, absentMember)...)
		all = pick.Preferring(all, func(c candidateCause) bool { return !c.kind.isLastResort() })
		all = append(all, propose(f, rowRules...)...)
	}
	for _, pair := range model.Unpack(f.env.Request.Pairs) {
		all = append(all, propose(newParameter(f.route, pair.Name, pair.Value, f.text), parameterRules...)...)
	}
	return append(all, propose(f, absentParameter)...)
}

// propose returns what some rules propose, each cause marked with its rule.
func propose[T any](subject T, rules ...rule[T, []candidateCause]) []candidateCause {
	var all []candidateCause
	for _, r := range rules {
		for _, cause := range r.apply(subject) {
			cause.by = r.Rule
			all = append(all, cause)
		}
	}
	return all
}

// one returns a single cause as a rule's proposal.
func one(cause candidateCause) []candidateCause { return []candidateCause{cause} }
