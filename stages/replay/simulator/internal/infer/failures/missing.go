package failures

import (
	"fmt"
	"strconv"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/replies"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A miss is a call that named a row which was not there.
type miss struct {
	solve.Example
	// step is the path parameter that named it.
	step int
	// by is the rule that took the answer for a miss.
	by decide.Rule
}

// A missRule says whether the answer to a call whose path names no known row means that the row is missing.
// It may instead be about what was sent, to a row that the capture happens not to show.
type missRule = rule[*facts.Call, bool]

// missRules are tried in order.
var missRules = []missRule{missingByOutcome, missingByEmptyAnswer, missingByOtherError}

var missingByOutcome = missRule{
	Rule: decide.Rule{
		Name:    "missing-by-outcome",
		Doc:     "not found, gone or forbidden, for a key that names no known row, is the answer for a missing row",
		Example: `GET /books/99 => 404 {"error": "no book 99"}`,
	},
	apply: func(c *facts.Call) bool {
		return c.Outcome == protocol.NotFound || c.Outcome == protocol.Gone || c.Outcome == protocol.Forbidden
	},
}

var missingByEmptyAnswer = missRule{
	Rule: decide.Rule{
		Name:    "missing-by-empty-answer",
		Doc:     "a success with nothing in it, for a key that names no known row, is the answer for a missing row",
		Example: `GET /books/99 => 200 null`,
	},
	apply: func(c *facts.Call) bool { return isEmptyRead(c) && blamesPath(c) },
}

var missingByOtherError = missRule{
	Rule: decide.Rule{
		Name:    "missing-by-other-error",
		Doc:     "another error is the answer for a missing row if the call sent nothing else, or the text says so",
		Example: `GET /books/99 => 400 {"error": "bad id"}`,
	},
	apply: func(c *facts.Call) bool {
		switch c.Outcome {
		case protocol.Unsupported, protocol.Conflict, protocol.WrongFormat:
			return false // These name another cause.
		}
		return c.Outcome.Failed() && blamesPath(c)
	},
}

// blamesPath reports whether a call had no body to be wrong, or its answer speaks of something that is not there.
func blamesPath(c *facts.Call) bool {
	return c.Sent.Body.Kind == evidence.NoBody || unknown.cuedBy(errorText(c))
}

// asMiss returns a failure as a miss, if it stopped at a path parameter and a rule reads its answer that way.
func asMiss(e solve.Example, step int) (miss, bool) {
	if step >= len(e.Call.Route.Params) {
		return miss{}, false
	}
	for _, r := range missRules {
		if r.apply(e.Call) {
			return miss{Example: e, step: step, by: r.Rule}, true
		}
	}
	return miss{}, false
}

// isLast reports whether what was missing is what the path ends with, rather than a parent.
func (m miss) isLast() bool { return m.Call.Route.Params[m.step] == m.Call.Route.LastParam() }

func (m miss) isRead() bool { return m.Call.Intent == protocol.Read }

// learnMissing gives each parameter its answer for a key that names nothing: that of the most similar call which missed
// a row of its table, or else the one that the application gives most.
func learnMissing(app *facts.App, misses map[*facts.Table][]miss) {
	accepted := map[*facts.Table][]miss{}
	var typical []miss
	for _, t := range app.Tables {
		if len(misses[t]) == 0 {
			continue
		}
		best := pick.Preferring(pick.Preferring(misses[t], miss.isRead), miss.isLast)[0]
		if acceptMiss(app, t, best, misses[t]) {
			accepted[t] = misses[t]
			typical = append(typical, best)
		}
	}
	usual, hasUsual := usualMiss(app, typical)

	for _, r := range app.Routes {
		for step, param := range r.Params {
			similar := mostSimilar(accepted[param.Table], r, step)
			switch {
			case len(similar) > 0 && (!hasUsual || similar[0].speaksFor(r, param)):
				r.Handler.Lookups[step].Missing = withVerbOf(app, r, similar[0], missingReply(app, similar, step))
			case hasUsual && param.Table != nil:
				r.Handler.Lookups[step].Missing = withVerbOf(app, r, usual, missingReplyFor(app, usual, param.Table, step))
			}
		}
	}
}

// withVerbOf puts a route's own verb in a reply that was learned from another route's miss.
//
//	"cannot update book 9" becomes "cannot delete book 9"
func withVerbOf(app *facts.App, r *facts.Route, m miss, reply *model.Reply) *model.Reply {
	swaps := verbSwaps(app, m.Call, r)
	if len(swaps) == 0 {
		return reply
	}
	if reply.Body == nil {
		reply.Body = model.Const{Value: errorBody(m.Call)}
	}
	reply.Body = model.Reworded{Of: reply.Body, Swaps: swaps}
	return reply
}

// acceptMiss decides that a table's missing rows are answered as one of its misses was.
func acceptMiss(app *facts.App, t *facts.Table, best miss, all []miss) bool {
	var support []*facts.Call
	for _, m := range all {
		if m.Call.Status == best.Call.Status {
			support = append(support, m.Call)
		}
	}
	return decide.Accept(app, decide.Decision{
		About: decide.Table(t), Question: "missing", By: best.by, Hypothesis: "missing",
		Text:    "one that is not there gets " + strconv.Itoa(best.Call.Status),
		Support: support,
		Settle:  "read another of " + t.Name + " that is not there",
	})
}

var assumeUsualMiss = decide.Rule{
	Name:    "assume-usual-miss",
	Doc:     "a table that was never missed answers as most of the others do, with its own name and key",
	Example: `GET /books/99 => 404 "no book 99", so GET /authors/7 => 404 "no author 7"`,
}

// usualMiss returns the first of the tables' typical misses whose answer most of them share.
func usualMiss(app *facts.App, typical []miss) (miss, bool) {
	var patterns pick.Ballot[string]
	first := map[string]miss{}
	for _, m := range pick.Filter(typical, miss.isLast) {
		pattern := m.pattern()
		patterns.Add(pattern)
		if patterns.Votes[pattern] == 1 {
			first[pattern] = m
		}
	}
	usual, votes := patterns.Winner()
	if votes == 0 {
		return miss{}, false
	}
	return first[usual], decide.Accept(app, decide.Decision{
		About: decide.Every("table"), Question: "missing", By: assumeUsualMiss, Hypothesis: "missing",
		Text:   "a missing entity gets the answer that others got",
		Settle: "read one of each kind that is not there",
	})
}

// pattern returns what the answers of different tables share if they differ only in the key and the table's name.
//
//	"no book 99" and "no author 7" are both "no thing "
func (m miss) pattern() string {
	c := m.Call
	blank := model.Const{Value: model.Str("")}
	swaps := []model.Swap{{Old: c.Sent.Path, New: blank}, {Old: c.Sent.Args[len(c.Sent.Args)-1], New: blank}}
	swaps = append(swaps, nounSwaps(c.Route.Params[m.step].Table.Name, "thing")...)
	reworded := model.Reworded{Of: model.Const{Value: model.Str(c.Response.Text)}, Swaps: swaps}
	return fmt.Sprint(c.Status, reworded.Eval(&model.Env{}).Text())
}

// speaksFor reports whether a miss in a parameter's own table is a better guide than the application's usual answer.
// A missing parent may be answered in a way of its own, so it speaks only for other parents.
func (m miss) speaksFor(r *facts.Route, param *facts.PathParam) bool {
	if m.isLast() || m.Call.Route == r {
		return true
	}
	return param != r.LastParam() && m.Call.Route.Handler.Reads == r.Handler.Reads
}

// mostSimilar returns the misses of the one route and parameter that are most like a parameter of a route.
func mostSimilar(misses []miss, r *facts.Route, step int) []miss {
	if len(misses) == 0 {
		return nil
	}
	param := r.Params[step]
	// Each likeness outweighs all those before it.
	likenesses := []func(miss) bool{
		miss.isRead,
		func(m miss) bool { return m.Call.Request.Method == r.Tool.Method },
		func(m miss) bool { return m.Call.Route.Params[m.step] == param },
		func(m miss) bool { return m.isLast() == (param == r.LastParam()) },
		func(m miss) bool { return m.Call.Route == r },
	}
	for _, alike := range likenesses {
		misses = pick.Preferring(misses, alike)
	}
	best := misses[0]
	return pick.Filter(misses, func(m miss) bool { return m.Call.Route == best.Call.Route && m.step == best.step })
}

// missingReplyFor makes one table's answer speak of another, whose key is at a step of the path.
func missingReplyFor(app *facts.App, m miss, t *facts.Table, step int) *model.Reply {
	swaps := []model.Swap{{Old: m.Call.Sent.Args[m.step], New: model.Arg(step)}}
	swaps = append(swaps, nounSwaps(m.Call.Route.LastParam().Table.Name, t.Name)...)
	return rewordedReply(app, m.Example, errorBody(m.Call), swaps)
}

// missingReply learns the answer of some misses, for a route that has the key at a step of its own.
func missingReply(app *facts.App, misses []miss, step int) *model.Reply {
	const maxExamples = 8 // A cap on work.
	if len(misses) == 1 || misses[0].step != step {
		// One answer cannot show what varies, and answers to another path have their keys elsewhere.
		return rewordedMiss(app, misses[0], step)
	}
	scope := &solve.Scope{}
	for _, m := range pick.Sample(misses, maxExamples) {
		scope.Examples = append(scope.Examples, m.Example)
	}
	scope.Add(solve.Operand{Expr: model.RequestPath{}, FromRequest: true})
	for i := step; i >= 0; i-- {
		scope.Add(solve.Operand{Expr: model.Arg(i), FromRequest: true})
	}
	return replies.LearnReply(app, scope)
}

// rewordedMiss answers as one miss was answered, with the new call's keys in the place of the recorded ones.
func rewordedMiss(app *facts.App, m miss, step int) *model.Reply {
	swaps := []model.Swap{{Old: m.Call.Sent.Args[m.step], New: model.Arg(step)}}
	for i, parentKey := range m.Call.Sent.Args[:m.step] {
		if m.step == step && layout.IsDistinctive(model.Str(parentKey)) {
			swaps = append(swaps, model.Swap{Old: parentKey, New: model.Arg(i)})
		}
	}
	return rewordedReply(app, m.Example, errorBody(m.Call), swaps)
}
