package infer

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func (l *learner) learnReads() {
	for _, t := range l.tables {
		for _, column := range t.Columns {
			l.noteIssued(label(column.Name), column.Formula)
		}
	}
	reads := filter(l.routes, func(r *route) bool { return r.handler.Reads })
	// The lists that were paged say most about the envelope.
	reads = preferring(reads, func(r *route) bool {
		return some(r.lines, func(ln *line) bool { return ln.state.Page(r.handler.List, ln.Sent, ln.found).Offset > 0 })
	})
	var facts model.Object
	for _, r := range reads {
		switch h := r.handler; {
		case l.ctx.Err() != nil:
		case r.tool.Method != "GET" && r.tool.Method != "POST":
			h.Why = "method-replay"
		case r.table != nil && r.lists && len(r.lines) > 0:
			l.learnListReplies(r, facts)
			for _, fact := range pageFacts(h.Replies[""]) {
				if !some(facts, func(p model.Property) bool { return p.Name == fact.Name }) {
					facts = append(facts, fact)
				}
			}
		case l.learnCount(r):
		case r.table != nil && !r.lists && r.tool.Method == "GET":
			l.learnRowReplies(r)
		case !l.learnValues(r):
			h.Why = "no-identity"
		}
	}
	shareEnvelopes(filter(reads, func(r *route) bool { return r.handler.Target == model.Listed && len(r.lines) > 0 }))
}

func (r *route) byVariant(examples []example, learn func([]example) *model.Reply) {
	h := r.handler
	h.Replies, h.Why = map[string]*model.Reply{}, ""
	groups := map[string][]example{}
	var variants ballot[string]
	for _, e := range examples {
		variant := model.Variant(h.Shapers, e.call.Sent.Pairs)
		variants.add(variant)
		groups[variant] = append(groups[variant], e)
	}
	for _, variant := range variants.choices {
		group := groups[variant]
		if len(h.Shapers) > 0 && r.lists {
			group = preferring(examples, func(e example) bool { return model.Variant(h.Shapers, e.call.Sent.Pairs) == variant })
			group = filter(group, func(e example) bool { return e.call.at.Pointer() == group[0].call.at.Pointer() })
		}
		reply := learn(group)
		reply.View, reply.Entities = r.viewOf(group[0].call), group[0].call.at.Pointer()
		h.Replies[variant] = reply
	}
	if h.Replies[""] == nil {
		h.Replies[""] = h.Replies[variants.choices[0]]
	}
}

func (l *learner) learnRowReplies(r *route) {
	h, t := r.handler, r.table
	calls := sample(filter(r.ok, func(c *call) bool { return len(c.shown) == 1 }), 12)
	switch {
	case len(calls) == 0:
		return
	case t.Document:
		h.Target = model.DocumentRow
	case r.last() != nil && r.last().table == t:
		h.Target = model.PathRow
	case len(r.slots) == 0 && every(calls, func(c *call) bool { return c.shown[0].entity == calls[0].shown[0].entity || c.Capture > 0 }):
		h.Target, h.Fixed = model.FixedRow, calls[0].shown[0].entity.key
	case len(r.slots) > 0 && every(calls, func(c *call) bool { return c.shown[0].entity == c.named[len(c.named)-1] }):
		h.Target = model.PathRow
	default:
		return
	}
	h.Table = t.Table
	var examples []example
	for _, c := range calls {
		env := &model.Env{State: l.stateBefore(c), Request: c.Sent}
		env.Row = env.State.Row(t.Table, c.shown[0].entity.key)
		examples = append(examples, withRows(example{env: env, call: c}, false))
	}
	r.byVariant(examples, func(group []example) *model.Reply {
		return l.learnReply(newScope(group, func(s *scope, env *model.Env) {
			if len(group[0].call.at) > 0 {
				s.addRow(model.FromRow, env.Row)
				s.addRequest(env.Request)
			}
		}))
	})
	for _, name := range filter(r.tool.Query, func(name string) bool { return roleOf(name) >= model.KeepRole }) {
		if h.List == nil {
			h.List = &model.List{Table: t.Table, Params: map[string]*model.Param{}}
		}
		if h.List.Params[name] == nil || some(sample(r.ok, 64), func(c *call) bool { _, sent := c.Sent.Param(name); return sent }) {
			h.List.Params[name] = r.shaper(name)
		}
	}
	l.learnReadEffect(r)
}

// shaper returns the meaning of a name that cuts or expands a route's rows.
func (r *route) shaper(name string) *model.Param {
	p := &model.Param{Role: roleOf(name)}
	if p.Role == model.KeepRole {
		p.Extra = r.alwaysKept(name)
	} else if r.table.shows(name) {
		p.Into = name
	}
	return p
}

