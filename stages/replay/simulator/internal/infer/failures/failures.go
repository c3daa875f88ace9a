// Package failures learns when the application answers with an error, and what the error says.
//
// It needs each route's handler and write target, and the history, which gives the state that each call found.
// It gives each model.KeyLookup its Missing reply and each model.Handler its Guards.
//
// The steps are:
//
//  1. Sort the failed calls. One whose path names a row that is not there is a miss. Any other needs a cause.
//  2. Give each path parameter its answer for a key that names nothing (missing.go).
//  3. For each other failure, propose causes (cause_rules.go). Keep those that hold for it and for no success of its
//     route (successes.go), and make a guard of the one that the error's text best supports (cause.go, guard.go).
//  4. Assume that other routes and fields have like guards (assume*.go), with the error reworded to fit (wording.go).
//  5. Give each error a fresh id, if the application does (fresh_ids.go).
//
// To add a cause, write its rule in a new file, and add a line to a list in cause_rules.go and a case to the tests.
// The lists in missing.go and assume.go take new rules in the same way.
package failures

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// maxFailures is how many of a route's failed calls are explained. It is a cap on work.
const maxFailures = 32

// Learn runs the phase.
func Learn(app *facts.App) {
	misses, rejections := sortFailures(app)
	learnMissing(app, misses)
	learnGuards(app, rejections)
	learnErrorIDs(app)
}

// Rules returns every rule of the phase.
func Rules() []decide.Rule {
	return slices.Concat(
		rulesOf(missRules), []decide.Rule{assumeUsualMiss},
		rulesOf(callRules), rulesOf(memberRules), []decide.Rule{absentMember.Rule}, rulesOf(rowRules),
		rulesOf(parameterRules), []decide.Rule{absentParameter.Rule, sameRequest},
		rulesOf(routeAssumptions), []decide.Rule{assumeLikeParameter}, rulesOf(memberAssumptions), []decide.Rule{assumeTitleNeeded, freshErrorID},
	)
}

// A rule is a named function from what it looks at to what it concludes.
type rule[In, Out any] struct {
	decide.Rule
	apply func(In) Out
}

func rulesOf[In, Out any](list []rule[In, Out]) []decide.Rule {
	var all []decide.Rule
	for _, r := range list {
		all = append(all, r.Rule)
	}
	return all
}

// sortFailures returns the misses by the table that lacked the row, and the other errors by route.
func sortFailures(app *facts.App) (misses map[*facts.Table][]miss, rejections map[*facts.Route][]solve.Example) {
	misses = map[*facts.Table][]miss{}
	rejections = map[*facts.Route][]solve.Example{}
	for _, r := range app.Routes {
		failed := pick.Filter(r.Calls, func(c *facts.Call) bool { return isAboutRequest(c) || isEmptyRead(c) })
		for _, c := range pick.Sample(failed, maxFailures) {
			example, step := exampleIn(app.StateBefore(c), c)
			addPage(example)
			if m, ok := asMiss(example, step); ok {
				t := r.Params[step].Table
				misses[t] = append(misses[t], m)
			} else if c.Outcome.Failed() && !lostItsRow(c) {
				rejections[r] = append(rejections[r], example)
			}
		}
	}
	return misses, rejections
}

// isAboutRequest reports whether a call failed for what it asked, and not for who asked or how often.
func isAboutRequest(c *facts.Call) bool {
	return c.Outcome.Failed() && c.Outcome != protocol.Unauthenticated && c.Outcome != protocol.Throttled
}

// isEmptyRead reports whether a read by key succeeded with nothing to show.
func isEmptyRead(c *facts.Call) bool {
	if !c.Succeeded() || c.Route.Intent != protocol.Read || c.Route.LastParam() == nil {
		return false
	}
	return c.Response.JSON.Kind() == jsonview.Null || c.Outcome == protocol.DoneEmpty
}

// lostItsRow reports whether a plain read found nothing where the history has a row. Some write that was not recorded
// removed it, so the failure is no rule about the read.
func lostItsRow(c *facts.Call) bool {
	h := c.Route.Handler
	return c.Outcome == protocol.NotFound && h.Reads && h.Target == model.PathRow && len(c.Sent.Pairs) == 0
}
