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

// learnColumns finds what each sent member sets, and which columns follow from the others.
func learnColumns(app *facts.App) {
	for _, t := range app.Tables {
		if app.Ctx.Err() != nil {
			return
		}
		learnInputs(app, t)
		views := pick.Filter(t.Sources, func(s *facts.Source) bool { return s.View != nil && s.View != t.Main })
		if len(t.Mutations) > 0 || len(views) > 0 {
			learnFormulas(app, t)
		}
		sends := pick.Some(t.Mutations, func(w *facts.Mutation) bool { return w.Sent.First().Exists() })
		if sends && decide.Accept(app, decide.Decision{About: decide.Table(t), Hypothesis: "open write", Text: "a write may set any stored field", Support: nil, Settle: "send each field in an update, then read the entity"}) {
			addOpenInputs(t)
		}
	}
}

// inOrder returns columns so that each comes after those that it needs.
func inOrder(t *facts.Table, columns []*model.Column) (ordered []*model.Column) {
	visited := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if visited[name] {
			return
		}
		visited[name] = true
		for _, need := range t.Needs[name] {
			visit(need)
		}
		if column := t.Column(name); slices.Contains(columns, column) {
			ordered = append(ordered, column)
		}
	}
	for _, column := range columns {
		visit(column.Name)
	}
	return ordered
}

// isInput reports whether a column is stored from what every create sends, or from an update where there is none.
func isInput(t *facts.Table, column string) bool {
	creates := pick.Filter(pick.Sample(t.Mutations, 64), func(w *facts.Mutation) bool { return w.Effect == facts.Created })
	sets := func(w *facts.Mutation) bool { return sets(t, w.Sent, column) }
	return len(creates) > 0 && pick.Every(creates, sets) || pick.Some(pick.Sample(t.Mutations, 64), sets) && t.KindOf(column) != jsonview.String
}

// sets reports whether what was sent has a member that sets a column.
func sets(t *facts.Table, sent jsonview.Value, column string) bool {
	for name := range sent.Members() {
		if pick.Some(t.Inputs[name], func(set model.Set) bool { return set.Column == column }) {
			return true
		}
	}
	return false
}

func learnFormulas(app *facts.App, t *facts.Table) {
	versions := pick.Filter(t.Sampled, func(v *facts.Version) bool {
		return v.Seen == nil || pick.Every(t.Main.Members, func(m model.Member) bool { return !m.Always || v.Seen[m.Column.Name] })
	})
	examples := make([]solve.Example, len(versions))
	for i, v := range versions {
		examples[i] = solve.Example{Env: &model.Env{State: app.StateAt(v.ShownAt), Row: v.Row}, Call: v.ShownAt}
	}
	s := solve.NewScope(examples, func(s *solve.Scope, env *model.Env) { s.AddRow(model.FromRow, env.Row) })
	for _, e := range pick.Sample(examples, 12) {
		s.AddReferents(e.Env)
	}
	s.Table = t
	size := map[*model.Column]int{}
	for _, column := range t.Columns {
		for _, v := range t.Values(model.Path{column.Name}) {
			size[column] = max(size[column], len(v.Raw()))
		}
	}
	columns := pick.Filter(t.Columns, func(c *model.Column) bool { return c.Name != t.Key && !model.IsHidden(c.Name) })
	slices.SortStableFunc(columns, func(a, b *model.Column) int { return size[b] - size[a] })
	unchanging := len(t.Mutations) == 0 && pick.Every(t.Entities[:min(len(t.Entities), 512)], isWhole)
	for _, column := range pick.Preferring(columns, func(c *model.Column) bool { return !t.Main.Shows(c.Name) }) {
		if t.Main.Shows(column.Name) && (unchanging || t.Linked[column.Name] || column.Embeds != nil || isInput(t, column.Name)) {
			column.Fill = model.Const{Value: blankOf(t.Values(model.Path{column.Name}))}
			continue
		}
		learnFormula(app, t, s, column, versions)
	}
	t.Derived = inOrder(t, pick.Filter(t.Columns, func(c *model.Column) bool { return c.Formula != nil }))
}

func isWhole(e *facts.Entity) bool { return e.Versions[0].Row.Data.Exists() }

