package infer

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// learnReply finds how the answers of some examples are made.
func (l *learner) learnReply(s *scope) *model.Reply {
	from := s.examples[0].call
	reply := &model.Reply{From: from.Recording}
	s.allows, s.fresh = nil, true
	body := l.ask(s, nil, func(i int) (value, bool) {
		c := s.examples[i].call
		if c.Response.Kind == evidence.TextBody {
			return model.Str(c.Response.Text), from.Response.Kind == c.Response.Kind
		}
		return c.Response.JSON, c.Status == from.Status && c.Response.Kind == evidence.JSONBody && from.Response.Kind == c.Response.Kind
	})
	if len(body.cases) > 0 {
		if reply.Body = body.solve().Expr; isLiteral(reply.Body) || isUnexplained(reply.Body) {
			reply.Body = nil
		}
	}
	var names ballot[string]
	for _, e := range s.examples {
		for _, header := range e.call.Headers {
			names.add(header.Name)
		}
	}
	for _, name := range names.choices {
		header := l.ask(s, path{name}, func(i int) (value, bool) {
			if h := first(s.examples[i].call.Headers, func(h evidence.Header) bool { return h.Name == name }); h.Name != "" {
				return model.Str(h.Value), true
			}
			return value{}, false
		})
		header.branched = true // a condition is costly to look for, and headers that follow the state need none
		if found := header.solve(); found.exact && !isLiteral(found.Expr) {
			reply.Headers = append(reply.Headers, model.Property{Name: name, Value: found.Expr})
		}
	}
	return reply
}

// withRows tells an example where its answer shows rows.
func withRows(e example, many bool) example {
	if c := e.call; c.payload.Exists() && (len(c.shown) == 0 || !c.shown[0].site.keysOnly || c.route.handler.Reads) {
		if e.payload, e.rows = c.payload, (model.Payload{Many: many}); !many && c.payload.Kind() == jsonview.Array {
			e.payload = c.payload.First()
		}
	}
	return e
}

// viewOf returns the view that a call's rows are shown in.
func (r *route) viewOf(c *call) *model.View {
	variant := model.Variant(r.handler.Shapers, c.Sent.Pairs)
	if s := first(r.sites, func(s *site) bool { return s.variant == variant && s.view != nil }); s != nil {
		return s.view
	}
	return r.table.Main
}

func (l *learner) writeReply(r *route, calls []*call, plan *model.Plan) *model.Reply {
	if len(calls) == 0 {
		return nil
	}
	w := r.write
	calls = preferring(calls, func(c *call) bool { return w.At.In(c.Sent.JSON).Kind() != jsonview.Array })
	sendsMany := w.target == model.BodyRows && w.At.In(calls[0].Sent.JSON).Kind() == jsonview.Array
	many := sendsMany || w.Members != nil && r.lists || w.target == model.NamedRows || w.target == model.Listed
	examples, key := l.replyExamples(w, calls, many), model.Field{Source: model.FromRow, Path: path{w.table.Key}}
	s := newScope(examples, func(s *scope, env *model.Env) {
		s.addRow(model.FromRow, env.Row)
		s.add(atom{Expr: key, name: w.table.Name, hints: words("insertid insertedid newid")}) // as in "task_id"
		s.addRow(model.FromOld, env.Old)
		s.addRequest(env.Request)
		s.addValue(model.FromBody, env.Request.JSON)
		s.add(atom{Expr: model.Written{}, hints: countWords})
	})
	reply, from := l.learnReply(s), examples[0].call
	if examples[0].rows != nil && r.table != nil {
		reply.View, reply.Entities = r.viewOf(from), from.at.Pointer()
	} else if many && from.payload.Kind() == jsonview.Array && len(from.touches) == len(from.shown) {
		reply.Body, reply.Entities = l.receipts(calls), from.at.Pointer()
	} else if len(from.shown) == 1 {
		reply.Entities = from.at.Pointer()
	} else if len(from.touches) == 1 && from.Response.JSON.IsScalar() {
		reply.BareID = from.Response.JSON.Text() == from.touches[0].entity.key
		if reply.BareID && reply.Body == nil && from.Response.JSON.Kind() == w.table.kindOf(w.table.Key) {
			reply.Body = key
		}
	}
	if plan != nil {
		reply.Proof = l.proofOf(plan, reply.View != nil)
	}
	return reply
}

// replyExamples prefers the calls whose rows were read afterwards, since only those are known.
func (l *learner) replyExamples(w *writing, calls []*call, many bool) (examples []example) {
	known := filter(calls, func(c *call) bool {
		return len(c.touches) > 0 && (c.touches[0].after.shownAt != nil || c.touches[0].effect == deleted)
	})
	if len(known) > 0 {
		calls = known
	}
	for _, c := range calls {
		e := example{env: &model.Env{State: l.stateAt(c), Request: c.Sent}, call: c}
		if len(c.touches) > 0 {
			e = l.writeExamples(c.touches[:1])[0]
		}
		for _, touch := range filter(c.touches, func(*touch) bool { return many }) {
			e.env.Rows = append(e.env.Rows, touch.after.row)
		}
		if c.route.table == w.table || w.Members != nil && many {
			e = withRows(e, many)
		}
		examples = append(examples, e)
	}
	return examples
}

// receipts learns an answer that has one receipt for each row that was written.
func (l *learner) receipts(calls []*call) model.Expr {
	var touches []*touch
	var wants []value
	for _, c := range filter(calls, func(c *call) bool { return len(c.touches) == len(c.shown) }) {
		for i, w := range c.touches {
			if w.after.shownAt != nil {
				touches, wants = append(touches, w), append(wants, c.shown[i].object)
			}
		}
	}
	if len(touches) == 0 {
		return nil
	}
	s := newScope(l.writeExamples(touches), func(s *scope, env *model.Env) { s.addRow(model.FromRow, env.Row) })
	each := model.EachRow{Make: l.ask(s, nil, func(i int) (value, bool) { return wants[i], true }).solve().Expr}
	s = &scope{examples: []example{{env: s.examples[0].env, call: calls[0], payload: calls[0].payload, rows: each}}}
	return l.learnReply(s).Body
}

// proofOf says which fields a plan fills with fresh values, for the judge.
func (l *learner) proofOf(plan *model.Plan, showsRow bool) *proof.Write {
	p := &proof.Write{Generated: map[string]proof.Generator{}, Trimmed: map[string]int{}}
	for _, set := range plan.Sets {
		switch x := set.Value.(type) {
		case model.Now:
			if x.Trimmed {
				p.Trimmed[label(set.Column)] = x.Format.FractionDigits()
			}
		case model.Token:
			if p.Generated[label(set.Column)] = proof.Token; x.IsUUID() {
				p.Generated[label(set.Column)] = proof.UUID
			}
		}
		l.noteIssued(label(set.Column), set.Value)
	}
	if !showsRow {
		return nil
	}
	return p
}

// noteIssued lists the names under which an expression makes up random values.
func (l *learner) noteIssued(name string, x model.Expr) {
	switch x := x.(type) {
	case model.Token, model.Revision:
		l.model.Issued[name] = true
	case model.Object:
		for _, p := range x {
			l.noteIssued(p.Name, p.Value)
		}
	case model.Field:
		if len(x.Path) > 0 && l.model.Issued[label(x.Path[len(x.Path)-1])] {
			l.model.Issued[name] = true
		}
	}
}
