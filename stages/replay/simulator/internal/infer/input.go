package infer

import (
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// writeExamples returns examples for touches, with the row before and after each.
func (l *learner) writeExamples(touches []*touch) []example {
	examples := make([]example, len(touches))
	for i, w := range touches {
		env := &model.Env{State: l.stateAt(w.call), Request: w.call.Sent, Sent: w.sent, Row: w.after.row}
		if w.before != nil {
			env.Old = w.before.row
		}
		for _, parent := range w.call.named {
			if parent != nil && parent != w.entity {
				env.Parent = env.State.Row(parent.table.Table, parent.key)
			}
		}
		examples[i] = example{env: env, call: w.call}
	}
	return examples
}

// learnInputs finds, for each member that was sent, the columns that it set and how.
func (l *learner) learnInputs(t *table) {
	var members ballot[string]
	sending := map[string][]*touch{}
	for _, w := range t.touches {
		for name := range w.sent.Members() {
			if members.add(name); len(sending[name]) < 16 {
				sending[name] = append(sending[name], w)
			}
		}
	}
	ignored := 0
	for _, member := range members.choices[:min(len(members.choices), 256)] {
		touches := sending[member]
		if _, isSelector := t.Inputs[member]; isSelector {
			continue
		}
		if member == t.Key || idWords.has(member) {
			touches = filter(touches, func(w *touch) bool {
				return w.effect == created || w.before.row.Get(member).Raw() != w.after.row.Get(member).Raw()
			})
		}
		s := newScope(l.writeExamples(touches), func(s *scope, env *model.Env) {
			sent := path{member}
			s.add(atom{Expr: model.Field{Source: model.FromSent, Path: sent}, name: member, telling: true})
			leaves(sent.In(env.Sent), sent, 2, false, func(at path, _ value) {
				s.add(atom{Expr: model.Field{Source: model.FromSent, Path: at}, name: at[len(at)-1], telling: true})
			})
		})
		s.table, t.Inputs[member] = t, nil
		columns := filter(t.Columns, func(c *model.Column) bool {
			return stem(c.Name) == stem(member) && (c.Name == label(c.Name) || c.Embeds != nil)
		})
		if exact := first(columns, func(c *model.Column) bool { return c.Name == member }); exact != nil && !some(columns, func(c *model.Column) bool { return c.Embeds != nil }) {
			columns = []*model.Column{exact}
		}
		named := len(columns) > 0
		if !named {
			columns = filter(t.Columns, func(c *model.Column) bool {
				return c.Name == label(c.Name) && !model.IsHidden(c.Name) && members.votes[c.Name] == 0
			})
		}
		for _, column := range columns {
			if x := l.learnInput(s, member, column, touches, named); x != nil {
				t.Inputs[member] = append(t.Inputs[member], model.Set{Column: column.Name, Value: x})
			}
		}
		if !named && t.Inputs[member] == nil && !strings.HasPrefix(member, "_") {
			ignored++
		}
	}
	t.Open = ignored == 0 && t.storesOnlyWhatIsSent()
	for _, s := range filter(t.sites, func(s *site) bool { return s.view != nil && s.view == t.Main }) {
		s.view.Open = t.Open
	}
}

func (l *learner) learnInput(s *scope, member string, column *model.Column, touches []*touch, named bool) model.Expr {
	t, name := s.table, column.Name
	h := l.ask(s, path{name}, func(i int) (value, bool) {
		w := touches[i]
		sent := w.sent.Get(member)
		clears := model.IsBlank(sent) && (column.Embeds != nil || !named || !w.after.row.Get(name).IsScalar())
		return w.after.row.Get(name), w.after.sure(name) && !clears
	})
	if len(h.cases) == 0 {
		if named && len(touches) > 0 && name != t.Key {
			return t.echo(member, column)
		}
		return nil
	}
	if s.column = name; !named && !some(h.cases, func(i int) bool { return isDistinctive(touches[i].sent.Get(member)) }) && len(h.support()) < 3 {
		return nil
	}
	if h.branched = !named; named && h.isGroup(member) {
		return l.learnGroup(t, member, name, touches)
	}
	found := h.solveColumn()
	if !usesSource(found.Expr, model.FromSent) || !named && !found.exact {
		echoed := filter(h.cases, func(i int) bool {
			return model.EqualButClocks(touches[i].sent.Get(member), touches[i].after.row.Get(name))
		})
		if named && column.Embeds != nil && isLiteralKey(found.Expr, touches[h.cases[0]].sent.Get(member)) {
			return t.echo(member, column)
		}
		// Dropping a member that was mostly stored as sent would be further from the capture than storing it.
		text := "no rule gives " + name + " from every " + member + " that was sent, so it is stored as sent"
		if named && 2*len(echoed) > len(h.cases) && !isClock(h.wants[0]) &&
			l.admit(claim{t.Name, "unexplained", text, nil, "send more values like those that were changed"}) {
			return t.echo(member, column)
		}
		return nil
	}
	if _, plain := found.Expr.(model.Field); plain && column.Embeds == nil && t.keepsSorted(column) {
		found.Expr = model.Apply{Function: model.Sorted, To: found.Expr}
	}
	if _, plain := found.Expr.(model.Field); plain && t.decimals(name) != nil {
		found.Expr = model.Apply{Function: t.decimals(name), To: found.Expr}
	}
	if !l.admit(claim{t.Name, found.hypothesis, "a write sets " + name + " to " + found.String(), h.support(), "send another " + member + ", then read the entity"}) {
		return nil
	}
	t.Renames = t.Renames || name == t.Key && some(touches, func(w *touch) bool { return w.effect == updated })
	return found.Expr
}

// isLiteralKey reports whether an embedding's fixed key is the value that was sent.
func isLiteralKey(x model.Expr, sent value) bool {
	return uses(x, func(inner model.Expr) bool { return isLiteral(inner) && inner.Eval(nil).Text() == sent.Text() })
}

// echo returns the expression that stores a member as it was sent.
func (t *table) echo(member string, column *model.Column) model.Expr {
	var x model.Expr = model.Field{Source: model.FromSent, Path: path{member}}
	if view := column.Embeds; view != nil {
		return model.Embed{View: view, By: path{view.Key}, Key: x}
	}
	cast := map[jsonview.Kind]*model.Function{jsonview.Number: model.AsNumber, jsonview.Bool: model.AsBool}[t.kindOf(column.Name)]
	if cast != nil && !t.Open {
		return model.Apply{Function: cast, To: x}
	}
	return x
}

// storesOnlyWhatIsSent reports whether new rows had nothing but a key, a version, clocks and what was sent.
func (t *table) storesOnlyWhatIsSent() bool {
	creates := filter(sample(t.touches, 64), func(w *touch) bool { return w.effect == created })
	return len(creates) > 0 && every(creates, func(w *touch) bool {
		return every(t.Main.Members, func(m model.Member) bool {
			v := w.after.row.Get(m.Column.Name)
			return !v.Exists() || w.sent.Get(m.Name).Exists() || m.Name == t.Key || t.linked[m.Name] || isClock(v) || looksRandom(v.Text())
		})
	})
}

// addOpenInputs lets a write set the stored fields that no recorded write sent, as it did those that one sent.
func (t *table) addOpenInputs() {
	suffix := ""
	for member, sets := range t.Inputs {
		if len(sets) > 0 && strings.HasSuffix(member, "_id") && !t.shows(member) {
			suffix = "_id"
		}
	}
	for _, column := range t.Columns {
		name, values := column.Name, t.values(path{column.Name})
		member := name
		if column.Embeds != nil && t.kindOf(name) == jsonview.Object {
			member += suffix
		}
		stamp := some(values, isClock) && (createdWords.inside(name) || updatedWords.inside(name)) && !t.Open
		if _, known := t.Inputs[member]; !known && name == label(name) && name != t.Key && !model.IsHidden(name) && !t.tallied[name] && !stamp &&
			(column.Formula == nil || name == "slug" || !some(values, isDistinctive)) && !idWords.has(name) {
			t.Inputs[member] = []model.Set{{Column: name, Value: t.echo(member, column)}}
		}
	}
}

var decimalPattern = regexp.MustCompile(`^"-?[0-9]+\.([0-9]{2,})"$`)

// decimals returns the function that writes a number as a column's strings do, if they all have as many decimals.
func (t *table) decimals(column string) *model.Function {
	var widths ballot[int]
	values := t.values(path{column})
	for _, v := range values {
		match := decimalPattern.FindStringSubmatch(v.Raw())
		if match == nil {
			return nil
		}
		widths.add(len(match[1]))
	}
	if len(values) < 3 || len(widths.choices) != 1 || t.Open {
		return nil
	}
	return model.Decimal(widths.choices[0])
}

// keepsSorted reports whether so many different arrays of a column are sorted that it is no chance.
func (t *table) keepsSorted(column *model.Column) bool {
	const enough = 10
	var arrays ballot[string]
	for _, v := range t.arraysIn(column.Name) {
		arrays.add(v.Raw())
	}
	return len(arrays.choices) >= enough && t.orderOf(column) != nil
}
