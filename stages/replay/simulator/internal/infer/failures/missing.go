package failures

import (
	"fmt"
	"strconv"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/replies"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A miss is a call that named something which was not there.
type miss struct {
	solve.Example
	step int
}

// callExample returns a call as the interpreter sees it when it tries its guards, and the step that it stops at.
func callExample(app *facts.App, c *facts.Call) miss {
	h, state := c.Route.Handler, app.StateBefore(c)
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
	return miss{solve.Example{Env: env, Call: c}, step}
}

func learnErrors(app *facts.App) {
	misses := map[*facts.Table][]miss{}
	failures := map[*facts.Route][]solve.Example{}
	for _, r := range app.Routes {
		failed := pick.Filter(r.Calls, func(c *facts.Call) bool {
			return c.Status >= 400 && c.Status != 401 && c.Status != 429 || c.Succeeded() && r.LastParam() != nil && r.Intent == protocol.Read && (c.Response.JSON.Kind() == jsonview.Null || c.Status == 204)
		})
		for _, c := range pick.Sample(failed, 32) {
			switch m := callExample(app, c); {
			case m.step < len(r.Params) && mayMeanMissing(c):
				t := r.Params[m.step].Table
				misses[t] = append(misses[t], m)
			case c.Status >= 400 && !lostItsRow(c):
				failures[r] = append(failures[r], m.Example)
			}
		}
	}
	learnMissing(app, misses)
	learnGuards(app, failures)
}

// mayMeanMissing rules out the errors that are about what was sent to a row which the capture happens not to show.
func mayMeanMissing(c *facts.Call) bool {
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
func lostItsRow(c *facts.Call) bool {
	h := c.Route.Handler
	return c.Status == 404 && h.Reads && h.Target == model.PathRow && len(c.Sent.Pairs) == 0
}

// learnMissing gives each parameter its answer for a key that names nothing: that of the likest call which missed a
// row of its table, or else the one that the application gives most.
func learnMissing(app *facts.App, misses map[*facts.Table][]miss) {
	var answers pick.Ballot[string]
	lenders := map[string]miss{}
	for _, t := range pick.Filter(app.Tables, func(t *facts.Table) bool { return len(misses[t]) > 0 }) {
		best := pick.Preferring(pick.Preferring(misses[t], func(m miss) bool { return m.Call.Intent == protocol.Read }), miss.isLast)[0]
		var support []*facts.Call
		for _, m := range pick.Filter(misses[t], func(m miss) bool { return m.Call.Status == best.Call.Status }) {
			support = append(support, m.Call)
		}
		if !decide.Accept(app, decide.Decision{About: decide.Table(t), Hypothesis: "missing", Text: "one that is not there gets " + strconv.Itoa(best.Call.Status), Support: support, Settle: "read another of " + t.Name + " that is not there"}) {
			delete(misses, t)
		} else if pattern := missingPattern(best.Call, t); best.isLast() {
			if answers.Add(pattern); answers.Votes[pattern] == 1 {
				lenders[pattern] = best
			}
		}
	}
	usual, votes := answers.Winner()
	borrows := votes > 0 && decide.Accept(app, decide.Decision{About: decide.Every("table"), Hypothesis: "missing", Text: "a missing entity gets the answer that others got", Support: nil, Settle: "read one of each kind that is not there"})
	for _, r := range app.Routes {
		for i, s := range r.Params {
			like := likest(misses[s.Table], r, i)
			switch st := &r.Handler.Steps[i]; {
			case len(like) > 0 && (like[0].isLast() || !borrows || r.LastParam() != s && like[0].Call.Route.Handler.Reads == r.Handler.Reads || like[0].Call.Route == r):
				st.Missing = missingReply(app, like, i)
			case borrows && s.Table != nil:
				st.Missing = borrowMissing(app, lenders[usual], s.Table, i)
			}
		}
	}
}

// isLast reports whether what was missing is what the path ends with, rather than a parent.
func (m miss) isLast() bool { return m.Call.Route.Params[m.step] == m.Call.Route.LastParam() }

// likest returns the misses of the one route that is most like a parameter of another.
func likest(misses []miss, r *facts.Route, step int) []miss {
	if len(misses) == 0 {
		return nil
	}
	for _, alike := range []func(miss) bool{
		func(m miss) bool { return m.Call.Intent == protocol.Read },
		func(m miss) bool { return m.Call.Request.Method == r.Tool.Method },
		func(m miss) bool { return m.Call.Route.Params[m.step] == r.Params[step] },
		func(m miss) bool { return m.isLast() == (r.Params[step] == r.LastParam()) },
		func(m miss) bool { return m.Call.Route == r },
	} {
		misses = pick.Preferring(misses, alike)
	}
	return pick.Filter(misses, func(m miss) bool { return m.Call.Route == misses[0].Call.Route && m.step == misses[0].step })
}

// missingPattern returns what the answers of different tables share if they differ only in the key and the table's name.
func missingPattern(c *facts.Call, t *facts.Table) string {
	blank := model.Const{Value: model.Str("")}
	swaps := append([]model.Swap{{Old: c.Sent.Path, New: blank}, {Old: c.Sent.Args[len(c.Sent.Args)-1], New: blank}}, nounSwaps(t.Name, "thing")...)
	return fmt.Sprint(c.Status, model.Reworded{Of: model.Const{Value: model.Str(c.Response.Text)}, Swaps: swaps}.Eval(&model.Env{}).Text())
}

// borrowMissing makes one table's answer speak of another, whose key is a parameter of the path.
func borrowMissing(app *facts.App, m miss, t *facts.Table, step int) *model.Reply {
	key := model.Swap{Old: m.Call.Sent.Args[m.step], New: model.Arg(step)}
	return rewordedReply(app, m.Example, errorBody(m.Call), append([]model.Swap{key}, nounSwaps(m.Call.Route.LastParam().Table.Name, t.Name)...))
}

// missingReply learns the answer of some misses, for a route that has the key at a step of its own.
func missingReply(app *facts.App, misses []miss, step int) *model.Reply {
	if m := misses[0]; len(misses) == 1 || m.step != step {
		swaps := []model.Swap{{Old: m.Call.Sent.Args[m.step], New: model.Arg(step)}}
		for i, arg := range m.Call.Sent.Args[:m.step] {
			if m.step == step && layout.IsDistinctive(model.Str(arg)) {
				swaps = append(swaps, model.Swap{Old: arg, New: model.Arg(i)})
			}
		}
		return rewordedReply(app, m.Example, errorBody(m.Call), swaps)
	}
	s := &solve.Scope{}
	for _, m := range pick.Sample(misses, 8) {
		s.Examples = append(s.Examples, m.Example)
	}
	s.Add(solve.Operand{Expr: model.RequestPath{}, FromRequest: true})
	for i := step; i >= 0; i-- {
		s.Add(solve.Operand{Expr: model.Arg(i), FromRequest: true})
	}
	return replies.LearnReply(app, s)
}
