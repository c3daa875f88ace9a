package writes

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the work of finding formulas.
const (
	examplesForReferents = 12
	// rowsChecked is how many initial rows a formula is checked on, beyond the sample that suggested it.
	rowsChecked = 512
)

// A formulaFinder looks for the columns of one table that follow from the rest of their row.
//
//	"url": "/posts/7" follows from "id": 7, and "author_name" from the row that "author_id" names
type formulaFinder struct {
	app   *facts.App
	table *facts.Table
	// versions holds the rows behind the scope's examples.
	versions []*facts.Version
	scope    *solve.Scope
}

func learnFormulas(app *facts.App, t *facts.Table) {
	f := newFormulaFinder(app, t)
	// In a table that is never written, a column which every row shows needs no rule.
	isStatic := len(t.Mutations) == 0 && pick.Every(pick.AtMost(t.Entities, rowsChecked), func(e *facts.Entity) bool {
		return e.Versions[0].Row.Data.Exists()
	})
	for _, column := range likeliestDerivedFirst(t) {
		if t.Main.Shows(column.Name) && (isStatic || isStored(t, column)) {
			column.Fill = blankIn(t, column.Name)
			learnFirstOf(app, t, column)
		} else {
			f.learn(column)
		}
	}
	t.Derived = inOrderOfNeed(t, pick.Filter(t.Columns, func(c *model.Column) bool { return c.Formula != nil }))
}

func newFormulaFinder(app *facts.App, t *facts.Table) *formulaFinder {
	f := &formulaFinder{app: app, table: t}
	var examples []solve.Example
	for _, v := range t.Sampled {
		shownWhole := v.Seen == nil || pick.Every(t.Main.Members, func(m model.Member) bool { return !m.Always || v.Seen[m.Column.Name] })
		if shownWhole {
			f.versions = append(f.versions, v)
			examples = append(examples, solve.Example{Env: &model.Env{State: app.StateAt(v.ShownAt), Row: v.Row}, Call: v.ShownAt})
		}
	}
	f.scope = solve.NewScope(examples, func(s *solve.Scope, env *model.Env) { s.AddRow(model.FromRow, env.Row) })
	for _, e := range pick.Sample(examples, examplesForReferents) {
		f.scope.AddReferents(e.Env)
	}
	f.scope.Table = t
	return f
}

// likeliestDerivedFirst orders the columns that may have a formula: those that the main view lacks, and then the longest,
// since a URL is made from a slug and not the other way round.
func likeliestDerivedFirst(t *facts.Table) []*model.Column {
	size := map[*model.Column]int{}
	columns := pick.Filter(t.Columns, func(c *model.Column) bool { return c.Name != t.Key && !model.IsHidden(c.Name) })
	for _, column := range columns {
		for _, v := range t.Values(model.Path{column.Name}) {
			size[column] = max(size[column], len(v.Raw()))
		}
	}
	slices.SortStableFunc(columns, func(a, b *model.Column) int { return size[b] - size[a] })
	return pick.Preferring(columns, func(c *model.Column) bool { return !t.Main.Shows(c.Name) })
}

// isStored reports whether a column holds what it was given: a parent, another row, or what every create sends.
func isStored(t *facts.Table, column *model.Column) bool {
	if t.Linked[column.Name] || column.Embeds != nil {
		return true
	}
	sets := func(w *facts.Mutation) bool { return setsColumn(t, w.Sent, column.Name) }
	if creates := having(facts.Created, someMutations(t)); len(creates) > 0 && pick.Every(creates, sets) {
		return true
	}
	// A text that only some writes send, such as a slug, may be derived in the other rows. An open table derives nothing.
	return pick.Some(someMutations(t), sets) && (t.Open || t.KindOf(column.Name) != jsonview.String)
}

// learn gives a column its fill, and its formula if it has one.
func (f *formulaFinder) learn(column *model.Column) {
	t, name := f.table, column.Name
	problem := solve.Ask(f.app, f.scope, model.Path{name}, func(i int) (jsonview.Value, bool) {
		return f.versions[i].Row.Get(name), f.versions[i].Sure(name)
	})
	if len(problem.Cases) == 0 {
		return
	}
	if t.HoldsItself(column) {
		f.learnCopyOfRow(column)
		return
	}
	f.scope.Column = name
	f.scope.Allows = func(a *solve.Operand) bool { return mayRead(t, name, a.Column) }
	found := problem.SolveColumn()
	column.Fill = fillFrom(problem, found)
	if !solve.UsesSource(found.Expr, model.FromRow) || mayFitByChance(problem, found) {
		return
	}
	if found.Exact && !f.holdsThroughout(name, found.Expr) {
		return
	}
	if decide.Accept(f.app, decide.Decision{
		About: decide.Table(t), Question: "formula/" + name, By: found.By, Hypothesis: found.Hypothesis,
		Text: name + " is " + found.String(), Support: problem.Support(), Settle: "create one with other values, then read its " + name,
	}) {
		setFormula(t, column, found.Expr)
	}
}

