package infer

import (
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A suspect is a possible cause of an error.
type suspect struct {
	model.Condition
	// member is what the test is about, and general says that it may hold for the table's other writes too.
	member  string
	general bool
}

// learnGuards explains each error by a test that holds for it and for no success.
func (l *learner) learnGuards(failures map[*route][]example) {
	var broken *model.Guard
	var lenders []lender
	for _, r := range filter(l.routes, func(r *route) bool { return len(failures[r]) > 0 && (r.handler.Table != nil || r.write != nil) }) {
		successes := l.successes(r)
		for left := failures[r]; len(left) > 0; {
			failure := left[0]
			text := strings.ToLower(failure.call.Response.Text)
			suspects := filter(l.suspects(r, failure.env, text), func(s suspect) bool { return s.Holds(failure.env) && !some(successes, s.Holds) })
			suspects = preferring(suspects, func(s suspect) bool { return s.member == "" || strings.Contains(text, strings.ToLower(s.member)) })
			if left = left[1:]; len(suspects) == 0 {
				suspects = []suspect{{Condition: sameRequest(failure.call.Sent)}}
				if some(successes, suspects[0].Holds) {
					continue
				}
			}
			cause := suspects[0]
			same := func(e example) bool { return e.call.Status == failure.call.Status && cause.Holds(e.env) }
			guard := l.newGuard(r, cause, append([]example{failure}, filter(left, same)...))
			if left = filter(left, func(e example) bool { return !same(e) }); guard == nil {
				continue
			}
			if guard.Early = failure.call.Sent.Broken(); guard.Early && cause.String() == model.BrokenBody.Name {
				broken = guard
			}
			r.handler.Guards = append(r.handler.Guards, guard)
			l.lendGuard(r, cause, guard, failures)
			lenders = append(lenders, lender{r, cause, guard, failure})
		}
	}
	l.lendAcrossTables(lenders)
	if broken != nil && l.admit(claim{"every write", "guard", "a body that is not JSON gets the answer that one got", nil, "send each a broken body"}) {
		for _, r := range filter(l.routes, func(r *route) bool {
			return r.handler.Bodies.Object && r.write != nil && !some(r.ok, func(c *call) bool { return c.Sent.Broken() })
		}) {
			r.handler.Guards, r.handler.Bodies.Text = append(r.handler.Guards, broken), true
		}
	}
}

func (l *learner) successes(r *route) (envs []*model.Env) {
	for _, c := range sample(r.ok, 32) {
		envs = append(envs, l.callExample(c).env)
	}
	return envs
}

func sameRequest(sent *model.Request) model.Condition {
	line := sent.Line()
	return model.Fact{Name: "the request is the recorded one", Check: func(e *model.Env) bool { return e.Request.SameBody(sent) && e.Request.Line() == line }}
}

func (l *learner) newGuard(r *route, cause suspect, examples []example) *model.Guard {
	var support []*call
	for _, e := range examples {
		support = append(support, e.call)
	}
	if !l.admit(claim{r.String(), "guard", strconv.Itoa(support[0].Status) + " if " + cause.String(), support, "provoke the error again with other values"}) {
		return nil
	}
	return &model.Guard{Test: cause.Condition, Reply: l.learnReply(newScope(examples, func(s *scope, env *model.Env) {
		s.addRequest(env.Request)
		s.add(atom{Expr: model.RequestPath{}, telling: true})
		leaves(env.Sent, nil, 3, true, func(at path, v value) {
			if sent := (model.Field{Source: model.FromSent, Path: at}); at[len(at)-1] == cause.member && v.IsScalar() {
				s.add(atom{Expr: sent, telling: true})
				if t := r.handler.Table; t != nil && len(at) == 1 && t.Column(cause.member) != nil {
					s.add(atom{Expr: model.Lookup{Table: t, By: at, Path: path{t.Key}, Key: sent}, hints: words("id"), telling: true})
				}
			}
		})
	}))}
}

// lendGuard offers a test of a value to the table's other writes, and a test of a version to all that have one.
func (l *learner) lendGuard(from *route, cause suspect, guard *model.Guard, failures map[*route][]example) {
	if !cause.general || from.write == nil {
		return
	}
	_, stale := cause.Condition.(model.Both)
	if stale {
		from.tool.Query = append(from.tool.Query, strings.Trim(cause.member, "_"))
	}
	others := filter(l.routes, func(r *route) bool {
		return r != from && r.write != nil && r.write.Members == nil && (r.write.table == from.write.table && !r.write.Delete && !r.write.action || stale && r.write.table.Column(cause.member) != nil && r.write.target == model.PathRow)
	})
	others = filter(others, func(r *route) bool { return !some(l.successes(r), cause.Holds) })
	if len(others) > 0 && l.admit(claim{from.write.table.Name, "guard", "other writes also fail if " + cause.String(), nil, "provoke the error on each of them"}) {
		for _, r := range others {
			if stale {
				r.tool.Query = append(r.tool.Query, strings.Trim(cause.member, "_"))
			}
			if !some(failures[r], func(e example) bool { return cause.Holds(e.env) }) {
				r.handler.Guards = append(r.handler.Guards, guard)
			}
		}
	}
}
