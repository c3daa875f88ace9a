package infer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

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
