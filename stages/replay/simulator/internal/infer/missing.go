package infer

import (
	"fmt"
	"strconv"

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
	misses := map[*table][]miss{}
	failures := map[*route][]example{}
	for _, r := range l.routes {
		failed := filter(r.calls, func(c *call) bool {
			return c.Status >= 400 && c.Status != 401 && c.Status != 429 || c.succeeded() && r.last() != nil && r.tool.Method == "GET" && (c.Response.JSON.Kind() == jsonview.Null || c.Status == 204)
		})
		for _, c := range sample(failed, 32) {
			switch m := l.callExample(c); {
			case m.step < len(r.slots) && mayMeanMissing(c):
				t := r.slots[m.step].table
				misses[t] = append(misses[t], m)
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
	return c.Sent.Body.Kind == evidence.NoBody || unknown.cuedBy(errorText(c))
}

// lostItsRow reports whether a plain read found nothing where the history has a row. Some write took it unseen, which
// says nothing of the same read at another time.
func lostItsRow(c *call) bool {
	h := c.route.handler
	return c.Status == 404 && h.Reads && h.Target == model.PathRow && len(c.Sent.Pairs) == 0
}

// learnMissing gives each parameter its answer for a key that names nothing: that of the likest call which missed a
// row of its table, or else the one that the application gives most.
func (l *learner) learnMissing(misses map[*table][]miss) {
	var answers ballot[string]
	lenders := map[string]miss{}
	for _, t := range filter(l.tables, func(t *table) bool { return len(misses[t]) > 0 }) {
		best := preferring(preferring(misses[t], func(m miss) bool { return m.call.Request.Method == "GET" }), miss.isLast)[0]
		var support []*call
		for _, m := range filter(misses[t], func(m miss) bool { return m.call.Status == best.call.Status }) {
			support = append(support, m.call)
		}
		if !l.admit(claim{t.Name, "missing", "one that is not there gets " + strconv.Itoa(best.call.Status), support, "read another of " + t.Name + " that is not there"}) {
			delete(misses, t)
		} else if pattern := missingPattern(best.call, t); best.isLast() {
			if answers.add(pattern); answers.votes[pattern] == 1 {
				lenders[pattern] = best
			}
		}
	}
	usual, votes := answers.winner()
	borrows := votes > 0 && l.admit(claim{"every table", "missing", "a missing entity gets the answer that others got", nil, "read one of each kind that is not there"})
	for _, r := range l.routes {
		for i, s := range r.slots {
			like := likest(misses[s.table], r, i)
			switch st := &r.handler.Steps[i]; {
			case len(like) > 0 && (like[0].isLast() || !borrows || r.last() != s && like[0].call.route.handler.Reads == r.handler.Reads || like[0].call.route == r):
				st.Missing = l.missingReply(like, i)
			case borrows && s.table != nil:
				st.Missing = l.borrowMissing(lenders[usual], s.table, i)
			}
		}
	}
}

// isLast reports whether what was missing is what the path ends with, rather than a parent.
func (m miss) isLast() bool { return m.call.route.slots[m.step] == m.call.route.last() }

// likest returns the misses of the one route that is most like a parameter of another.
func likest(misses []miss, r *route, step int) []miss {
	if len(misses) == 0 {
		return nil
	}
	for _, alike := range []func(miss) bool{
		func(m miss) bool { return m.call.Request.Method == "GET" },
		func(m miss) bool { return m.call.Request.Method == r.tool.Method },
		func(m miss) bool { return m.call.route.slots[m.step] == r.slots[step] },
		func(m miss) bool { return m.isLast() == (r.slots[step] == r.last()) },
		func(m miss) bool { return m.call.route == r },
	} {
		misses = preferring(misses, alike)
	}
	return filter(misses, func(m miss) bool { return m.call.route == misses[0].call.route && m.step == misses[0].step })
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

// missingReply learns the answer of some misses, for a route that has the key at a step of its own.
func (l *learner) missingReply(misses []miss, step int) *model.Reply {
	if m := misses[0]; len(misses) == 1 || m.step != step {
		swaps := []model.Swap{{Old: m.call.Sent.Args[m.step], New: model.Arg(step)}}
		for i, arg := range m.call.Sent.Args[:m.step] {
			if m.step == step && isDistinctive(model.Str(arg)) {
				swaps = append(swaps, model.Swap{Old: arg, New: model.Arg(i)})
			}
		}
		return l.rewordedReply(m.example, errorBody(m.call), swaps)
	}
	s := &scope{}
	for _, m := range sample(misses, 8) {
		s.examples = append(s.examples, m.example)
	}
	s.add(atom{Expr: model.RequestPath{}, telling: true})
	for i := step; i >= 0; i-- {
		s.add(atom{Expr: model.Arg(i), telling: true})
	}
	return l.learnReply(s)
}
