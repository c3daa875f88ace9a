package lists

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on work: how many of a list's calls its rules are tried on.
const (
	maxKindsOfCall = 64
	maxCallsOfKind = 24
	// Each try is slow on a table of more than manyRows, so it gets fewer.
	maxCallsOfKindIfManyRows = 4
	manyRows                 = 500
)

// sampleCalls returns some of a route's calls, in order, with every kind of query among them.
func sampleCalls(app *facts.App, r *facts.Route) (sample []*facts.ListCall) {
	var kinds pick.Ballot[string]
	byKind := map[string][]*facts.Call{}
	for _, c := range r.Successes {
		if c.Payload.Kind() != jsonview.Array || len(c.Shown) != c.Payload.Len() {
			continue // Not all that it lists are rows.
		}
		kind := kindOfQuery(r.Handler.List.Pairs(c.Sent))
		kinds.Add(kind)
		byKind[kind] = append(byKind[kind], c)
	}
	perKind := maxCallsOfKind
	if len(r.Table.Entities) > manyRows {
		perKind = maxCallsOfKindIfManyRows
	}
	for _, kind := range pick.Sample(kinds.Choices, maxKindsOfCall) {
		for _, c := range pick.Sample(byKind[kind], perKind) {
			if call, ok := listCall(app, c); ok {
				sample = append(sample, call)
			}
		}
	}
	slices.SortFunc(sample, func(a, b *facts.ListCall) int { return a.Time - b.Time })
	return sample
}

// kindOfQuery returns a query's names, and the value of a sort, since each such value is a rule of its own.
func kindOfQuery(pairs []evidence.QueryPair) string {
	var kind strings.Builder
	for _, pair := range pairs {
		kind.WriteString(pair.Name + "&")
		if words.RoleOf(pair.Name) == model.SortRole {
			kind.WriteString(pair.Value)
		}
	}
	return kind.String()
}

// listCall returns a call with the state that it saw. It reports false if that state lacks a row that was listed.
func listCall(app *facts.App, c *facts.Call) (*facts.ListCall, bool) {
	r := c.Route
	call := &facts.ListCall{Call: c, State: app.StateBefore(c), Pairs: r.Handler.List.Pairs(c.Sent)}
	call.Found, _ = call.State.Resolve(r.Handler, c.Sent)
	for _, seen := range c.Shown {
		call.Rows = append(call.Rows, call.State.Row(r.Table.Table, seen.Entity.Key))
	}
	return call, !slices.Contains(call.Rows, nil)
}

// having returns the calls whose query has a name.
func having(calls []*facts.ListCall, name string) []*facts.ListCall {
	return pick.Filter(calls, func(c *facts.ListCall) bool { return c.Has(name) })
}

// meets reports whether every row that a call listed meets a term.
func meets(c *facts.ListCall, term model.Term) bool {
	return pick.Every(c.Rows, func(row *model.Row) bool { return model.Match(row, []model.Term{term}) })
}

func hasRows(c *facts.ListCall) bool { return len(c.Rows) > 0 }

// showsOrder reports whether a call listed enough rows to have an order.
func showsOrder(c *facts.ListCall) bool { return len(c.Rows) > 1 }

// envelopeMembers calls visit with the name and value of each member of an answer that is outside its arrays.
func envelopeMembers(c *facts.Call, visit func(name string, v jsonview.Value)) {
	const maxDepth = 3 // A cap on work.
	layout.Leaves(c.Response.JSON, nil, maxDepth, false, func(at model.Path, v jsonview.Value) { visit(at[len(at)-1], v) })
}
