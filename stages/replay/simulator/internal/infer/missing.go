package infer

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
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
			switch m := l.callExample(c); {
			case m.step < len(r.slots) && mayMeanMissing(c):
				misses[r.slots[m.step]] = append(misses[r.slots[m.step]], m)
			case c.Status >= 400 && !lostItsRow(c):
				failures[r] = append(failures[r], m.example)
			}
		}
	}
	l.learnMissing(misses)
	l.learnGuards(failures)
}

// mayMeanMissing rules out the errors that are about what was sent to a row which the capture happens not to show.
func mayMeanMissing(c *call) bool {
	switch c.Status {
	case 403, 404, 410:
		return true
	case 405, 409, 412, 415:
		return false
	}
	return c.Sent.Body.Kind == evidence.NoBody || unknown.cuedBy(strings.ToLower(c.Response.Text))
}

// lostItsRow reports whether a plain read found nothing where the history has a row. Some write took it unseen, which
// says nothing of the same read at another time.
func lostItsRow(c *call) bool {
	h := c.route.handler
	return c.Status == 404 && h.Reads && h.Target == model.PathRow && len(c.Sent.Pairs) == 0
}

// learnMissing gives each parameter its answer for a key that names nothing: the route's own, or else that of a route
// with the same parameter, or else the one that the application gives most.
func (l *learner) learnMissing(misses map[*slot][]miss) {
	var answers ballot[string]
	bySlot, lenders := map[*slot]*model.Reply{}, map[string][]miss{}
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
			id := missingPattern(best.call, s.table)
			if answers.add(id); lenders[id] == nil {
				lenders[id] = own
			}
		}
	}
	usual, _ := answers.winner()
	borrows := usual != "" && l.admit(claim{"every table", "missing", "a missing entity gets the answer that others got", nil, "read one of each kind that is not there"})
	for _, r := range l.routes {
		for i, s := range r.slots {
			st := &r.handler.Steps[i]
			if own := filter(misses[s], func(m miss) bool { return m.call.route == r }); len(own) > 0 && bySlot[s] != nil {
				st.Missing = l.missingReply(own, model.Arg(i))
			} else if st.Missing = bySlot[s]; st.Missing == nil && borrows && s.table != nil {
				st.Missing = l.borrowMissing(lenders[usual][0], s.table, i)
			}
		}
	}
}

// missingPattern returns what the answers of different tables share if they differ only in the key and the table's name.
func missingPattern(c *call, t *table) string {
	blank := model.Const{Value: model.Str("")}
	swaps := append([]model.Swap{{Old: c.Sent.Path, New: blank}, {Old: c.Sent.Args[len(c.Sent.Args)-1], New: blank}}, nounSwaps(t.Name, "thing")...)
	return fmt.Sprint(c.Status, model.Reworded{Of: model.Const{Value: model.Str(c.Response.Text)}, Swaps: swaps}.Eval(&model.Env{}).Text())
}

// borrowMissing makes one table's answer speak of another, whose key is a parameter of the path.
func (l *learner) borrowMissing(m miss, t *table, step int) *model.Reply {
	key := model.Swap{Old: m.call.Sent.Args[m.step], New: model.Arg(step)}
	return l.rewordedReply(m.example, errorBody(m.call), append([]model.Swap{key}, nounSwaps(m.call.route.last().table.Name, t.Name)...))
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