// learnCopyOfRow fills a column that shows its own row again.
func (f *formulaFinder) learnCopyOfRow(column *model.Column) {
	column.Fill = model.Self{View: column.Embeds}
	if !column.Embeds.Shows(column.Name) { // Otherwise it would hold itself without end.
		column.Live = true
		column.Embeds = nil
	}
}

// mayRead reports whether a column's formula may read another column.
func mayRead(t *facts.Table, name, other string) bool {
	if !t.Main.Shows(other) && !model.IsHidden(other) && other != t.Key {
		return false // Not every row has it.
	}
	if t.Aggregated[other] && other != words.Label(name) {
		return false
	}
	return !t.DependsOn(other, name)
}

// mayFitByChance reports whether a formula is likely to be an accident. Two timestamps are often equal until a write
// moves one, and an aggregate is kept by the rows that it counts.
func mayFitByChance(problem *solve.Problem, found solve.Solution) bool {
	t, name := problem.Table, problem.Column
	if t.Aggregated[name] && problem.Expected[0].IsScalar() {
		return true
	}
	_, conditional := found.Expr.(model.If)
	return !conditional && t.Main.Shows(name) && layout.IsTime(problem.Expected[problem.Pivot()])
}

// holdsThroughout checks a formula that fits the sample on many more rows.
func (f *formulaFinder) holdsThroughout(column string, formula model.Expr) bool {
	t := f.table
	if len(t.Rows) <= len(t.Sampled) {
		return true
	}
	state := model.NewState(f.app.Model)
	return pick.Every(pick.Sample(t.Rows, rowsChecked), func(row *model.Row) bool {
		held, known := row.Lookup(column)
		v := formula.Eval(&model.Env{State: state, Row: row, Hint: held})
		canTell := known && row.Data.Exists() && v.Exists()
		return !canTell || t.Same(column, v, held)
	})
}

// setFormula gives a column a formula, and tells each relation which of the parent's columns that reads.
func setFormula(t *facts.Table, column *model.Column, formula model.Expr) {
	column.Formula = formula
	column.Needs = t.NoteNeeds(column.Name, formula)
	for _, r := range t.Parents {
		model.Walk(formula, func(x model.Expr) {
			if lookup, ok := x.(model.Lookup); ok && lookup.Table == r.Parent && lookup.Key.String() == r.From.String() {
				r.ChildColumns = pick.AppendNew(r.ChildColumns, column)
				r.ParentColumns = pick.AppendNew(r.ParentColumns, lookup.Path[0])
			}
		})
	}
}

// fillFrom returns what a column shows in a row where it was never seen: what a rule gives, or what the main view shows
// under its name, or else something empty, but never another row's content.
func fillFrom(problem *solve.Problem, found solve.Solution) model.Expr {
	if solve.UsesSource(found.Expr, model.FromRow) {
		return found.Expr
	}
	shownAs, example := words.Label(problem.Column), problem.Expected[problem.Pivot()]
	isContent := !model.IsBlank(example) && example.Kind() != jsonview.Bool && !layout.IsTime(example)
	mayVary := !problem.IsConstant() || isContent && len(problem.Cases) < fewestForConstant
	if shownAs != problem.Column && mayVary && problem.Table.KindOf(shownAs) == example.Kind() {
		return model.Field{Path: model.Path{shownAs}}
	}
	if found.Exact || problem.AllOfKind(jsonview.Object) {
		return found.Expr
	}
	if layout.IsDistinctive(example) && !layout.IsTime(example) {
		return model.Unexplained{Const: model.Const{Value: emptyLike(example)}}
	}
	return found.Expr
}

func emptyLike(v jsonview.Value) jsonview.Value {
	switch v.Kind() {
	case jsonview.Array:
		return model.EmptyArray
	case jsonview.String:
		return model.Str("")
	}
	return model.Null
}
