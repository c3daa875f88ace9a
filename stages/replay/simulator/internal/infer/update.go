package infer

import (
	"time"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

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
	puts := r.tool.Method == "PUT" && !r.write.action && r.write.target != model.NamedRows
	postsWhole := r.tool.Method == "POST" && r.write.target == model.BodyRows && t.Open && len(own) > 0
	if puts || postsWhole {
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
		cleared := w.call.Request.Method == "PUT" && !r.write.action && model.IsBlank(w.after.row.Get(name)) && !model.IsBlank(w.before.row.Get(name))
		counts := known && w.after.sure(name) && !t.sets(w.sent, name) && !cleared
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
	for _, column := range filter(t.Columns, func(c *model.Column) bool {
		return c.Name != t.Key && c.Formula == nil && !c.Live && !t.comesFromPath(c.Name)
	}) {
		isRevision := some(t.values(path{column.Name}), func(v value) bool { return revisionPattern.MatchString(v.Text()) })
		for _, sets := range t.Inputs {
			if !isRevision && some(sets, func(set model.Set) bool { return set.Column == column.Name }) {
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

// comesFromPath reports whether a column places or names a row, and no write sent it.
func (t *table) comesFromPath(column string) bool {
	return (t.linked[column] || some(t.IDs, func(id path) bool { return id[0] == column })) &&
		!some(sample(t.touches, 32), func(w *touch) bool { return w.sent.Get(column).Exists() })
}
