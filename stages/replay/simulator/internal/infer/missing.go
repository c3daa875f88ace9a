package infer

import (
	"fmt"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A miss is a call that named something which was not there.
type miss struct {
	example
	step int
}

// callExample returns a call as the interpreter sees it when it tries its guards, and the step that it stops at.
func (l *learner) callExample(c *call) miss {
	h, state := c.route.handler, l.stateBefore(c)
	env := &model.Env{State: state, Request: c.Sent, Sent: c.Sent.JSON}
	found, step := state.Resolve(h, c.Sent)
	if w := h.Writes[""]; w != nil && !h.Reads {
		if env.Sent = w.At.In(env.Sent); env.Sent.Kind() == jsonview.Array && h.Target == model.BodyRows {
			env.Sent = env.Sent.First()
		}
		if w.Create != nil && h.Target == model.PathRow && step == len(h.Steps)-1 {
			step++
		}
	}
	if step == len(h.Steps) {
		env.Row, env.Parent = state.Subject(h, c.Sent, found)
		if w := h.Writes[""]; h.Target == model.BodyRows && w.Key != nil && w.Key.In(env.Sent).IsScalar() {
			env.Row = state.Find(h.Table, w.By, w.Key.In(env.Sent).Text())
		}
		if env.Old = env.Row; h.Target == model.Listed {
			env.Page = state.Page(h.List, c.Sent, found)
		}
	}
	return miss{example{env: env, call: c}, step}
}

func (l *learner) learnErrors() {
	misses := map[*slot][]miss{}
	failures := map[*route][]example{}
	for _, r := range l.routes {
		failed := filter(r.calls, func(c *call) bool {
			return c.Status >= 400 && c.Status != 401 && c.Status != 429 || c.succeeded() && r.last() != nil && r.tool.Method == "GET" && (c.Response.JSON.Kind() == jsonview.Null || c.Status == 204)
		})
		for _, c := range sample(failed, 32) {
			if m := l.callExample(c); m.step < len(r.slots) {
				misses[r.slots[m.step]] = append(misses[r.slots[m.step]], m)
			} else if c.Status >= 400 {
				failures[r] = append(failures[r], m.example)
			}
		}
	}
	l.learnMissing(misses)
	l.learnGuards(failures)
}

// learnMissing gives each parameter its answer for a key that names nothing: the route's own, or else that of a route
// with the same parameter, or else the one that the application gives most.
func (l *learner) learnMissing(misses map[*slot][]miss) {
	var answers ballot[string]
	replies, bySlot := map[string]*model.Reply{}, map[*slot]*model.Reply{}
	for _, s := range filter(l.slots, func(s *slot) bool { return len(misses[s]) > 0 }) {
		best := preferring(misses[s], func(m miss) bool { return m.call.route.last() == s && m.call.Request.Method == "GET" })[0]
		own := filter(misses[s], func(m miss) bool { return m.call.route == best.call.route })
		bySlot[s] = l.missingReply(own, model.Arg(best.step))
		var support []*call
		for _, m := range own {
			support = append(support, m.call)
		}
		if !l.admit(claim{s.table.Name, "missing", "one that is not there gets " + strconv.Itoa(best.call.Status), support, "read another that is not there"}) {
			delete(bySlot, s)
		} else if best.call.route.last() == s {
			reply := l.missingReply(own, model.LastArg{})
			id := fmt.Sprint(reply.From.Status, reply.Body)
			if reply.Body == nil {
				id += reply.From.Response.Text
			}
			replies[id] = reply
			answers.add(id)
		}
	}
	usual, _ := answers.winner()
	borrows := usual != "" && l.admit(claim{"every table", "missing", "a missing entity gets the answer that others got", nil, "read one of each kind that is not there"})
	for _, r := range l.routes {
		for i, s := range r.slots {
			st := &r.handler.Steps[i]
			if own := filter(misses[s], func(m miss) bool { return m.call.route == r }); len(own) > 0 && bySlot[s] != nil {
				st.Missing = l.missingReply(own, model.Arg(i))
			} else if st.Missing = bySlot[s]; st.Missing == nil && borrows {
				st.Missing = replies[usual]
			}
		}
	}
}

func (l *learner) missingReply(misses []miss, key model.Expr) *model.Reply {
	s := &scope{}
	for _, m := range sample(misses, 8) {
		s.examples = append(s.examples, m.example)
	}
	s.add(atom{Expr: model.RequestPath{}, telling: true})
	s.add(atom{Expr: key, telling: true})
	for i := range misses[0].step {
		s.add(atom{Expr: model.Arg(i), telling: true})
	}
	return l.learnReply(s)
}
