package failures

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var brokenBody = callRule{
	Rule: decide.Rule{
		Name:    "broken-body",
		Doc:     "a call fails when its body is not JSON",
		Example: `POST /books {"title": => 400`,
	},
	apply: func(failure) []candidateCause { return one(candidateCause{Condition: model.BrokenBody, kind: broken}) },
}

var pagePastEnd = callRule{
	Rule: decide.Rule{
		Name:    "page-past-end",
		Doc:     "a list fails when it is asked for a page beyond the last",
		Example: `GET /books?page=9 => 400 "page 9 is past the last"`,
	},
	apply: func(f failure) []candidateCause {
		cause := candidateCause{Condition: model.PastEnd, kind: pastEnd}
		for _, pair := range f.env.Request.Pairs {
			cause.quotes = append(cause.quotes, model.Query(pair.Name))
		}
		cause.quotes = append(cause.quotes, model.Matches)
		return one(cause)
	},
}

var rowExists = callRule{
	Rule: decide.Rule{
		Name:    "row-exists",
		Doc:     "a create fails when the row that it names is there",
		Example: `PUT /shelves/poetry => 201, and again => 409`,
	},
	apply: func(f failure) []candidateCause {
		if f.route.Write == nil || !creates(f.route) {
			return nil
		}
		return one(candidateCause{Condition: model.RowExists, kind: exists})
	},
}

// creates reports whether a route that writes can make a row.
func creates(r *facts.Route) bool { return r.Handler.Writes[""].Create != nil }

var unwrappedBody = callRule{
	Rule: decide.Rule{
		Name:    "unwrapped-body",
		Doc:     "a write fails when the body lacks the member that holds the row in the calls that succeed",
		Example: `POST /books {"book": {"title": "Emma"}} => 201, but {"title": "Emma"} => 400`,
	},
	apply: func(f failure) []candidateCause {
		if f.route.Write == nil || len(f.route.Write.At) == 0 {
			return nil
		}
		at := f.route.Write.At
		wrapper := model.Field{Source: model.FromBody, Path: at}
		return one(candidateCause{Condition: model.Absent(wrapper), kind: unwrapped, member: at[0]})
	},
}

var valueNotHeld = callRule{
	Rule: decide.Rule{
		Name:    "value-not-held",
		Doc:     "a write to a value that rows hold fails when no row holds it",
		Example: `DELETE /tags/urgent => 404, when no message has that tag`,
	},
	apply: func(f failure) []candidateCause {
		w := f.route.Write
		if w.Target != model.RowsContaining {
			return nil
		}
		notHeld := model.UnknownKey{Table: w.Table.Table, By: w.By, Value: model.LastArg{}}
		return one(candidateCause{Condition: notHeld, kind: wrongState, quotes: []model.Expr{model.LastArg{}}})
	},
}

var rowInUse = callRule{
	Rule: decide.Rule{
		Name:    "row-in-use",
		Doc:     "a delete fails when other rows refer to the row",
		Example: `DELETE /authors/3 => 409, when a book has "author_id": 3`,
	},
	apply: func(f failure) (all []candidateCause) {
		w := f.route.Write
		if !w.Delete || w.Target == model.RowsContaining {
			return nil
		}
		for _, relation := range w.Table.Children {
			all = append(all, candidateCause{Condition: model.HasChildren{Relation: relation}, kind: inUse, member: relation.Child.Name})
		}
		return all
	},
}

var rowInWrongState = callRule{
	Rule: decide.Rule{
		Name:    "row-in-wrong-state",
		Doc:     "an action, or a write that sends nothing, fails when a state or a flag of the row has some value",
		Example: `POST /orders/3/cancel => 409, when the order has "status": "shipped"`,
	},
	apply: func(f failure) (all []candidateCause) {
		w := f.route.Write
		if f.env.Old == nil || w.Target == model.RowsContaining {
			return nil
		}
		if !w.Action && f.env.Sent.First().Exists() {
			return nil // What was sent is the likelier cause.
		}
		for _, category := range w.Table.Categories {
			at := category.Paths[0]
			held := f.env.Old.At(at)
			if held.Text() != category.Values[0] {
				continue
			}
			if words.States.Inside(at[0]) || held.Kind() == jsonview.Bool {
				all = append(all, valueCause(wrongState, at[0], wrongStates(f.route, at, held)))
			}
		}
		return pick.Preferring(all, func(c candidateCause) bool { return words.States.Inside(c.member) })
	},
}

// wrongStates returns the test that a row is in a state in which an action is refused. Usually that is just the state
// that was refused. But if the action was refused in a state that it does not lead to, it is allowed only in the states
// that it was seen to start from.
//
//	"pay" took two orders from "pending" to "paid", and was refused for one that is "shipped": it needs "pending"
func wrongStates(r *facts.Route, at model.Path, refused jsonview.Value) model.Test {
	const fewestMoves = 2 // A threshold of evidence: one move does not show where moves may start.
	var starts []string
	moves := 0
	for _, c := range pick.Sample(r.Successes, maxWrites) {
		for _, w := range pick.Filter(c.Mutations, func(w *facts.Mutation) bool { return w.Before != nil && w.Effect == facts.Updated }) {
			before, after := w.Before.Row.At(at), w.After.Row.At(at)
			if jsonview.Equal(after, refused) || jsonview.Equal(after, before) {
				return model.Is(oldAt(at), refused)
			}
			starts = pick.AppendNew(starts, strings.ToLower(before.Text()))
			moves++
		}
	}
	if moves < fewestMoves || refused.Kind() != jsonview.String {
		return model.Is(oldAt(at), refused)
	}
	return model.NoneOf(oldAt(at), starts)
}

var sameRequest = decide.Rule{
	Name:    "same-request",
	Doc:     "when no rule knows the cause of an error, the very same request fails again",
	Example: `POST /books {"title": "Emma"} => 500, though other titles succeed`,
}
