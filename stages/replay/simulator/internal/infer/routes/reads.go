package routes

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A readRule recognises, by what it is called, a submission that only reads.
type readRule struct {
	decide.Rule
	reads func(*facts.Route) bool
}

// readRules are tried in order. The first that holds decides.
var readRules = []readRule{readByQueryDocument, readByNoun, readByFilter}

// markRead decides whether a route's submissions only read.
func markRead(app *facts.App, r *facts.Route) {
	if r.Intent != protocol.Submit || r.Binding != nil {
		return
	}
	at := slices.IndexFunc(readRules, func(rule readRule) bool { return rule.reads(r) })
	if at < 0 {
		return
	}
	r.Handler.Reads = decide.Structure(app, decide.Decision{
		About: decide.Route(r), Question: "reads", By: readRules[at].Rule, Text: "only reads", Support: r.Calls,
	})
}

var readByQueryDocument = readRule{
	Rule: decide.Rule{
		Name:    "read-by-query-document",
		Doc:     "an operation that is no procedure reads, unless it says that it is a mutation",
		Example: `POST /graphql {"query": "{ books { id } }"}`,
	},
	reads: func(r *facts.Route) bool {
		return r.IsRPC() && !protocol.IsProcedure(r.Tool.Operation) && !protocol.DeclaresMutation(&r.Calls[0].Request)
	},
}

var readByNoun = readRule{
	Rule: decide.Rule{
		Name:    "read-by-noun",
		Doc:     "a submission reads if its address ends in a word for a query, and it never created anything",
		Example: `POST /books/search {"q": "tides"} => 200`,
	},
	reads: func(r *facts.Route) bool {
		first, _, _ := strings.Cut(r.Noun(), "-") // as in "count-books"
		return mayRead(r) && (words.Queries.Has(r.Noun()) || first == "count" || first == "paginate")
	},
}

// mayRead reports whether a plain submission names no row, and never created one.
func mayRead(r *facts.Route) bool {
	created := pick.Some(r.Calls, func(c *facts.Call) bool { return c.Outcome == protocol.Created })
	return !r.IsRPC() && r.LastParam() == nil && !created
}

var readByFilter = readRule{
	Rule: decide.Rule{
		Name:    "read-by-filter",
		Doc:     "a submission reads if it sends a filter and no new values, its name has no verb that writes, and it gets no receipt",
		Example: `POST /books/history {"books": {"year": {"gt": 1990}}} => 200 [{"year": 1991, "count": 2}]`,
	},
	reads: func(r *facts.Route) bool {
		verb, _ := protocol.VerbIn(strings.FieldsFunc(strings.ToLower(r.Noun()), func(r rune) bool { return r == '-' || r == '_' }))
		if !mayRead(r) || verb > protocol.Reading || len(r.Successes) == 0 {
			return false
		}
		return pick.Every(r.Successes, func(c *facts.Call) bool {
			kind := c.Response.JSON.Kind()
			return sendsFilter(c.Sent.JSON) && (kind == jsonview.Array || kind == jsonview.Null)
		})
	},
}

// newValues are the members in which an update by filter sends what to store.
var newValues = words.Of("data set update values patch changes")

// sendsFilter reports whether a body tests some field with an operator, and has no values to store.
func sendsFilter(body jsonview.Value) (tests bool) {
	const deepestFilter = 6
	for name := range body.Members() {
		if newValues.Has(name) {
			return false
		}
	}
	layout.Leaves(body, nil, deepestFilter, true, func(at model.Path, _ jsonview.Value) {
		tests = tests || pick.Some(at[min(1, len(at)):], isOperatorName)
	})
	return tests
}

// isOperatorName takes "$gt", "_gt" and "before_". A bare word, such as "to", may as well be a field.
func isOperatorName(name string) bool {
	_, isOperator := model.Operator(name)
	return isOperator && (strings.Trim(name, "$_") != name || comparisons.Has(name))
}

var comparisons = words.Of("gt gte lt lte eq neq")
