package infer

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// learnSpawn finds a child row that updates add, such as a revision, and what the updated row then shows of it.
func (l *learner) learnSpawn(t *table, r *route, updates []*touch) *model.Spawn {
	var births, causes []*touch
	for _, w := range updates {
		for _, change := range filter(w.call.changes, func(c model.Change) bool { return c.Born && c.Table != t.Table }) {
			child := l.of[change.Table].byKey[entityKey{w.call.Capture, change.Key}]
			if slices.Contains(child.under, w.entity) && (births == nil || births[0].entity.table == child.table) {
				births, causes = append(births, &touch{call: w.call, entity: child, effect: created, after: child.versions[0]}), append(causes, w)
			}
		}
	}
	var support []*call
	for _, w := range causes {
		support = appendNew(support, w.call)
	}
	if len(support) < 2 || len(support) < len(births) || !l.admit(claim{r.String(), "side effect", "each update adds one of " + births[0].entity.table.Name, support, ""}) {
		return nil
	}
	child := births[0].entity.table
	spawn := &model.Spawn{Table: child.Table, Plan: l.createPlan(child, r, births)}
	examples := l.writeExamples(causes)
	for i, e := range examples {
		e.env.Child = births[i].after.row
	}
	s := newScope(examples, func(s *scope, env *model.Env) {
		s.addRow(model.FromChild, env.Child)
		s.addRow(model.FromRow, env.Row)
	})
	s.table, s.fresh = t, true
	for _, column := range filter(t.Derived, func(c *model.Column) bool { return t.Main.Shows(c.Name) && uses(c.Formula, isUnexplained) }) {
		s.column, s.allows = column.Name, func(a *atom) bool { return a.column == "" && a.telling || a.column == t.Key }
		h := l.ask(s, path{column.Name}, func(i int) (value, bool) {
			return causes[i].after.row.Get(column.Name), causes[i].after.sure(column.Name)
		})
		if len(h.cases) == 0 {
			continue
		}
		if found := h.solve(); found.exact {
			spawn.After = append(spawn.After, model.Set{Column: column.Name, Value: patch(column.Formula, found.Expr)})
		}
	}
	return spawn
}

// changesUnexplained reports whether a write changed a column in a way that its formula does not give.
func (t *table) changesUnexplained(w *touch) bool {
	return some(t.Derived, func(c *model.Column) bool {
		return uses(c.Formula, isUnexplained) && w.after.sure(c.Name) && !t.same(c.Name, w.before.row.Get(c.Name), w.after.row.Get(c.Name))
	})
}

// learnBelow finds a value that an action sets in all of its row's children, as marking a folder read does.
func (l *learner) learnBelow(t *table, r *route, actions []*touch) (below []model.Below) {
	for _, relation := range t.Children {
		var set model.Set
		var support []*call
		fits := every(actions, func(w *touch) bool {
			mine := []model.Term{model.Equals(relation.From, w.after.row.Texts(relation.To)...)}
			return every(filter(w.call.changes, func(c model.Change) bool { return c.Table == relation.Child && c.Row != nil && !c.Born }), func(c model.Change) bool {
				column := first(c.Columns, func(name string) bool { return c.Row.Get(name).IsScalar() && !isClock(c.Row.Get(name)) })
				if column == "" {
					return true
				}
				if set.Value == nil {
					set = model.Set{Column: column, Value: model.Const{Value: c.Row.Get(column)}}
				}
				support = append(support, w.call)
				return model.Match(c.Row, mine) && jsonview.Equal(c.Row.Get(set.Column), set.Value.Eval(nil))
			})
		})
		if !fits || len(support) < 2 {
			continue
		}
		text := "sets " + set.Column + " to " + set.Value.String() + " in its " + relation.Child.Name
		if l.admit(claim{r.String(), "side effect", text, support, "make the call for another, then list those"}) {
			below = append(below, model.Below{Relation: relation, Set: set})
		}
	}
	return below
}

// learnImplied finds an array of names that makes a row of another table for each new one, as tags often do.
func (l *learner) learnImplied(t *table) {
	var implied model.Implied
	var births []*touch
	var support []*call
	for _, w := range sample(t.touches, 64) {
		for _, change := range filter(w.call.changes, func(c model.Change) bool { return c.Born && c.Table != t.Table }) {
			e := l.of[change.Table].byKey[entityKey{w.call.Capture, change.Key}]
			by := first(nameWords, func(name string) bool { return name != "slug" && isKey(change.Row.Get(name)) })
			member := sendsName(w.sent, change.Row.Get(by))
			if member == "" || e.lastTouch(w.call.time) != nil || births != nil && (implied.Table != change.Table || implied.Member != member) {
				continue
			}
			implied = model.Implied{Member: member, Table: change.Table, By: by}
			sent := model.Object{{Name: by, Value: model.Const{Value: change.Row.Get(by)}}}.Eval(&model.Env{})
			births, support = append(births, &touch{call: w.call, entity: e, effect: created, sent: sent, after: e.versions[0]}), append(support, w.call)
		}
	}
	if births == nil {
		return
	}
	text := "a new name in " + implied.Member + " makes one of " + implied.Table.Name
	if !l.admit(claim{t.Name, "side effect", text, support, "send another new name, then list those"}) {
		return
	}
	other := l.of[implied.Table]
	if len(other.Inputs[implied.By]) == 0 {
		other.Inputs[implied.By] = []model.Set{{Column: implied.By, Value: model.Field{Source: model.FromSent, Path: path{implied.By}}}}
	}
	implied.Plan = l.createPlan(other, support[0].route, births)
	t.Implied = append(t.Implied, implied)
}

// sendsName returns the array in what was sent that has a name, or "".
func sendsName(sent, name value) string {
	for member, v := range sent.Members() {
		if v.Kind() == jsonview.Array && name.Kind() == jsonview.String && path(nil).Any(v, func(held value) bool { return jsonview.Equal(held, name) }) {
			return member
		}
	}
	return ""
}
