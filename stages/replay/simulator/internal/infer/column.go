package infer

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// learnColumns finds what each sent member sets, and which columns follow from the others.
func (l *learner) learnColumns() {
	for _, t := range l.tables {
		if l.ctx.Err() != nil {
			return
		}
		l.learnInputs(t)
		views := filter(t.sites, func(s *site) bool { return s.view != nil && s.view != t.Main })
		if len(t.touches) > 0 || len(views) > 0 {
			l.learnFormulas(t)
		}
		sends := some(t.touches, func(w *touch) bool { return w.sent.First().Exists() })
		if sends && l.admit(claim{t.Name, "open write", "a write may set any stored field", nil, "send each field in an update, then read the entity"}) {
			t.addOpenInputs()
		}
	}
}

// dependsOn reports whether a column's rules read another, at any remove.
func (t *table) dependsOn(column, other string) bool {
	return column == other || some(t.needs[column], func(need string) bool { return t.dependsOn(need, other) })
}

func (t *table) noteNeeds(column string, x model.Expr) (needs []string) {
	model.Walk(x, func(inner model.Expr) {
		if field, ok := inner.(model.Field); ok && field.Source == model.FromRow {
			needs, t.needs[column] = appendNew(needs, field.Path[0]), appendNew(t.needs[column], field.Path[0])
		}
	})
	return needs
}

