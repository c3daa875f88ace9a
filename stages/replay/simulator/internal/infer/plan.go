package infer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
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

func (l *learner) createPlan(t *table, r *route, touches []*touch) *model.Plan {
	s := l.writeScope(t, touches)
	for _, from := range slices.Sorted(maps.Keys(t.linked)) {
		t.AddColumn(from)
	}
	rules := map[*model.Column]model.Expr{}
	size := func(c *model.Column) int { return len(touches[0].after.row.Get(c.Name).Raw()) }
	columns := slices.Clone(t.Columns)
	slices.SortStableFunc(columns, func(a, b *model.Column) int { return size(b) - size(a) })
	for _, column := range columns {
		if x := l.createRule(s, r, column, touches); x != nil {
			rules[column] = x
			t.noteNeeds(column.Name, x)
		}
	}
	plan := &model.Plan{}
	for _, column := range t.inOrder(filter(t.Columns, func(c *model.Column) bool { return rules[c] != nil })) {
		plan.Sets = append(plan.Sets, model.Set{Column: column.Name, Value: rules[column]})
	}
	return plan
}

// createRule returns what a new row has in a column that nothing sent has set, or nil for nothing.
func (l *learner) createRule(s *scope, r *route, column *model.Column, touches []*touch) model.Expr {
	t, name := s.table, column.Name
	if step, err := strconv.Atoi(strings.TrimPrefix(name, "@")); model.IsHidden(name) && !isLifted(name) {
		switch {
		case err == nil:
			return model.Arg(step)
		case name == model.HiddenKey && !t.scoped && r.last() != nil:
			return model.LastArg{}
		case name == model.HiddenKey || t.linked[name]:
			return nil
		}
		return model.Const{Value: model.EmptyArray}
	}
	if column.Live || column.Formula != nil && !uses(column.Formula, isUnexplained) {
		return column.Formula
	}
	h := l.ask(s, path{name}, func(i int) (value, bool) {
		return touches[i].after.row.Get(name), touches[i].after.sure(name) && !t.sets(touches[i].sent, name)
	})
	if len(h.cases) == 0 {
		return t.unsentRule(column)
	}
	s.column, s.allows = name, func(a *atom) bool {
		return a.column == "" || name != t.Key && t.isKept(a.column) && !t.dependsOn(a.column, name) && !t.tallied[a.column] && !isClock(s.value(a, h.cases[0]))
	}
	found := h.solveColumn()
	if !isLiteral(found.Expr) && !isUnexplained(found.Expr) && column.Formula == nil &&
		!l.admit(claim{r.String(), found.hypothesis, name + " is " + found.String(), h.support(), "create another, then read it"}) && name != t.Key {
		return model.Const{Value: h.wants[0]}
	}
	if isUnexplained(found.Expr) {
		l.admit(claim{r.String(), "unexplained", "no rule gives " + name + ", so it gets a recorded value", nil, "create more, varying one field at a time"})
	}
	return patch(column.Formula, found.Expr)
}

// unsentRule returns a new row's value for a column that was never seen without being sent.
func (t *table) unsentRule(column *model.Column) model.Expr {
	switch {
	case column.Formula != nil:
		return column.Formula
	case column.Name == t.Key && t.kindOf(t.Key) == jsonview.Number:
		return model.Next{Table: t.Table, Path: path{t.Key}}
	case t.Open || column.Name == t.Key:
		return nil
	case t.Main.Shows(column.Name):
		return model.Const{Value: blankOf(t.values(path{column.Name}))}
	}
	if uses(column.Fill, func(x model.Expr) bool { f, ok := x.(model.Field); return ok && t.dependsOn(f.Path[0], column.Name) }) {
		return nil
	}
	return column.Fill
}

// patch fills the unexplained places of a formula from another expression for the same value.
func patch(formula, other model.Expr) model.Expr {
	switch x := formula.(type) {
	case nil, model.Unexplained:
		return other
	case model.Object:
		patched := slices.Clone(x)
		for i, p := range x {
			if uses(p.Value, isUnexplained) {
				patched[i].Value = patch(p.Value, partOf(other, p.Name, 0))
			}
		}
		return patched
	case model.Array:
		patched := slices.Clone(x)
		for i, element := range x {
			patched[i] = patch(element, partOf(other, "", i))
		}
		return patched
	}
	return formula
}

func partOf(whole model.Expr, name string, index int) model.Expr {
	switch x := whole.(type) {
	case model.Object:
		if p := first(x, func(p model.Property) bool { return p.Name == name }); p.Value != nil {
			return p.Value
		}
	case model.Array:
		return append(slices.Clone(x), model.Const{})[min(index, len(x))]
	case model.Const:
		return model.Const{Value: path{cmp.Or(name, strconv.Itoa(index))}.In(x.Value)}
	}
	return model.Const{}
}

