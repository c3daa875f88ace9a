package failures

import (
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A transfer is an observed cause, the route that it was seen on, and another route that may have it too.
type transfer struct {
	candidateCause
	from, to *facts.Route
}

// A routeAssumption says whether a cause makes sense on the other route.
type routeAssumption = rule[transfer, bool]

func (g *guardFinder) assumeSameCause(r *facts.Route, o *observedError) {
	if o.Call.Route == r {
		return
	}
	for _, assumed := range routeAssumptions {
		if assumed.apply(transfer{candidateCause: o.cause, from: o.Call.Route, to: r}) {
			g.assume(r, assumed.Rule, assumption{like: o, cause: o.cause})
			return
		}
	}
}

// isAboutGivenValue reports whether the cause is a bad value. What must be given differs from route to route.
func (t transfer) isAboutGivenValue() bool { return t.kind.isAboutValue() && t.kind != absent }

var assumeBrokenBody = routeAssumption{
	Rule: decide.Rule{
		Name:    "assume-broken-body",
		Doc:     "every write that takes an object answers a broken body alike",
		Example: `POST /books {"title": => 400, so PATCH /books/1 {"title": => 400`,
	},
	apply: func(t transfer) bool { return t.kind == broken && t.to.Write != nil && t.to.Handler.Bodies.Object },
}

var assumePastEnd = routeAssumption{
	Rule: decide.Rule{
		Name:    "assume-past-end",
		Doc:     "every list with page numbers answers a page beyond the last alike",
		Example: `GET /books?page=9 => 400, so GET /authors?page=9 => 400`,
	},
	apply: func(t transfer) bool {
		if t.kind != pastEnd || t.to.Handler.Target != model.Listed || t.to.Write != nil {
			return false
		}
		return pick.Some(t.to.Tool.Query, func(name string) bool { return words.RoleOf(name) == model.PageRole })
	},
}

var assumeSameParameter = routeAssumption{
	Rule: decide.Rule{
		Name:    "assume-same-parameter",
		Doc:     "reads that share a query name refuse the same values of it",
		Example: `GET /books?limit=500 => 400, so GET /authors?limit=500 => 400`,
	},
	apply: func(t transfer) bool {
		if t.from.Write != nil || t.to.Write != nil {
			return false
		}
		if !t.isAboutGivenValue() || !slices.Contains(t.to.Tool.Query, t.member) {
			return false
		}
		if t.from.Table == t.to.Table || (t.kind != unlisted && t.kind != unknown) {
			return true
		}
		// Choices and fields belong to one table, but directions are the same everywhere.
		return words.RoleOf(t.member) == model.DirectionRole && !sortsBy(t.to, t.member)
	},
}

var assumeVersion = routeAssumption{
	Rule: decide.Rule{
		Name:    "assume-version",
		Doc:     "every write to one row that has the version column checks it",
		Example: `PUT /docs/a {"_rev": "old"} => 409, so DELETE /docs/a?rev=old => 409`,
	},
	apply: func(t transfer) bool {
		w := t.to.Write
		if t.kind != stale || w == nil || w.Members != nil {
			return false
		}
		if w.Table.Column(t.member) == nil {
			return false
		}
		if w.Target == model.PathRow {
			return true
		}
		// A batch reports a conflict for each row, in a way of its own.
		return w.Table == t.from.Write.Table && !t.to.Handler.Bodies.Array && len(w.At) == 0
	},
}

var assumeSameMember = routeAssumption{
	Rule: decide.Rule{
		Name:    "assume-same-member",
		Doc:     "a table's writes refuse the same values of a member, and other tables want the same type and shape of it",
		Example: `POST /books {"title": ""} => 422, so PATCH /books/1 {"title": ""} => 422`,
	},
	apply: func(t transfer) bool {
		if t.from.Write == nil || !storesInput(t.to.Write) || !t.isAboutGivenValue() {
			return false
		}
		from, to := t.from.Write.Table, t.to.Write.Table
		if from == to {
			return true
		}
		if t.kind != mistyped && t.kind != misspelled {
			return false
		}
		return to.Shows(t.member) && to.KindOf(t.member) == from.KindOf(t.member)
	},
}
