package infer

import (
	"cmp"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func (l *learner) learnWrites() {
	for _, t := range l.tables {
		l.learnImplied(t)
	}
	for _, r := range l.routes {
		if h := r.handler; h.Reads || l.ctx.Err() != nil {
			continue
		} else if r.write == nil {
			l.replayWrite(r)
		} else if l.learnWrite(r); !l.admit(claim{r.String(), "write", h.Describe(), r.confirmations(), "make the call, then read what it wrote"}) {
			h.Withheld = "unconfirmed: no later read bears the write out at the grade " + l.Trust.String()
		}
	}
	l.shareWriteHabits()
	l.learnSerials()
}

// shareWriteHabits gives writes what only others of their kind were seen to do: the answer to an update where a call
// may create or update, and the member that turns an update into a delete.
func (l *learner) shareWriteHabits() {
	var writes []*model.Write
	var updatedReply *model.Reply
	flag := ""
	for _, r := range filter(l.routes, func(r *route) bool { return r.write != nil && r.handler.Writes[""] != nil }) {
		w := r.handler.Writes[""]
		if w.Created != nil && w.Reply != w.Created && w.Reply.Body == nil && w.Created.Body == nil {
			updatedReply = w.Reply
		}
		if flag = cmp.Or(flag, w.DeleteFlag); w.Update != nil && !r.write.action {
			writes = append(writes, w)
		}
	}
	if updatedReply == nil && flag == "" || !l.admit(claim{"every write", "write", "updates behave as others of their kind do", nil, "update one of each kind"}) {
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
func (l *learner) replayWrite(r *route) {
	h := r.handler
	switch h.Why = "no-state-target"; {
	case len(r.ok) == 0 && some(r.calls, func(c *call) bool { return c.Status >= 400 }):
		h.Why = "no-call"
	case len(r.ok) == 0:
		h.Withheld = "no-call: the capture has no answer to learn from"
	case !r.isRPC() && !some(l.calls[r.ok[0].time:], func(c *call) bool { return c.route.handler.Reads }):
		h.Withheld = "no-state-target: nothing that the capture reads shows what it changes"
	case !l.admit(claim{r.String(), "write", "changes nothing that is read, so a recorded request gets its recorded answer", nil, "read what it changes, before and after"}):
		h.Withheld = "no-state-target: nothing that the capture reads shows what it changes"
	}
}

// confirmations returns the writes whose effect was shown.
func (r *route) confirmations() []*call {
	return filter(sample(r.ok, 16), func(c *call) bool {
		return some(c.touches, func(w *touch) bool { return w.effect == deleted || w.after.shownAt != nil || len(w.after.seen) > 0 })
	})
}

func (l *learner) learnWrite(r *route) {
	h, w := r.handler, r.write
	h.Table, h.Target, h.Writes, h.Why = w.table.Table, w.target, map[string]*model.Write{}, ""
	if list := l.sibling(r.collection, "GET"); list != nil && (w.target == model.Listed || w.Members != nil && r.lists) {
		h.List = list.handler.List
		r.tool.Query = append(r.tool.Query, list.tool.Query...)
	}
	if m := w.Members; m != nil {
		w.table.AddColumn(m.Column)
		m.Order = w.table.orderOf(w.table.Column(m.Column))
	}
	var variants ballot[string]
	for _, c := range r.ok {
		variants.add(model.Variant(h.Shapers, c.Sent.Pairs))
	}
	for _, variant := range variants.choices {
		calls := sample(filter(r.ok, func(c *call) bool { return model.Variant(h.Shapers, c.Sent.Pairs) == variant }), 16)
		h.Writes[variant] = l.learnVariant(r, calls)
	}
	if h.Writes[""] == nil {
		h.Writes[""] = h.Writes[variants.choices[0]]
	}
	h.Bodies.Object = h.Bodies.Object || w.target == model.NamedRows
}

func (l *learner) learnVariant(r *route, calls []*call) *model.Write {
	w, t := r.write.Write, r.write.table
	var touches []*touch
	for _, c := range calls {
		touches = append(touches, filter(sample(c.touches, 3), func(x *touch) bool { return x.entity.table == t })...)
	}
	having := func(did effect) []*touch { return filter(touches, func(x *touch) bool { return x.effect == did }) }
	if w.Delete && len(having(deleted)) == 0 && len(having(updated)) > 0 && r.write.target != model.Holders {
		w.Delete, r.write.action = false, true
	}
	if creates := having(created); len(creates) > 0 {
		w.Create = l.createPlan(t, r, creates)
	}
	upserts := w.Create != nil && r.write.target == model.PathRow && len(having(updated)) == 0 &&
		l.admit(claim{r.String(), "write", "a call for an entity that exists updates it", nil, "make the call twice, with other values"})
	if w.Members == nil && r.write.target != model.Holders && !w.Delete && (w.Create == nil || upserts || len(having(updated)) > 0) {
		w.Update = l.updatePlan(t, r, having(updated))
	}
	w.All = r.write.target == model.NamedRows && l.admit(claim{r.String(), "write", "a call that names no rows is about all of them", nil, "make it with no keys, then list"})
	made := func(c *call) bool { return some(c.touches, func(x *touch) bool { return x.effect == created }) }
	w.Created = l.writeReply(r, filter(calls, made), w.Create)
	if w.Reply = l.writeReply(r, filter(calls, func(c *call) bool { return !made(c) }), w.Update); w.Reply == nil {
		w.Reply = w.Created
	}
	return &w
}

func (l *learner) writeScope(t *table, touches []*touch) *scope {
	s := newScope(l.writeExamples(touches), func(s *scope, env *model.Env) {
		s.addRow(model.FromOld, env.Old)
		s.addRequest(env.Request)
		s.addRow(model.FromParent, env.Parent)
		s.addRow(model.FromRow, env.Row)
		s.addValue(model.FromSent, env.Sent)
		s.addReferents(env)
	})
	s.table, s.fresh = t, true
	return s
}
