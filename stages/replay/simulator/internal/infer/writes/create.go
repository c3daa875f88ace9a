package writes

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func createPlan(app *facts.App, t *facts.Table, r *facts.Route, touches []*facts.Mutation) *model.Plan {
	s := writeScope(app, t, touches)
	for _, from := range slices.Sorted(maps.Keys(t.Linked)) {
		t.AddColumn(from)
	}
	rules := map[*model.Column]model.Expr{}
	size := func(c *model.Column) int { return len(touches[0].After.Row.Get(c.Name).Raw()) }
	columns := slices.Clone(t.Columns)
	slices.SortStableFunc(columns, func(a, b *model.Column) int { return size(b) - size(a) })
	for _, column := range columns {
		if x := createRule(app, s, r, column, touches); x != nil {
			rules[column] = x
			t.NoteNeeds(column.Name, x)
		}
	}
	plan := &model.Plan{}
	for _, column := range inOrder(t, pick.Filter(t.Columns, func(c *model.Column) bool { return rules[c] != nil })) {
		plan.Sets = append(plan.Sets, model.Set{Column: column.Name, Value: rules[column]})
	}
	return plan
}

// createRule returns what a new row has in a column that nothing sent has set, or nil for nothing.
func createRule(app *facts.App, s *solve.Scope, r *facts.Route, column *model.Column, touches []*facts.Mutation) model.Expr {
	t, name := s.Table, column.Name
	if step, err := strconv.Atoi(strings.TrimPrefix(name, "@")); model.IsHidden(name) && !words.IsLifted(name) {
		switch {
		case err == nil:
			return model.Arg(step)
		case name == model.HiddenKey && !t.Scoped && r.LastParam() != nil:
			return model.LastArg{}
		case name == model.HiddenKey || t.Linked[name]:
			return nil
		}
		return model.Const{Value: model.EmptyArray}
	}
	if column.Live || column.Formula != nil && !solve.Uses(column.Formula, solve.IsUnexplained) {
		return column.Formula
	}
	h := solve.Ask(app, s, model.Path{name}, func(i int) (jsonview.Value, bool) {
		return touches[i].After.Row.Get(name), touches[i].After.Sure(name) && !sets(t, touches[i].Sent, name)
	})
	if len(h.Cases) == 0 {
		return unsentRule(t, column)
	}
	s.Column, s.Allows = name, func(a *solve.Operand) bool {
		return a.Column == "" || name != t.Key && isKept(t, a.Column) && !t.DependsOn(a.Column, name) && !t.Tallied[a.Column] && !layout.IsClock(s.Value(a, h.Cases[0]))
	}
	found := h.SolveColumn()
	if !solve.IsLiteral(found.Expr) && !solve.IsUnexplained(found.Expr) && column.Formula == nil &&
		!decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: found.Hypothesis, Text: name + " is " + found.String(), Support: h.Support(), Settle: "create another, then read it"}) && name != t.Key {
		return model.Const{Value: h.Expected[0]}
	}
	if solve.IsUnexplained(found.Expr) {
		decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "unexplained", Text: "no rule gives " + name + ", so it gets a recorded value", Support: nil, Settle: "create more, varying one field at a time"})
	}
	return patch(column.Formula, found.Expr)
}

// unsentRule returns a new row's value for a column that was never seen without being sent.
func unsentRule(t *facts.Table, column *model.Column) model.Expr {
	switch {
	case column.Formula != nil:
		return column.Formula
	case column.Name == t.Key && t.KindOf(t.Key) == jsonview.Number:
		return model.Next{Table: t.Table, Path: model.Path{t.Key}}
	case t.Open || column.Name == t.Key:
		return nil
	case t.Main.Shows(column.Name):
		return model.Const{Value: blankOf(t.Values(model.Path{column.Name}))}
	}
	if solve.Uses(column.Fill, func(x model.Expr) bool { f, ok := x.(model.Field); return ok && t.DependsOn(f.Path[0], column.Name) }) {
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
			if solve.Uses(p.Value, solve.IsUnexplained) {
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
		if p := pick.First(x, func(p model.Property) bool { return p.Name == name }); p.Value != nil {
			return p.Value
		}
	case model.Array:
		return append(slices.Clone(x), model.Const{})[min(index, len(x))]
	case model.Const:
		return model.Const{Value: model.Path{cmp.Or(name, strconv.Itoa(index))}.In(x.Value)}
	}
	return model.Const{}
}
