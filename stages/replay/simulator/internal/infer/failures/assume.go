package failures

import (
	"strconv"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// The rules that assume a guard which the capture never tests, from one that it shows.
var (
	// routeAssumptions say whether an error's own cause also fails calls of another route. The first that holds is cited.
	routeAssumptions = []routeAssumption{assumeBrokenBody, assumePastEnd, assumeSameParameter, assumeVersion, assumeSameMember}
	// memberAssumptions give a member the guard that another was seen to have. All apply, in order.
	memberAssumptions = []memberAssumption{assumeRequired, assumeNotEmpty, assumeUnique, assumeKnownReference, assumeTyped}
)

// An assumption is a cause that no recorded call of a route shows, with the observed error that its answer is modelled on.
type assumption struct {
	like  *observedError
	cause candidateCause
	// secondary says that the cause fails no call by itself, but is reported when another does.
	secondary bool
}

// assumeFromOthers gives a route checks like those that were observed, where no success contradicts them.
func (g *guardFinder) assumeFromOthers(r *facts.Route) {
	const maxErrors = 64 // A cap on work.
	if len(g.observed) == 0 {
		return
	}
	nearest := pick.Preferring(g.observed, func(o *observedError) bool { return o.Call.Route.Handler.Table == r.Handler.Table })
	for _, o := range pick.AtMost(nearest, maxErrors) {
		g.assumeSameCause(r, o)
	}
	for _, name := range r.Tool.Query {
		g.assumeForParameter(r, name, nearest)
	}
	if setsFields(r) {
		for _, name := range sentNames(r.Write.Table) {
			g.assumeForMember(newWrittenMember(r, name, nearest))
		}
	}
}

// setsFields reports whether a route stores the members of its body in a row.
func setsFields(r *facts.Route) bool {
	return storesInput(r.Write) && r.Write.Target != model.RowsContaining
}

// storesInput reports whether a write is a create or an update, and not a delete, an action or a change of membership.
func storesInput(w *facts.WriteTarget) bool {
	return w != nil && w.Members == nil && !w.Delete && !w.Action
}

// assume adds a check to a route, unless it has one of the kind or a success contradicts it.
func (g *guardFinder) assume(r *facts.Route, by decide.Rule, a assumption) {
	if pick.Some(g.checks[r], a.cause.isCoveredBy) || g.contradicted(r, a.cause) {
		return
	}
	accepted := decide.Accept(g.app, decide.Decision{
		About: decide.Route(r), Question: a.cause.question(), By: by, Hypothesis: "guard",
		Text:   strconv.Itoa(a.like.Call.Status) + " if " + a.cause.String() + ", like " + a.like.Call.Route.String(),
		Settle: "make a call in which " + a.cause.String(),
	})
	if !accepted {
		return
	}
	reply := a.like.replyFor(g.app, r, a.cause)
	g.checks[r] = append(g.checks[r], check{candidateCause: a.cause, reply: reply, secondary: a.secondary})
	if a.cause.kind == broken {
		r.Handler.Bodies.Text = true // Such a body must reach the guard.
	}
}

// isCoveredBy reports whether a check is of the cause's kind and field. A field may have several bounds, though.
func (c candidateCause) isCoveredBy(k check) bool {
	if k.kind != c.kind || k.member != c.member {
		return false
	}
	return c.kind != outOfRange || k.String() == c.String()
}

var assumeLikeParameter = decide.Rule{
	Name:    "assume-like-parameter",
	Doc:     "a read refuses a number that is none, or a sort by no field, as another query name was seen to",
	Example: `GET /books?limit=many => 400, so GET /books?offset=many => 400`,
}

func (g *guardFinder) assumeForParameter(r *facts.Route, name string, observed []*observedError) {
	ofReads := pick.Filter(observed, func(o *observedError) bool {
		return o.Call.Route.Write == nil && (o.cause.kind == unknown || o.cause.kind == mistyped)
	})
	if r.Write != nil || len(ofReads) == 0 {
		return
	}
	for _, cause := range propose(newParameter(r, name, "", ""), parameterRules...) {
		if like := pick.First(ofReads, func(o *observedError) bool { return o.cause.kind == cause.kind }); like != nil {
			g.assume(r, assumeLikeParameter, assumption{like: like, cause: cause})
		}
	}
}
