package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A complaint is a recorded error, or the part of one that is about one field, with its cause.
type complaint struct {
	suspect
	example
	body value
	// several says that the error had other complaints beside this one.
	several bool
}

// A check is a test that a route makes, and its answer.
type check struct {
	suspect
	reply *model.Reply
	// rides says that the test fails no call by itself, but is reported along with others.
	rides bool
}

// A guardFinder explains errors, and offers the explanations to other routes.
type guardFinder struct {
	*learner
	complaints []*complaint
	checks     map[*route][]check
	successes  map[*route][]example
}

// learnGuards explains each error by a test that holds for it and for no success.
func (l *learner) learnGuards(failures map[*route][]example) {
	g := &guardFinder{learner: l, checks: map[*route][]check{}, successes: map[*route][]example{}}
	routes := filter(l.routes, func(r *route) bool { return r.handler.Table != nil || r.write != nil })
	for _, r := range routes {
		for left := failures[r]; len(left) > 0 && l.ctx.Err() == nil; {
			left = g.explain(r, left[0], left[1:])
		}
	}
	for _, r := range routes {
		if l.ctx.Err() == nil {
			g.lend(r)
			r.handler.Guards = append(guardsOf(g.checks[r]), g.refusals(r)...)
		}
		for _, k := range filter(g.checks[r], func(k check) bool { return k.fault == stale }) {
			r.tool.Query = appendNew(r.tool.Query, strings.Trim(k.member, "_")) // the version may come back there
		}
	}
}

// contradicted reports whether a suspect holds for one of a route's successes whose state is known.
func (g *guardFinder) contradicted(r *route, s suspect) bool {
	if g.successes[r] == nil {
		for _, c := range sample(r.ok, 64) {
			g.successes[r] = append(g.successes[r], g.callExample(c).example)
		}
	}
	return some(g.successes[r], func(e example) bool {
		opens := e.call.Capture > 0 && g.firstOf(e.call.Capture) == e.call // the history has no state before it
		unseen := s.fault == stale && some(e.call.touches, func(w *touch) bool { return w.before != nil && !w.before.sure(s.member) })
		return s.Holds(e.env) && !unseen && (!opens || s.fault != taken && s.fault != exists && s.fault != stale)
	})
}

// explain adds the checks for one failure, and returns those of the others that they leave unexplained.
func (g *guardFinder) explain(r *route, failure example, others []example) []example {
	causes := g.causes(r, failure)
	var fields []string
	for _, cause := range causes {
		fields = append(fields, cause.member)
	}
	for _, cause := range causes {
		c := &complaint{suspect: cause, example: failure, body: errorBody(failure.call), several: len(causes) > 1}
		if c.several {
			c.body = partAbout(c.body, cause.member, fields)
		}
		support := []*call{failure.call}
		for _, e := range filter(others, c.explains) {
			support = append(support, e.call)
		}
		known := some(g.checks[r], func(k check) bool { return k.String() == cause.String() })
		if !known && g.admit(claim{r.String(), "guard", strconv.Itoa(failure.call.Status) + " if " + cause.String(), support, "make another call in which " + cause.String() + ", with other values"}) {
			g.complaints, g.checks[r] = append(g.complaints, c), append(g.checks[r], check{suspect: cause, reply: g.replyFor(c, r, cause)})
		}
		if !c.several {
			others = filter(others, func(e example) bool { return !c.explains(e) })
		}
	}
	return others
}

// explains reports whether another failure has the complaint's cause, and says little more.
func (c *complaint) explains(e example) bool {
	return e.call.Status == c.call.Status && c.Holds(e.env) && 2*len(e.call.Response.Text) <= 3*len(c.call.Response.Text)
}

// causes returns the suspect that an error's text best supports, or one for each field where it has a part for each.
func (g *guardFinder) causes(r *route, failure example) []suspect {
	env, text := failure.env, errorText(failure.call)
	initial := *env // a further capture shows only the rows that it read
	initial.State = model.NewState(g.model)
	suspects := filter(g.suspects(r, env, text), func(s suspect) bool {
		return (s.Holds(env) || s.fault == taken && failure.call.Capture > 0 && s.Holds(&initial)) && !g.contradicted(r, s)
	})
	slices.SortStableFunc(suspects, func(a, b suspect) int { return b.weight(env, text) - a.weight(env, text) })
	alone := len(suspects) == 1
	if suspects = filter(suspects, func(s suspect) bool { return s.isPlausible(env, text, alone) }); len(suspects) == 0 {
		same := suspect{Condition: sameRequest(failure.call.Sent)}
		return filter([]suspect{same}, func(s suspect) bool { return !g.contradicted(r, s) })
	}
	causes, body := suspects[:1:1], errorBody(failure.call)
	for _, s := range suspects[1:] {
		separate := func(other suspect) bool {
			return other.member != "" && partAbout(body, other.member, []string{s.member}).Raw() != partAbout(body, other.member, nil).Raw() &&
				mentions(strings.ToLower(partAbout(body, s.member, []string{other.member}).Raw()), s.member)
		}
		if s.member != "" && s.fault.cuedBy(text) && every(causes, separate) {
			causes = append(causes, s)
		}
	}
	return causes
}

func sameRequest(sent *model.Request) model.Condition {
	line := sent.Line()
	return model.Fact{Name: "the request is the recorded one", Check: func(e *model.Env) bool { return e.Request.SameBody(sent) && e.Request.Line() == line }}
}

// replyFor words a complaint as a route's answer when a like suspect holds.
func (g *guardFinder) replyFor(c *complaint, r *route, s suspect) *model.Reply {
	var swaps []model.Swap
	if c.member != s.member && c.member != "" {
		swaps = nameSwaps(c.member, s.member, true)
	}
	for i, x := range c.shows[:min(len(c.shows), len(s.shows))] {
		if v := x.Eval(c.env); v.IsScalar() && v.Raw() != "null" {
			swaps = append(swaps, model.Swap{Old: v.Text(), New: s.shows[i]})
		}
	}
	if from := c.call.route; from.handler.Table != r.handler.Table && from.handler.Table != nil && r.handler.Table != nil {
		swaps = append(swaps, nounSwaps(from.handler.Table.Name, r.handler.Table.Name)...)
	}
	if from := c.call.route; from.noun() != r.noun() {
		swaps = append(swaps, nounSwaps(from.noun(), r.noun())...)
	}
	for i, arg := range c.call.Sent.Args {
		if _, err := strconv.Atoi(arg); (err != nil || s.member == "" || len(arg) > 3) && len(r.slots) == len(c.call.Sent.Args) {
			swaps = append(swaps, model.Swap{Old: arg, New: model.Arg(i)})
		}
	}
	return g.rewordedReply(c.example, c.body, swaps)
}

// guardsOf makes a route's guards. One that is about a field also reports the other faulty fields.
func guardsOf(checks []check) (guards []*model.Guard) {
	reports := func(k check) bool { return k.fault.isAboutValue() && k.reply.Body != nil }
	for _, k := range filter(checks, func(k check) bool { return !k.rides }) {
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
		guards = append(guards, &model.Guard{Test: k.Condition, Reply: &reply, Early: k.fault == broken})
	}
	return guards
}
