package failures

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An observedError is a recorded error, or the part of one that is about one field, with its cause.
type observedError struct {
	candidateCause
	solve.Example
	body jsonview.Value
	// several says that the error had other complaints beside this one.
	several bool
}

// A check is a test that a route makes, and its answer.
type check struct {
	candidateCause
	reply *model.Reply
	// rides says that the test fails no call by itself, but is reported along with others.
	rides bool
}

// A guardFinder explains errors, and offers the explanations to other routes.
type guardFinder struct {
	*facts.App
	complaints []*observedError
	checks     map[*facts.Route][]check
	successes  map[*facts.Route][]solve.Example
}

// learnGuards explains each error by a test that holds for it and for no success.
func learnGuards(app *facts.App, failures map[*facts.Route][]solve.Example) {
	g := &guardFinder{App: app, checks: map[*facts.Route][]check{}, successes: map[*facts.Route][]solve.Example{}}
	routes := pick.Filter(app.Routes, func(r *facts.Route) bool { return r.Handler.Table != nil || r.Write != nil })
	for _, r := range routes {
		for left := failures[r]; len(left) > 0 && app.Ctx.Err() == nil; {
			left = g.explain(r, left[0], left[1:])
		}
	}
	for _, r := range routes {
		if app.Ctx.Err() == nil {
			g.lend(r)
			r.Handler.Guards = append(guardsOf(g.checks[r]), g.refusals(r)...)
		}
		for _, k := range pick.Filter(g.checks[r], func(k check) bool { return k.kind == stale }) {
			r.Tool.Query = pick.AppendNew(r.Tool.Query, strings.Trim(k.member, "_")) // the version may come back there
		}
	}
}

// contradicted reports whether a suspect holds for one of a route's successes whose state is known.
func (g *guardFinder) contradicted(r *facts.Route, s candidateCause) bool {
	if g.successes[r] == nil {
		for _, c := range pick.Sample(r.Successes, 64) {
			g.successes[r] = append(g.successes[r], callExample(g.App, c).Example)
		}
	}
	return pick.Some(g.successes[r], func(e solve.Example) bool {
		opens := e.Call.Capture > 0 && g.FirstOf(e.Call.Capture) == e.Call // the history has no state before it
		unseen := s.kind == stale && pick.Some(e.Call.Mutations, func(w *facts.Mutation) bool { return w.Before != nil && !w.Before.Sure(s.member) })
		return s.Holds(e.Env) && !unseen && (!opens || s.kind != taken && s.kind != exists && s.kind != stale)
	})
}

// explain adds the checks for one failure, and returns those of the others that they leave unexplained.
func (g *guardFinder) explain(r *facts.Route, failure solve.Example, others []solve.Example) []solve.Example {
	causes := g.causes(r, failure)
	var fields []string
	for _, cause := range causes {
		fields = append(fields, cause.member)
	}
	for _, cause := range causes {
		c := &observedError{candidateCause: cause, Example: failure, body: errorBody(failure.Call), several: len(causes) > 1}
		if c.several {
			c.body = partAbout(c.body, cause.member, fields)
		}
		support := []*facts.Call{failure.Call}
		for _, e := range pick.Filter(others, c.explains) {
			support = append(support, e.Call)
		}
		known := pick.Some(g.checks[r], func(k check) bool { return k.String() == cause.String() })
		if !known && decide.Accept(g.App, decide.Decision{About: decide.Route(r), Hypothesis: "guard", Text: strconv.Itoa(failure.Call.Status) + " if " + cause.String(), Support: support, Settle: "make another call in which " + cause.String() + ", with other values"}) {
			g.complaints, g.checks[r] = append(g.complaints, c), append(g.checks[r], check{candidateCause: cause, reply: g.replyFor(c, r, cause)})
		}
		if !c.several {
			others = pick.Filter(others, func(e solve.Example) bool { return !c.explains(e) })
		}
	}
	return others
}

// explains reports whether another failure has the complaint's cause, and says little more.
func (c *observedError) explains(e solve.Example) bool {
	return e.Call.Status == c.Call.Status && c.Holds(e.Env) && 2*len(e.Call.Response.Text) <= 3*len(c.Call.Response.Text)
}

