package replies

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func WriteReply(app *facts.App, r *facts.Route, calls []*facts.Call, plan *model.Plan) *model.Reply {
	if len(calls) == 0 {
		return nil
	}
	w := r.Write
	calls = pick.Preferring(calls, func(c *facts.Call) bool { return w.At.In(c.Sent.JSON).Kind() != jsonview.Array })
	sendsMany := w.Target == model.BodyRows && w.At.In(calls[0].Sent.JSON).Kind() == jsonview.Array
	many := sendsMany || w.Members != nil && r.Lists || w.Target == model.NamedRows || w.Target == model.Listed
	examples, key := replyExamples(app, w, calls, many), model.Field{Source: model.FromRow, Path: model.Path{w.Table.Key}}
	s := solve.NewScope(examples, func(s *solve.Scope, env *model.Env) {
		s.AddRow(model.FromRow, env.Row)
		s.Add(solve.Operand{Expr: key, Name: w.Table.Name, Hints: words.Of("insertid insertedid newid")}) // as in "task_id"
		s.AddRow(model.FromOld, env.Old)
		s.AddRequest(env.Request)
		s.AddValue(model.FromBody, env.Request.JSON)
		s.Add(solve.Operand{Expr: model.Written{}, Hints: words.Counts})
	})
	reply, from := LearnReply(app, s), examples[0].Call
	if examples[0].Rows != nil && r.Table != nil {
		reply.View, reply.Entities = viewOf(r, from), from.At.Pointer()
	} else if many && from.Payload.Kind() == jsonview.Array && len(from.Mutations) == len(from.Shown) {
		reply.Body, reply.Entities = receipts(app, calls), from.At.Pointer()
	} else if len(from.Shown) == 1 {
		reply.Entities = from.At.Pointer()
	} else if len(from.Mutations) == 1 && from.Response.JSON.IsScalar() {
		reply.BareID = from.Response.JSON.Text() == from.Mutations[0].Entity.Key
		if reply.BareID && reply.Body == nil && from.Response.JSON.Kind() == w.Table.KindOf(w.Table.Key) {
			reply.Body = key
		}
	}
	if plan != nil {
		reply.Proof = proofOf(app, plan, reply.View != nil)
	}
	return reply
}

// replyExamples prefers the calls whose rows were read afterwards, since only those are known.
func replyExamples(app *facts.App, w *facts.WriteTarget, calls []*facts.Call, many bool) (examples []solve.Example) {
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
		for _, touch := range pick.Filter(c.Mutations, func(*facts.Mutation) bool { return many }) {
			e.Env.Rows = append(e.Env.Rows, touch.After.Row)
		}
		if c.Route.Table == w.Table || w.Members != nil && many {
			e = withRows(e, many)
		}
		examples = append(examples, e)
	}
	return examples
}

// receipts learns an answer that has one receipt for each row that was written.
func receipts(app *facts.App, calls []*facts.Call) model.Expr {
	var touches []*facts.Mutation
	var wants []jsonview.Value
	for _, c := range pick.Filter(calls, func(c *facts.Call) bool { return len(c.Mutations) == len(c.Shown) }) {
		for i, w := range c.Mutations {
			if w.After.ShownAt != nil {
				touches, wants = append(touches, w), append(wants, c.Shown[i].Object)
			}
		}
	}
	if len(touches) == 0 {
		return nil
	}
	s := solve.NewScope(solve.WriteExamples(app, touches), func(s *solve.Scope, env *model.Env) { s.AddRow(model.FromRow, env.Row) })
	each := model.EachRow{Make: solve.Ask(app, s, nil, func(i int) (jsonview.Value, bool) { return wants[i], true }).Solve().Expr}
	s = &solve.Scope{Examples: []solve.Example{{Env: s.Examples[0].Env, Call: calls[0], Payload: calls[0].Payload, Rows: each}}}
	return LearnReply(app, s).Body
}

// proofOf says which fields a plan fills with fresh values, for the judge.
func proofOf(app *facts.App, plan *model.Plan, showsRow bool) *proof.Write {
	p := &proof.Write{Generated: map[string]proof.Generator{}, Trimmed: map[string]int{}}
	for _, set := range plan.Sets {
		switch x := set.Value.(type) {
		case model.Now:
			if x.Trimmed {
				p.Trimmed[words.Label(set.Column)] = x.Format.FractionDigits()
			}
		case model.Token:
			if p.Generated[words.Label(set.Column)] = proof.Token; x.IsUUID() {
				p.Generated[words.Label(set.Column)] = proof.UUID
			}
		}
		noteIssued(app, words.Label(set.Column), set.Value)
	}
	if !showsRow {
		return nil
	}
	return p
}