// inOrder returns columns so that each comes after those that it needs.
func (t *table) inOrder(columns []*model.Column) (ordered []*model.Column) {
	visited := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if visited[name] {
			return
		}
		visited[name] = true
		for _, need := range t.needs[name] {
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
func (t *table) isInput(column string) bool {
	creates := filter(sample(t.touches, 64), func(w *touch) bool { return w.effect == created })
	sets := func(w *touch) bool { return t.sets(w.sent, column) }
	return len(creates) > 0 && every(creates, sets) || some(sample(t.touches, 64), sets) && t.kindOf(column) != jsonview.String
}

// sets reports whether what was sent has a member that sets a column.
func (t *table) sets(sent value, column string) bool {
	for name := range sent.Members() {
		if some(t.Inputs[name], func(set model.Set) bool { return set.Column == column }) {
			return true
		}
	}
	return false
}

func (l *learner) learnFormulas(t *table) {
	versions := filter(t.sampled, func(v *version) bool {
		return v.seen == nil || every(t.Main.Members, func(m model.Member) bool { return !m.Always || v.seen[m.Column.Name] })
	})
	examples := make([]example, len(versions))
	for i, v := range versions {
		examples[i] = example{env: &model.Env{State: l.stateAt(v.shownAt), Row: v.row}, call: v.shownAt}
	}
	s := newScope(examples, func(s *scope, env *model.Env) { s.addRow(model.FromRow, env.Row) })
	for _, e := range sample(examples, 12) {
		s.addReferents(e.env)
	}
	s.table = t
	size := map[*model.Column]int{}
	for _, column := range t.Columns {
		for _, v := range t.values(path{column.Name}) {
			size[column] = max(size[column], len(v.Raw()))
		}
	}
	columns := filter(t.Columns, func(c *model.Column) bool { return c.Name != t.Key && !model.IsHidden(c.Name) })
	slices.SortStableFunc(columns, func(a, b *model.Column) int { return size[b] - size[a] })
	unchanging := len(t.touches) == 0 && every(t.entities[:min(len(t.entities), 512)], (*entity).isWhole)
	for _, column := range preferring(columns, func(c *model.Column) bool { return !t.Main.Shows(c.Name) }) {
		if t.Main.Shows(column.Name) && (unchanging || t.linked[column.Name] || column.Embeds != nil || t.isInput(column.Name)) {
			column.Fill = model.Const{Value: blankOf(t.values(path{column.Name}))}
			continue
		}
		l.learnFormula(t, s, column, versions)
	}
	t.Derived = t.inOrder(filter(t.Columns, func(c *model.Column) bool { return c.Formula != nil }))
}

func (e *entity) isWhole() bool { return e.versions[0].row.Data.Exists() }

func (l *learner) learnFormula(t *table, s *scope, column *model.Column, versions []*version) {
	name := column.Name
	h := l.ask(s, path{name}, func(i int) (value, bool) { return versions[i].row.Get(name), versions[i].sure(name) })
	if len(h.cases) == 0 {
		return
	}
	s.column, s.allows = name, func(a *atom) bool {
		stored := t.Main.Shows(a.column) || model.IsHidden(a.column) || a.column == t.Key
		return stored && (!t.tallied[a.column] || a.column == label(name)) && !t.dependsOn(a.column, name)
	}
	found := solution{model.Self{View: column.Embeds}, "copy", true}
	if !t.holdsItself(column) {
		found = h.solveColumn()
	} else if !column.Embeds.Shows(name) {
		column.Fill, column.Live, column.Embeds = found.Expr, true, nil
		return
	}
	column.Fill = h.fillFrom(found)
	_, conditional := found.Expr.(model.If)
	// Two clocks are often equal until a write moves one, and a tally is kept by the rows that it counts.
	byChance := isClock(h.wants[h.pivot()]) && !conditional && t.Main.Shows(name) || t.tallied[name] && h.wants[0].IsScalar()
	if !usesSource(found.Expr, model.FromRow) || byChance || found.exact && !l.holdsThroughout(t, name, found.Expr) {
		return
	}
	if l.admit(claim{t.Name, found.hypothesis, name + " is " + found.String(), h.support(), "create one with other values, then read it"}) {
		column.Formula, column.Needs = found.Expr, t.noteNeeds(name, found.Expr)
		for _, r := range t.Parents {
			model.Walk(found.Expr, func(x model.Expr) {
				if lookup, ok := x.(model.Lookup); ok && lookup.Table == r.Parent && lookup.Key.String() == r.From.String() {
					r.Feeds, r.Reads = appendNew(r.Feeds, column), appendNew(r.Reads, lookup.Path[0])
				}
			})
		}
	}
}

// holdsThroughout checks a formula that fits the sample on many more rows.
func (l *learner) holdsThroughout(t *table, column string, formula model.Expr) bool {
	state := model.NewState(l.model)
	return len(t.Rows) <= len(t.sampled) || every(sample(t.Rows, 512), func(row *model.Row) bool {
		held, known := row.Lookup(column)
		v := formula.Eval(&model.Env{State: state, Row: row, Hint: held})
		return !known || !row.Data.Exists() || !v.Exists() || t.same(column, v, held)
	})
}

// solveColumn solves a hole that is a whole column. For one that holds copies of rows, the question is their keys.
func (h *hole) solveColumn() solution {
	column := h.table.Column(h.column)
	view := column.Embeds
	if view == nil || h.allOfKind(jsonview.Null) || !some(h.wants, func(v value) bool { return v.First().Exists() }) {
		return h.solve()
	}
	var fallback solution
	for _, by := range slices.Concat([]string{view.Key}, filter(nameWords, func(name string) bool { return view.Shows(name) })) {
		for _, sorted := range []bool{false, true} {
			keys := &hole{scope: h.scope, at: h.at, cases: h.cases, branched: true}
			for _, want := range h.wants {
				if want = keysOf(want, by); sorted {
					want = model.Sorted.Call(want)
				}
				keys.wants = append(keys.wants, want)
			}
			fresh := h.fresh
			h.fresh = false
			found := keys.solve()
			h.fresh = fresh
			constant := isLiteral(found.Expr)
			if found.Expr = (model.Embed{View: view, By: path{by}, Key: found.Expr}); h.table.orderOf(column) != nil {
				found.Expr = model.Apply{Function: h.table.orderOf(column), To: found.Expr}
			}
			if found.hypothesis = "reference"; found.exact && !constant {
				return found
			} else if fallback.Expr == nil {
				fallback = found
			}
		}
	}
	return fallback
}

// orderOf returns the function that sorts a column's arrays as they were always seen, or nil.
func (t *table) orderOf(column *model.Column) *model.Function {
	arrays := t.arraysIn(column.Name)
	orders := []*model.Function{model.Sorted}
	if column.Embeds != nil {
		orders = []*model.Function{model.SortedBy(path{"name"}), model.SortedBy(path{column.Embeds.Key})}
	}
	return first(orders, func(order *model.Function) bool {
		return len(arrays) > 0 && every(arrays, func(v value) bool {
			return jsonview.Equal(order.Call(v), v) && (column.Embeds == nil || v.First().Get("name").Exists() || order == orders[1])
		})
	})
}

// blankOf returns what a column most likely holds when nothing was given: a blank that it was seen to hold, its only
// value, or the blank of its kind.
func blankOf(values []value) value {
	if len(values) == 0 {
		return value{}
	}
	if at := slices.IndexFunc(values, model.IsBlank); at >= 0 {
		return values[at]
	}
	if len(values) > 2 && every(values, func(v value) bool { return v.Raw() == values[0].Raw() }) {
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
func (t *table) isKept(column string) bool {
	return t.Main.Shows(column) || model.IsHidden(column) || t.Column(column) != nil && t.Column(column).Formula != nil
}

func emptyLike(v value) value {
	switch v.Kind() {
	case jsonview.Array:
		return model.EmptyArray
	case jsonview.String:
		return model.Str("")
	}
	return model.Null
}

// arraysIn returns a column's arrays that have an order, from many more rows than the sample has.
func (t *table) arraysIn(column string) []value {
	values := t.values(path{column})
	if len(t.Rows) > len(values) && t.kindOf(column) == jsonview.Array {
		for _, row := range sample(t.Rows, 512) {
			values = append(values, row.Get(column))
		}
	}
	return filter(values, func(v value) bool { return v.Kind() == jsonview.Array && v.First().Next().Exists() })
}

// fillFrom returns what a column shows in a row where it was never seen: what a rule gives, or what the main view shows
// under its name, or else something empty, but never another row's content.
func (h *hole) fillFrom(found solution) model.Expr {
	if usesSource(found.Expr, model.FromRow) {
		return found.Expr
	}
	base, want := label(h.column), h.wants[h.pivot()]
	thin := len(h.cases) < 3 && !model.IsBlank(want) && want.Kind() != jsonview.Bool && !isClock(want)
	switch {
	case base != h.column && h.table.kindOf(base) == want.Kind() && (!h.isConstant() || thin):
		return model.Field{Path: path{base}}
	case !found.exact && !h.allOfKind(jsonview.Object) && isDistinctive(want) && !isClock(want):
		return model.Unexplained{Const: model.Const{Value: emptyLike(want)}}
	}
	return found.Expr
}