// causes returns the suspect that an error's text best supports, or one for each field where it has a part for each.
func (g *guardFinder) causes(r *facts.Route, failure solve.Example) []candidateCause {
	env, text := failure.Env, errorText(failure.Call)
	initial := *env // a further capture shows only the rows that it read
	initial.State = model.NewState(g.Model)
	suspects := pick.Filter(suspects(g.App, r, env, text), func(s candidateCause) bool {
		return (s.Holds(env) || s.kind == taken && failure.Call.Capture > 0 && s.Holds(&initial)) && !g.contradicted(r, s)
	})
	slices.SortStableFunc(suspects, func(a, b candidateCause) int { return b.weight(env, text) - a.weight(env, text) })
	alone := len(suspects) == 1
	if suspects = pick.Filter(suspects, func(s candidateCause) bool { return s.isPlausible(env, text, alone) }); len(suspects) == 0 {
		same := candidateCause{Condition: model.SameRequest{Recorded: failure.Call.Sent}}
		return pick.Filter([]candidateCause{same}, func(s candidateCause) bool { return !g.contradicted(r, s) })
	}
	causes, body := suspects[:1:1], errorBody(failure.Call)
	for _, s := range suspects[1:] {
		separate := func(other candidateCause) bool {
			return other.member != "" && partAbout(body, other.member, []string{s.member}).Raw() != partAbout(body, other.member, nil).Raw() &&
				mentions(strings.ToLower(partAbout(body, s.member, []string{other.member}).Raw()), s.member)
		}
		if s.member != "" && s.kind.cuedBy(text) && pick.Every(causes, separate) {
			causes = append(causes, s)
		}
	}
	return causes
}

// replyFor words a complaint as a route's answer when a like suspect holds.
func (g *guardFinder) replyFor(c *observedError, r *facts.Route, s candidateCause) *model.Reply {
	var swaps []model.Swap
	if c.member != s.member && c.member != "" {
		swaps = nameSwaps(c.member, s.member, true)
	}
	for i, x := range c.shows[:min(len(c.shows), len(s.shows))] {
		if v := x.Eval(c.Env); v.IsScalar() && v.Raw() != "null" {
			swaps = append(swaps, model.Swap{Old: v.Text(), New: s.shows[i]})
		}
	}
	if from := c.Call.Route; from.Handler.Table != r.Handler.Table && from.Handler.Table != nil && r.Handler.Table != nil {
		swaps = append(swaps, nounSwaps(from.Handler.Table.Name, r.Handler.Table.Name)...)
	}
	if from := c.Call.Route; from.Noun() != r.Noun() {
		swaps = append(swaps, nounSwaps(from.Noun(), r.Noun())...)
	}
	for i, arg := range c.Call.Sent.Args {
		if _, err := strconv.Atoi(arg); (err != nil || s.member == "" || len(arg) > 3) && len(r.Params) == len(c.Call.Sent.Args) {
			swaps = append(swaps, model.Swap{Old: arg, New: model.Arg(i)})
		}
	}
	return rewordedReply(g.App, c.Example, c.body, swaps)
}

// guardsOf makes a route's guards. One that is about a field also reports the other faulty fields.
func guardsOf(checks []check) (guards []*model.Guard) {
	reports := func(k check) bool { return k.kind.isAboutValue() && k.reply.Body != nil }
	for _, k := range pick.Filter(checks, func(k check) bool { return !k.rides }) {
		reply := *k.reply
		var all model.Complaints
		for _, other := range checks {
			if reports(other) && other.reply.From.Status == reply.From.Status && other.reply.From.Response.Kind == reply.From.Response.Kind {
				all = append(all, model.Complaint{Field: other.member, Test: other.Condition, Body: other.reply.Body})
			}
		}
		if reports(k) && len(all) > 1 {
			reply.Body = all
		}
		guards = append(guards, &model.Guard{Test: k.Condition, Reply: &reply, Early: k.kind == broken})
	}
	return guards
}