// updatePlan learns what an update changes besides what it sends. A table's plain updates share their examples.
func (l *learner) updatePlan(t *table, r *route, own []*touch) *model.Plan {
	plain := sample(filter(t.touches, func(w *touch) bool {
		other := w.call.route.write
		return w.effect == updated && other != nil && !other.action && !other.Delete && other.Members == nil && other.target != model.Holders
	}), 16)
	plan, touches := &model.Plan{}, plain
	if r.write.action {
		touches, plan.Below = own, l.learnBelow(t, r, own)
	}
	if r.tool.Method == "PUT" && !r.write.action && r.write.target != model.NamedRows || len(own) > 0 && t.Open && r.write.target == model.BodyRows && r.tool.Method == "POST" {
		l.learnReplace(t, r, plan, own)
	}
	s := l.writeScope(t, touches)
	for _, column := range filter(t.Columns, func(c *model.Column) bool {
		return c.Name != t.Key && !t.tallied[c.Name] && !c.Live && !model.IsHidden(c.Name) && c.Formula == nil
	}) {
		if x := l.updateRule(s, r, column.Name, touches); x != nil {
			plan.Sets = append(plan.Sets, model.Set{Column: column.Name, Value: x})
		}
	}
	if plan.Spawn = l.learnSpawn(t, r, touches); plan.Spawn == nil && r.write.action && some(own, t.changesUnexplained) {
		plan.Spawn = l.learnSpawn(t, r, plain)
	}
	return plan
}

func (l *learner) updateRule(s *scope, r *route, name string, touches []*touch) model.Expr {
	t, changed := s.table, false
	h := l.ask(s, path{name}, func(i int) (value, bool) {
		w := touches[i]
		_, known := w.before.row.Lookup(name)
		counts := known && w.after.sure(name) && !t.sets(w.sent, name) && (w.call.Request.Method != "PUT" || r.write.action || !model.IsBlank(w.after.row.Get(name)) || model.IsBlank(w.before.row.Get(name)))
		changed = changed || counts && !t.same(name, w.before.row.Get(name), w.after.row.Get(name))
		return w.after.row.Get(name), counts
	})
	stamped := updatedWords.inside(name) && len(h.cases) > 0 && every(h.wants, isClock) && every(h.cases, func(i int) bool {
		instant, _, _ := model.ParseClock(touches[i].after.row.Get(name))
		return changed || instant.Sub(touches[i].call.Start).Abs() < 2*time.Second
	})
	if !changed && !stamped {
		return nil
	}
	s.column, s.allows = name, func(a *atom) bool {
		field, _ := a.Expr.(model.Field)
		if field.Source == model.FromOld {
			return !stamped && (field.Path[0] == name || r.write.action && !isClock(s.value(a, h.cases[0])))
		}
		return a.column == "" || !t.dependsOn(a.column, name) && t.isKept(a.column) && !isClock(s.value(a, h.cases[0]))
	}
	found := h.solveColumn()
	if !found.exact || isLiteral(found.Expr) && !r.write.action && len(h.cases) < 2 {
		l.admit(claim{r.String(), "unexplained", "no rule gives the change in " + name + ", so it stays as it was", nil, "update more, varying one field at a time"})
		return nil
	}
	if !l.admit(claim{r.String(), found.hypothesis, name + " becomes " + found.String(), h.support(), "update another, then read it"}) {
		return nil
	}
	return found.Expr
}

// learnReplace decides whether an update clears what it does not send.
func (l *learner) learnReplace(t *table, r *route, plan *model.Plan, touches []*touch) {
	var writable []*model.Column
	for _, column := range filter(t.Columns, func(c *model.Column) bool { return c.Name != t.Key && c.Formula == nil && !c.Live }) {
		for _, sets := range t.Inputs {
			if some(sets, func(set model.Set) bool { return set.Column == column.Name }) && !some(t.values(path{column.Name}), func(v value) bool { return revisionPattern.MatchString(v.Text()) }) {
				writable = appendNew(writable, column)
			}
		}
	}
	var support []*call
	for _, w := range touches {
		for _, column := range writable {
			if before := w.before.row.Get(column.Name); !model.IsBlank(before) && !t.sets(w.sent, column.Name) && w.after.sure(column.Name) && !isClock(before) {
				if t.same(column.Name, before, w.after.row.Get(column.Name)) {
					return
				}
				support = append(support, w.call)
			}
		}
	}
	if len(support) == 0 && !t.Open || !l.admit(claim{r.String(), "write", "what is not sent is cleared", support, "send only some fields, then read the entity"}) {
		return
	}
	plan.Replace = true
	for _, column := range writable {
		if cleared := (model.Const{}); t.Open {
			plan.Cleared = append(plan.Cleared, model.Set{Column: column.Name, Value: cleared})
		} else if cleared.Value = blankOf(t.values(path{column.Name})); !t.linked[column.Name] {
			plan.Cleared = append(plan.Cleared, model.Set{Column: column.Name, Value: cleared})
		}
	}
}
