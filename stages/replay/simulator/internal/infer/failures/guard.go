package failures

import (
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An observedError is a recorded error, or the part of one that is about one field, with its cause.
type observedError struct {
	cause candidateCause
	solve.Example
	body jsonview.Value
	// several says that the error had parts about other fields too.
	several bool
	// follows says that this part's fault may be only a consequence of another part's. See blamesOptionalMember.
	follows bool
}

// A check is a cause that a route looks for, and its answer.
type check struct {
	candidateCause
	reply *model.Reply
	// secondary says that the cause fails no call by itself, but is reported when another does.
	secondary bool
}

// A guardFinder explains errors, and assumes the explanations for other routes.
type guardFinder struct {
	app *facts.App
	// observed holds the errors whose causes were accepted, and checks what each route has so far.
	observed []*observedError
	checks   map[*facts.Route][]check
	// successes holds the calls that causes are tested on first.
	successes map[*facts.Route][]solve.Example
}

// learnGuards explains each error by a cause that holds for it and for no success.
func learnGuards(app *facts.App, rejections map[*facts.Route][]solve.Example) {
	g := &guardFinder{app: app, checks: map[*facts.Route][]check{}, successes: map[*facts.Route][]solve.Example{}}
	routes := pick.Filter(app.Routes, func(r *facts.Route) bool { return r.Handler.Table != nil || r.Write != nil })
	for _, r := range routes {
		left := rejections[r]
		for len(left) > 0 && app.Ctx.Err() == nil {
			left = g.explain(r, left[0], left[1:])
		}
	}
	for _, r := range routes {
		if app.Ctx.Err() != nil {
			return
		}
		g.assumeFromOthers(r)
		r.Handler.Guards = append(guardsOf(g.checks[r]), g.titleRefusals(r)...)
		for _, k := range g.checks[r] {
			if k.kind == stale {
				r.Tool.Query = pick.AppendNew(r.Tool.Query, versionParameter(k.member))
			}
		}
	}
}

// explain adds the checks for one failure, and returns those of the others that they leave unexplained.
func (g *guardFinder) explain(r *facts.Route, failed solve.Example, others []solve.Example) []solve.Example {
	causes := g.causesOf(r, failed)
	if len(causes) == 1 {
		whole := &observedError{cause: causes[0], Example: failed, body: errorBody(failed.Call)}
		g.acceptObserved(r, whole, others)
		return pick.Filter(others, func(e solve.Example) bool { return !whole.explains(e) })
	}
	var fields []string
	for _, cause := range causes {
		fields = append(fields, cause.member)
	}
	chained := g.blamesOptionalMember(r, failed)
	for i, cause := range causes {
		part := partAbout(errorBody(failed.Call), cause.member, fields)
		follows := chained && i > 0 && cause.kind == absent
		g.acceptObserved(r, &observedError{cause: cause, Example: failed, body: part, several: true, follows: follows}, others)
	}
	return others // Each may show how one of the fields is reported alone.
}

// blamesOptionalMember reports whether an error has a part about a member that was left out, though successes leave it
// out too. One fault then brings others with it, so the error does not show that each would fail a call alone.
//
//	with no project, "tracker" and "status" are blank as well, since the project gives their defaults
func (g *guardFinder) blamesOptionalMember(r *facts.Route, failed solve.Example) bool {
	if r.Write == nil || failed.Env.Old != nil {
		return false
	}
	text := errorText(failed.Call)
	return pick.Some(sentNames(r.Write.Table), func(name string) bool {
		cause := absentCause(model.Path{name}, true)
		return mentions(text, name) && cause.Holds(failed.Env) && g.contradicted(r, cause)
	})
}

// acceptObserved gives a route the check for an error, with the other failures that it explains as support.
func (g *guardFinder) acceptObserved(r *facts.Route, o *observedError, others []solve.Example) {
	condition := o.cause.String()
	if pick.Some(g.checks[r], func(k check) bool { return k.String() == condition }) {
		return
	}
	support := []*facts.Call{o.Call}
	for _, e := range pick.Filter(others, o.explains) {
		support = append(support, e.Call)
	}
	settle := "make another call in which " + condition + ", with other values"
	if o.cause.kind == unexplained {
		settle = "make the call that failed with " + strconv.Itoa(o.Call.Status) +
			" again, changing one value at a time until it succeeds, and then make it fail with other values"
	}
	accepted := decide.Accept(g.app, decide.Decision{
		About: decide.Route(r), Question: o.cause.question(), By: o.cause.by, Hypothesis: "guard",
		Text:    strconv.Itoa(o.Call.Status) + " if " + condition,
		Support: support,
		Settle:  settle,
	})
	if accepted {
		g.observed = append(g.observed, o)
		g.checks[r] = append(g.checks[r], check{candidateCause: o.cause, reply: o.replyFor(g.app, r, o.cause), secondary: o.follows})
	}
}

// explains reports whether another failure has the error's cause, and says little more.
func (o *observedError) explains(e solve.Example) bool {
	// A threshold of evidence: an error that is much longer is likely to have a second cause.
	const mostGrowth = 1.5
	if e.Call.Status != o.Call.Status || !o.cause.Holds(e.Env) {
		return false
	}
	return float64(len(e.Call.Response.Text)) <= mostGrowth*float64(len(o.Call.Response.Text))
}

// causesOf returns the cause that an error's text best supports, or one for each field where it has a part for each.
// It returns none if even the same request has succeeded.
func (g *guardFinder) causesOf(r *facts.Route, failed solve.Example) []candidateCause {
	f := failure{route: r, env: failed.Env, text: errorText(failed.Call)}
	fitting := pick.Filter(candidateCauses(f), func(c candidateCause) bool { return g.holds(c, failed) && !g.contradicted(r, c) })
	slices.SortStableFunc(fitting, func(a, b candidateCause) int { return b.weight(f) - a.weight(f) })
	alone := len(fitting) == 1
	plausible := pick.Filter(fitting, func(c candidateCause) bool { return c.isPlausible(f, alone) })
	if len(plausible) > 0 {
		return separateCauses(plausible, errorBody(failed.Call), f.text)
	}
	same := candidateCause{Condition: model.SameRequest{Recorded: failed.Call.Sent}, kind: unexplained, by: sameRequest}
	if g.contradicted(r, same) {
		return nil
	}
	return one(same)
}

// holds reports whether a cause is true of a failed call.
func (g *guardFinder) holds(cause candidateCause, failed solve.Example) bool {
	if cause.Holds(failed.Env) {
		return true
	}
	if cause.kind != taken || failed.Call.Capture == 0 {
		return false
	}
	// A further capture shows only the rows that it read. One of the first capture's may hold the value.
	initial := *failed.Env
	initial.State = model.NewState(g.app.Model)
	return cause.Holds(&initial)
}

// separateCauses returns the first cause, and each other whose field has a part of the error to itself.
//
//	{"title": ["is required"], "pages": ["must be a number"]} has two
func separateCauses(ranked []candidateCause, body jsonview.Value, text string) []candidateCause {
	causes := one(ranked[0])
	for _, next := range ranked[1:] {
		if next.member == "" || !next.kind.cuedBy(text) {
			continue
		}
		if pick.Every(causes, func(c candidateCause) bool { return hasOwnPart(body, next.member, c.member) }) {
			causes = append(causes, next)
		}
	}
	return causes
}

// guardsOf makes a route's guards. One that is about a field also reports the other faulty fields.
func guardsOf(checks []check) (guards []*model.Guard) {
	for _, k := range checks {
		if k.secondary {
			continue
		}
		reply := *k.reply
		if together := reportedWith(k, checks); len(together) > 1 {
			reply.Body = together
		}
		guards = append(guards, &model.Guard{Test: k.Condition, Reply: &reply, Early: k.kind == broken})
	}
	return guards
}

// reportedWith returns the checks whose complaints can share one answer with a check, itself included. They are those
// about fields whose replies have its status and its kind of body.
func reportedWith(k check, checks []check) (all model.Complaints) {
	if !k.reportsField() {
		return nil
	}
	for _, other := range checks {
		own, theirs := k.reply.From, other.reply.From
		if other.reportsField() && theirs.Status == own.Status && theirs.Response.Kind == own.Response.Kind {
			all = append(all, model.Complaint{Field: other.member, Test: other.Condition, Body: other.reply.Body})
		}
	}
	return all
}

func (k check) reportsField() bool { return k.kind.isAboutValue() && k.reply.Body != nil }
