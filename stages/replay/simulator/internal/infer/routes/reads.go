package routes

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// A readRule recognises, by what it is called, a submission that only reads.
type readRule struct {
	decide.Rule
	reads func(*facts.Route) bool
}

// readRules are tried in order. The first that holds decides.
var readRules = []readRule{readByQueryDocument, readByNoun}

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
		if r.IsRPC() || r.LastParam() != nil || !words.Queries.Has(r.Noun()) {
			return false
		}
		return !pick.Some(r.Calls, func(c *facts.Call) bool { return c.Outcome == protocol.Created })
	},
}
