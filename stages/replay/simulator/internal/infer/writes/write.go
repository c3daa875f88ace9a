package writes

import (
	"cmp"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/replies"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func learnWrites(app *facts.App) {
	for _, t := range app.Tables {
		learnImplied(app, t)
	}
	for _, r := range app.Routes {
		if h := r.Handler; h.Reads || app.Ctx.Err() != nil {
			continue
		} else if r.Write == nil {
			replayWrite(app, r)
		} else if learnWrite(app, r); !decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "write", Text: h.Describe(), Support: confirmations(r), Settle: "make the call, then read what it wrote"}) {
			h.Withheld = "unconfirmed: no later read bears the write out at the grade " + app.Trust.String()
		}
	}
	shareWriteHabits(app)
	learnSerials(app)
}

// shareWriteHabits gives writes what only others of their kind were seen to do: the answer to an update where a call
// may create or update, and the member that turns an update into a delete.
func shareWriteHabits(app *facts.App) {
	var writes []*model.Write
	var updatedReply *model.Reply
	flag := ""
	for _, r := range pick.Filter(app.Routes, func(r *facts.Route) bool { return r.Write != nil && r.Handler.Writes[""] != nil }) {
		w := r.Handler.Writes[""]
		if w.Created != nil && w.Reply != w.Created && w.Reply.Body == nil && w.Created.Body == nil {
			updatedReply = w.Reply
		}
		if flag = cmp.Or(flag, w.DeleteFlag); w.Update != nil && !r.Write.Action {
			writes = append(writes, w)
		}
	}
	if updatedReply == nil && flag == "" || !decide.Accept(app, decide.Decision{About: decide.Every("write"), Hypothesis: "write", Text: "updates behave as others of their kind do", Support: nil, Settle: "update one of each kind"}) {
		return
	}
	for _, w := range writes {
		if w.DeleteFlag = flag; updatedReply != nil && w.Reply == w.Created && w.Created.Body == nil {
			w.Reply = updatedReply
		}
	}
}

// replayWrite decides on a write whose effect the capture does not show. It is replayed for equal requests if reads
// came after it, and withheld otherwise.
func replayWrite(app *facts.App, r *facts.Route) {
	h := r.Handler
	switch h.Why = "no-state-target"; {
	case len(r.Successes) == 0 && pick.Some(r.Calls, func(c *facts.Call) bool { return c.Status >= 400 }):
		h.Why = "no-call"
	case len(r.Successes) == 0:
		h.Withheld = "no-call: the capture has no answer to learn from"
	case !r.IsRPC() && !pick.Some(app.Calls[r.Successes[0].Time:], func(c *facts.Call) bool { return c.Route.Handler.Reads }):
		h.Withheld = "no-state-target: nothing that the capture reads shows what it changes"
	case !decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "write", Text: "changes nothing that is read, so a recorded request gets its recorded answer", Support: nil, Settle: "read what it changes, before and after"}):
		h.Withheld = "no-state-target: nothing that the capture reads shows what it changes"
	}
}

// confirmations returns the writes whose effect was shown.
func confirmations(r *facts.Route) []*facts.Call {
	return pick.Filter(pick.Sample(r.Successes, 16), func(c *facts.Call) bool {
		return pick.Some(c.Mutations, func(w *facts.Mutation) bool {
			return w.Effect == facts.Deleted || w.After.ShownAt != nil || len(w.After.Seen) > 0
		})
	})
}

func learnWrite(app *facts.App, r *facts.Route) {
	h, w := r.Handler, r.Write
	h.Table, h.Target, h.Writes, h.Why = w.Table.Table, w.Target, map[string]*model.Write{}, ""
	if list := app.Sibling(r.Collection, protocol.Read); list != nil && (w.Target == model.Listed || w.Members != nil && r.Lists) {
		h.List = list.Handler.List
		r.Tool.Query = append(r.Tool.Query, list.Tool.Query...)
	}
	if m := w.Members; m != nil {
		w.Table.AddColumn(m.Column)
		m.Order = w.Table.OrderOf(w.Table.Column(m.Column))
	}
	var variants pick.Ballot[string]
	for _, c := range r.Successes {
		variants.Add(model.Variant(h.Shapers, c.Sent.Pairs))
	}
	for _, variant := range variants.Choices {
		calls := pick.Sample(pick.Filter(r.Successes, func(c *facts.Call) bool { return model.Variant(h.Shapers, c.Sent.Pairs) == variant }), 16)
		h.Writes[variant] = learnVariant(app, r, calls)
	}
	if h.Writes[""] == nil {
		h.Writes[""] = h.Writes[variants.Choices[0]]
	}
	h.Bodies.Object = h.Bodies.Object || w.Target == model.NamedRows
}

func learnVariant(app *facts.App, r *facts.Route, calls []*facts.Call) *model.Write {
	w, t := r.Write.Write, r.Write.Table
	var touches []*facts.Mutation
	for _, c := range calls {
		touches = append(touches, pick.Filter(pick.Sample(c.Mutations, 3), func(x *facts.Mutation) bool { return x.Entity.Table == t })...)
	}
	having := func(did facts.Effect) []*facts.Mutation {
		return pick.Filter(touches, func(x *facts.Mutation) bool { return x.Effect == did })
	}
	if w.Delete && len(having(facts.Deleted)) == 0 && len(having(facts.Updated)) > 0 && r.Write.Target != model.Holders {
		w.Delete, r.Write.Action = false, true
	}
	if creates := having(facts.Created); len(creates) > 0 {
		w.Create = createPlan(app, t, r, creates)
	}
	upserts := w.Create != nil && r.Write.Target == model.PathRow && len(having(facts.Updated)) == 0 &&
		decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "write", Text: "a call for an entity that exists updates it", Support: nil, Settle: "make the call twice, with other values"})
	if w.Members == nil && r.Write.Target != model.Holders && !w.Delete && (w.Create == nil || upserts || len(having(facts.Updated)) > 0) {
		w.Update = updatePlan(app, t, r, having(facts.Updated))
	}
	w.All = r.Write.Target == model.NamedRows && decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "write", Text: "a call that names no rows is about all of them", Support: nil, Settle: "make it with no keys, then list"})
	made := func(c *facts.Call) bool {
		return pick.Some(c.Mutations, func(x *facts.Mutation) bool { return x.Effect == facts.Created })
	}
	w.Created = replies.WriteReply(app, r, pick.Filter(calls, made), w.Create)
	if w.Reply = replies.WriteReply(app, r, pick.Filter(calls, func(c *facts.Call) bool { return !made(c) }), w.Update); w.Reply == nil {
		w.Reply = w.Created
	}
	return &w
}

func writeScope(app *facts.App, t *facts.Table, touches []*facts.Mutation) *solve.Scope {
	s := solve.NewScope(solve.WriteExamples(app, touches), func(s *solve.Scope, env *model.Env) {
		s.AddRow(model.FromOld, env.Old)
		s.AddRequest(env.Request)
		s.AddRow(model.FromParent, env.Parent)
		s.AddRow(model.FromRow, env.Row)
		s.AddValue(model.FromSent, env.Sent)
		s.AddReferents(env)
	})
	s.Table, s.Fresh = t, true
	return s
}