func learnFormula(app *facts.App, t *facts.Table, s *solve.Scope, column *model.Column, versions []*facts.Version) {
	name := column.Name
	h := solve.Ask(app, s, model.Path{name}, func(i int) (jsonview.Value, bool) { return versions[i].Row.Get(name), versions[i].Sure(name) })
	if len(h.Cases) == 0 {
		return
	}
	s.Column, s.Allows = name, func(a *solve.Operand) bool {
		stored := t.Main.Shows(a.Column) || model.IsHidden(a.Column) || a.Column == t.Key
		return stored && (!t.Tallied[a.Column] || a.Column == words.Label(name)) && !t.DependsOn(a.Column, name)
	}
	found := solve.Solution{Expr: model.Self{View: column.Embeds}, Hypothesis: "copy", Exact: true}
	if !t.HoldsItself(column) {
		found = h.SolveColumn()
	} else if !column.Embeds.Shows(name) {
		column.Fill, column.Live, column.Embeds = found.Expr, true, nil
		return
	}
	column.Fill = fillFrom(h, found)
	_, conditional := found.Expr.(model.If)
	// Two clocks are often equal until a write moves one, and a tally is kept by the rows that it counts.
	byChance := layout.IsClock(h.Expected[h.Pivot()]) && !conditional && t.Main.Shows(name) || t.Tallied[name] && h.Expected[0].IsScalar()
	if !solve.UsesSource(found.Expr, model.FromRow) || byChance || found.Exact && !holdsThroughout(app, t, name, found.Expr) {
		return
	}
	if decide.Accept(app, decide.Decision{About: decide.Table(t), Hypothesis: found.Hypothesis, Text: name + " is " + found.String(), Support: h.Support(), Settle: "create one with other values, then read it"}) {
		column.Formula, column.Needs = found.Expr, t.NoteNeeds(name, found.Expr)
		for _, r := range t.Parents {
			model.Walk(found.Expr, func(x model.Expr) {
				if lookup, ok := x.(model.Lookup); ok && lookup.Table == r.Parent && lookup.Key.String() == r.From.String() {
					r.Feeds, r.Reads = pick.AppendNew(r.Feeds, column), pick.AppendNew(r.Reads, lookup.Path[0])
				}
			})
		}
	}
}

// holdsThroughout checks a formula that fits the sample on many more rows.
func holdsThroughout(app *facts.App, t *facts.Table, column string, formula model.Expr) bool {
	state := model.NewState(app.Model)
	return len(t.Rows) <= len(t.Sampled) || pick.Every(pick.Sample(t.Rows, 512), func(row *model.Row) bool {
		held, known := row.Lookup(column)
		v := formula.Eval(&model.Env{State: state, Row: row, Hint: held})
		return !known || !row.Data.Exists() || !v.Exists() || t.Same(column, v, held)
	})
}

// blankOf returns what a column most likely holds when nothing was given: a blank that it was seen to hold, its only
// value, or the blank of its kind.
func blankOf(values []jsonview.Value) jsonview.Value {
	if len(values) == 0 {
		return jsonview.Value{}
	}
	if at := slices.IndexFunc(values, model.IsBlank); at >= 0 {
		return values[at]
	}
	if len(values) > 2 && pick.Every(values, func(v jsonview.Value) bool { return v.Raw() == values[0].Raw() }) {
		return values[0]
	}
	switch values[0].Kind() {
	case jsonview.Array:
		return model.EmptyArray
	case jsonview.Bool:
		return model.False
	}
	return model.Null
}

// isKept reports whether a column is sure to be up to date in a row that was just written.
func isKept(t *facts.Table, column string) bool {
	return t.Main.Shows(column) || model.IsHidden(column) || t.Column(column) != nil && t.Column(column).Formula != nil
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

// fillFrom returns what a column shows in a row where it was never seen: what a rule gives, or what the main view shows
// under its name, or else something empty, but never another row's content.
func fillFrom(h *solve.Problem, found solve.Solution) model.Expr {
	if solve.UsesSource(found.Expr, model.FromRow) {
		return found.Expr
	}
	base, want := words.Label(h.Column), h.Expected[h.Pivot()]
	thin := len(h.Cases) < 3 && !model.IsBlank(want) && want.Kind() != jsonview.Bool && !layout.IsClock(want)
	switch {
	case base != h.Column && h.Table.KindOf(base) == want.Kind() && (!h.IsConstant() || thin):
		return model.Field{Path: model.Path{base}}
	case !found.Exact && !h.AllOfKind(jsonview.Object) && layout.IsDistinctive(want) && !layout.IsClock(want):
		return model.Unexplained{Const: model.Const{Value: emptyLike(want)}}
	}
	return found.Expr
}