// learnReadEffect finds a flag that reading a row sets.
func (l *learner) learnReadEffect(r *route) {
	var support []*call
	var set model.Set
	for _, c := range filter(r.ok, func(c *call) bool { return len(c.changes) == 1 && len(c.changes[0].Columns) == 1 && !c.changes[0].Born }) {
		column := c.changes[0].Columns[0]
		if v := c.changes[0].Row.Get(column); v.Kind() == jsonview.Bool && c.shown != nil && c.shown[0].site.column[column] == "" {
			if set.Value != nil && (set.Column != column || !jsonview.Equal(set.Value.Eval(nil), v)) {
				return
			}
			set, support = model.Set{Column: column, Value: model.Const{Value: v}}, append(support, c)
		}
	}
	if len(support) > 1 && l.admit(claim{r.String(), "side effect", "reading sets " + set.Column + " to " + set.Value.String(), support, ""}) {
		r.handler.Writes = map[string]*model.Write{"": {Update: &model.Plan{Sets: []model.Set{set}}}}
	}
}

func (l *learner) learnListReplies(r *route, known model.Object) {
	h := r.handler
	h.Table, h.Target = r.table.Table, model.Listed
	lines := filter(r.lines, func(ln *line) bool { return ln.Members == nil })
	if len(lines) == 0 {
		lines = r.lines
	}
	var examples []example
	for _, ln := range sample(lines, 40) {
		env := &model.Env{State: ln.state, Request: ln.Sent, Page: ln.state.Page(h.List, ln.Sent, ln.found)}
		_, env.Parent = ln.state.Subject(h, ln.Sent, ln.found)
		examples = append(examples, withRows(example{env: env, call: ln.call}, true))
	}
	r.byVariant(examples, func(group []example) *model.Reply {
		s := newScope(group, func(s *scope, env *model.Env) { s.addRow(model.FromParent, env.Parent) })
		if len(group[0].call.at) > 0 || some(group, func(e example) bool { return len(e.call.Headers) > 0 }) {
			s.addPage(r, known)
		}
		return l.learnReply(s)
	})
}

// learnPageSize takes a default page size from an envelope that states it.
func learnPageSize(list *model.List, lines []*line) {
	for _, ln := range lines {
		if list.Limit > 0 || some(ln.pairs, func(pair evidence.QueryPair) bool {
			return list.Params[pair.Name] != nil && list.Params[pair.Name].Role == model.LimitRole
		}) {
			continue
		}
		leaves(ln.Response.JSON, nil, 3, false, func(at path, v value) {
			if n, ok := v.Int(); ok && n > int64(len(ln.rows)) && words("limit perpage pagesize itemsperpage maxresults").has(at[len(at)-1]) {
				list.Limit = int(n)
			}
		})
	}
}

// learnCount recognises a route that counts what its list would show, such as /users/count.
func (l *learner) learnCount(r *route) bool {
	above, counts := strings.CutSuffix(r.path, "/count")
	lister := l.sibling(above, "GET")
	if !counts || r.tool.Method != "GET" || len(r.ok) == 0 || lister == nil || len(lister.lines) == 0 {
		return false
	}
	list, s := lister.handler.List, &scope{}
	for _, c := range sample(r.ok, 24) {
		state := l.stateBefore(c)
		found, _ := state.Resolve(r.handler, c.Sent)
		s.examples = append(s.examples, example{env: &model.Env{State: state, Request: c.Sent, Page: state.Page(list, c.Sent, found)}, call: c})
	}
	s.add(atom{Expr: model.Matches, hints: countWords, telling: true})
	reply := l.learnReply(s)
	if !uses(reply.Body, func(x model.Expr) bool { _, ok := x.(model.Figure); return ok }) ||
		!l.admit(claim{r.String(), "count", "counts what " + lister.String() + " would list", r.ok, "read it again after a write"}) {
		return false
	}
	h := r.handler
	h.Table, h.Target, h.List, h.Replies, h.Why = list.Table, model.Listed, list, map[string]*model.Reply{"": reply}, ""
	r.tool.Query = append(r.tool.Query, lister.tool.Query...)
	return true
}

// learnValues recognises an answer that lists what a table's rows hold, such as every tag.
func (l *learner) learnValues(r *route) bool {
	calls := sample(filter(r.ok, func(c *call) bool {
		return c.Response.JSON.Kind() == jsonview.Array && len(c.Sent.Pairs)+len(c.Args) == 0
	}), 24)
	if len(calls) == 0 || r.tool.Method != "GET" || !some(calls, func(c *call) bool { return c.Response.JSON.First().IsScalar() }) {
		return false
	}
	s := &scope{}
	for _, c := range calls {
		s.examples = append(s.examples, example{env: &model.Env{State: l.stateBefore(c), Request: c.Sent}, call: c})
	}
	listed := model.Elements(calls[0].Response.JSON)
	for _, t := range sample(filter(l.tables, func(t *table) bool { return !t.Document && len(t.log) > 0 && len(t.entities) < 10000 }), 32) {
		s.addDistinct(t)
		fixed := filter(listed, func(v value) bool { return len(t.having(t.Key, v.Text())) == 0 })
		if len(fixed) < len(listed) {
			s.add(atom{Expr: model.Values{Table: t.Table, Path: path{t.Key}, Fixed: fixed}, telling: true})
		}
	}
	reply := l.learnReply(s)
	if _, ok := reply.Body.(model.Values); !ok || !l.admit(claim{r.String(), "values", "answers " + reply.Body.String(), calls, "read it again after a write"}) {
		return false
	}
	r.handler.Replies, r.handler.Why = map[string]*model.Reply{"": reply}, ""
	return true
}
