package replies

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// newKeyWords name the key of a new row in an answer that does not show the row.
var newKeyWords = words.Of("insertid insertedid newid")

// WriteReply learns how a route answers some calls that a plan carries out. It returns nil if there are no calls.
// The plan may be nil.
func WriteReply(app *facts.App, r *facts.Route, calls []*facts.Call, plan *model.Plan) *model.Reply {
	if len(calls) == 0 {
		return nil
	}
	// Where a route takes one row or many, the answer for one is learned.
	calls = pick.Preferring(calls, func(c *facts.Call) bool { return !sendsArray(r.Write, c) })
	a := &writeAnswer{route: r, calls: calls, many: answersMany(r, calls[0])}
	examples := writeExamples(app, r.Write, calls, a.many)
	a.shown = pick.First(examples, func(e solve.Example) bool { return e.Rows != nil }).Call
	a.draft = solveReply(app, writeScope(r.Write.Table, examples))

	name := "reply"
	if madeRow(a.from) {
		name = "created reply"
	}
	a.findRows(name)
	reply := a.settle(name)
	if plan == nil {
		return reply
	}
	for _, set := range plan.Sets {
		noteIssued(app, words.Label(set.Column), set.Value)
	}
	if reply.View != nil {
		reply.Proof = proofOf(plan)
	}
	return reply
}

func sendsArray(w *facts.WriteTarget, c *facts.Call) bool {
	return w.At.In(c.Sent.JSON).Kind() == jsonview.Array
}

// answersMany reports whether the answer to a call is about any number of rows.
func answersMany(r *facts.Route, c *facts.Call) bool {
	w := r.Write
	if w.Target == model.NamedRows || w.Target == model.Listed {
		return true
	}
	return w.Target == model.BodyRows && sendsArray(w, c) || w.Members != nil && r.Lists
}

// writeExamples prefers the calls whose rows were read afterwards or deleted, since only those are known.
func writeExamples(app *facts.App, w *facts.WriteTarget, calls []*facts.Call, many bool) (examples []solve.Example) {
	known := pick.Filter(calls, func(c *facts.Call) bool {
		return len(c.Mutations) > 0 && (c.Mutations[0].After.ShownAt != nil || c.Mutations[0].Effect == facts.Deleted)
	})
	if len(known) > 0 {
		calls = known
	}
	for _, c := range calls {
		e := solve.Example{Env: &model.Env{State: app.StateAt(c), Request: c.Sent}, Call: c}
		if len(c.Mutations) > 0 {
			e = solve.WriteExamples(app, c.Mutations[:1])[0]
		}
		if many {
			for _, m := range c.Mutations {
				e.Env.Rows = append(e.Env.Rows, m.After.Row)
			}
		}
		// The answer shows the rows that were written, or the members that one of them now holds.
		if c.Route.Table == w.Table || w.Members != nil && many {
			e = withRows(e, many)
		}
		examples = append(examples, e)
	}
	return examples
}

// writeScope offers the row after and before the write, the request, and the number of rows that were written.
func writeScope(t *facts.Table, examples []solve.Example) *solve.Scope {
	return solve.NewScope(examples, func(s *solve.Scope, env *model.Env) {
		if t.Document {
			s.Add(solve.Operand{Expr: model.Self{View: t.Main}}) // A wide document has too many parts to solve one by one.
		}
		s.AddRow(model.FromRow, env.Row)
		s.Add(solve.Operand{Expr: keyOf(t), Name: t.Name, Hints: newKeyWords}) // The table's name suggests "task_id".
		s.AddRow(model.FromOld, env.Old)
		if env.Parent != nil {
			s.Add(parentKey(env.Parent.Table))
		}
		s.AddRequest(env.Request)
		s.AddValue(model.FromBody, env.Request.JSON)
		s.Add(solve.Operand{Expr: model.Written{}, Hints: words.Counts})
	})
}

// parentKey returns the key of the row that the path names before the written one. The last word of its table's name
// suggests it, as "layer" does a row of annotation_layers.
func parentKey(t *model.Table) solve.Operand {
	lastWord := t.Name[strings.LastIndexAny(t.Name, "_-")+1:]
	return solve.Operand{Expr: model.Field{Source: model.FromParent, Path: model.Path{t.Key}}, Name: lastWord, FromRequest: true}
}

func keyOf(t *facts.Table) model.Expr {
	return model.Field{Source: model.FromRow, Path: model.Path{t.Key}}
}
