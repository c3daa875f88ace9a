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

var unexplainedValueRule = decide.Rule{
	Name:    "unexplained-value",
	Doc:     "a new row's value that no rule gives is one that was recorded",
	Example: `three creates answer with "score":17, "score":4 and "score":9`,
}

// createPlan learns what a new row has in the columns that nothing sent has set.
func createPlan(app *facts.App, t *facts.Table, r *facts.Route, creates []*facts.Mutation) *model.Plan {
	c := creator{app: app, table: t, route: r, creates: creates, scope: writeScope(app, t, creates)}
	for _, column := range slices.Sorted(maps.Keys(t.Linked)) {
		t.AddColumn(column)
	}
	// The longest go first, since a URL is made from a slug and not the other way round.
	size := func(c *model.Column) int { return len(creates[0].After.Row.Get(c.Name).Raw()) }
	columns := slices.Clone(t.Columns)
	slices.SortStableFunc(columns, func(a, b *model.Column) int { return size(b) - size(a) })
	values := map[*model.Column]model.Expr{}
	for _, column := range columns {
		if x := c.valueOf(column); x != nil {
			values[column] = c.numbered(column.Name, x)
			t.NoteNeeds(column.Name, x)
		}
	}
	plan := &model.Plan{}
	for _, column := range inOrderOfNeed(t, pick.Filter(t.Columns, func(c *model.Column) bool { return values[c] != nil })) {
		plan.Sets = append(plan.Sets, model.Set{Column: column.Name, Value: values[column]})
	}
	return plan
}

// A creator holds the examples of one route's new rows.
type creator struct {
	app     *facts.App
	table   *facts.Table
	route   *facts.Route
	creates []*facts.Mutation
	scope   *solve.Scope
}

// valueOf returns what a new row has in a column, or nil for nothing.
func (c creator) valueOf(column *model.Column) model.Expr {
	t, name := c.table, column.Name
	if model.IsHidden(name) && !words.IsLifted(name) {
		return c.hiddenValue(name)
	}
	if column.Live || column.Formula != nil && !solve.Uses(column.Formula, solve.IsUnexplained) {
		return column.Formula
	}
	problem := solve.Ask(c.app, c.scope, model.Path{name}, func(i int) (jsonview.Value, bool) {
		w := c.creates[i]
		return w.After.Row.Get(name), w.After.Sure(name) && !setsColumn(t, w.Sent, name)
	})
	if len(problem.Cases) == 0 {
		return c.defaultOf(column)
	}
	c.scope.Column = name
	c.scope.Allows = func(a *solve.Operand) bool {
		if a.Column == "" {
			return true // It is not of the new row.
		}
		return name != t.Key && !t.Aggregated[a.Column] && mayReadOwn(problem, a)
	}
	found := problem.SolveColumn()
	d := decide.Decision{About: decide.Route(c.route), Question: "new " + t.Type + " " + name}
	switch {
	case solve.IsUnexplained(found.Expr):
		d.By, d.Hypothesis = unexplainedValueRule, "unexplained"
		d.Text, d.Settle = "no rule gives "+name+", so it gets a recorded value", "create more, varying one field at a time"
		decide.Accept(c.app, d) // There is nothing better to serve.
	case !solve.IsLiteral(found.Expr) && column.Formula == nil:
		d.By, d.Hypothesis, d.Support = found.By, found.Hypothesis, problem.Support()
		d.Text, d.Settle = name+" is "+found.String(), "create another, then read it"
		trusted := decide.Accept(c.app, d)
		if !trusted && name != t.Key { // A row cannot do without a new key.
			return model.Const{Value: problem.Expected[0]}
		}
	}
	return patch(column.Formula, found.Expr)
}

// mayReadOwn reports whether a write's rule may read another column of the row that is being written. A timestamp is
// ruled out, since two that a write sets are both the time of the call.
func mayReadOwn(problem *solve.Problem, a *solve.Operand) bool {
	t := problem.Table
	return isUpToDate(t, a.Column) && !t.DependsOn(a.Column, problem.Column) && !layout.IsTime(problem.Value(a, problem.Cases[0]))
}

// hiddenValue returns a new row's value in a column that no answer shows.
func (c creator) hiddenValue(name string) model.Expr {
	if step, err := strconv.Atoi(strings.TrimPrefix(name, "@")); err == nil {
		return model.Arg(step) // "@0" links the row to the first parameter.
	}
	switch {
	case name == model.HiddenKey && !c.table.Scoped && c.route.LastParam() != nil:
		return model.LastArg{}
	case name == model.HiddenKey || c.table.Linked[name]:
		return nil // The interpreter sets those.
	}
	return model.Const{Value: model.EmptyArray} // It holds members, and a new row has none.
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

// partOf returns the expression for a member of a value or, if the name is "", for an element.
func partOf(whole model.Expr, name string, index int) model.Expr {
	switch x := whole.(type) {
	case model.Object:
		if p := pick.First(x, func(p model.Property) bool { return p.Name == name }); p.Value != nil {
			return p.Value
		}
	case model.Array:
		if index < len(x) {
			return x[index]
		}
	case model.Const:
		return model.Const{Value: model.Path{cmp.Or(name, strconv.Itoa(index))}.In(x.Value)}
	}
	return model.Const{}
}
