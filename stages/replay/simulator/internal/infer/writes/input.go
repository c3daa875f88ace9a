package writes

import (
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

// learnInputs finds, for each member that was sent, the columns that it set and how.
func learnInputs(app *facts.App, t *facts.Table) {
	var members pick.Ballot[string]
	sending := map[string][]*facts.Mutation{}
	for _, w := range t.Mutations {
		for name := range w.Sent.Members() {
			if members.Add(name); len(sending[name]) < 16 {
				sending[name] = append(sending[name], w)
			}
		}
	}
	ignored := 0
	for _, member := range members.Choices[:min(len(members.Choices), 256)] {
		touches := sending[member]
		if _, isSelector := t.Inputs[member]; isSelector {
			continue
		}
		if member == t.Key || words.IDs.Has(member) {
			touches = pick.Filter(touches, func(w *facts.Mutation) bool {
				return w.Effect == facts.Created || w.Before.Row.Get(member).Raw() != w.After.Row.Get(member).Raw()
			})
		}
		s := solve.NewScope(solve.WriteExamples(app, touches), func(s *solve.Scope, env *model.Env) {
			sent := model.Path{member}
			s.Add(solve.Operand{Expr: model.Field{Source: model.FromSent, Path: sent}, Name: member, FromRequest: true})
			layout.Leaves(sent.In(env.Sent), sent, 2, false, func(at model.Path, _ jsonview.Value) {
				s.Add(solve.Operand{Expr: model.Field{Source: model.FromSent, Path: at}, Name: at[len(at)-1], FromRequest: true})
			})
		})
		s.Table, t.Inputs[member] = t, nil
		columns := pick.Filter(t.Columns, func(c *model.Column) bool {
			return words.Stem(c.Name) == words.Stem(member) && (c.Name == words.Label(c.Name) || c.Embeds != nil)
		})
		if exact := pick.First(columns, func(c *model.Column) bool { return c.Name == member }); exact != nil && !pick.Some(columns, func(c *model.Column) bool { return c.Embeds != nil }) {
			columns = []*model.Column{exact}
		}
		named := len(columns) > 0
		if !named {
			columns = pick.Filter(t.Columns, func(c *model.Column) bool {
				return c.Name == words.Label(c.Name) && !model.IsHidden(c.Name) && members.Votes[c.Name] == 0
			})
		}
		for _, column := range columns {
			if x := learnInput(app, s, member, column, touches, named); x != nil {
				t.Inputs[member] = append(t.Inputs[member], model.Set{Column: column.Name, Value: x})
			}
		}
		if !named && t.Inputs[member] == nil && !strings.HasPrefix(member, "_") {
			ignored++
		}
	}
	t.Open = ignored == 0 && storesOnlyWhatIsSent(t)
	for _, s := range pick.Filter(t.Sources, func(s *facts.Source) bool { return s.View != nil && s.View == t.Main }) {
		s.View.Open = t.Open
	}
}

func learnInput(app *facts.App, s *solve.Scope, member string, column *model.Column, touches []*facts.Mutation, named bool) model.Expr {
	t, name := s.Table, column.Name
	h := solve.Ask(app, s, model.Path{name}, func(i int) (jsonview.Value, bool) {
		w := touches[i]
		sent := w.Sent.Get(member)
		clears := model.IsBlank(sent) && (column.Embeds != nil || !named || !w.After.Row.Get(name).IsScalar())
		return w.After.Row.Get(name), w.After.Sure(name) && !clears
	})
	if len(h.Cases) == 0 {
		if named && len(touches) > 0 && name != t.Key {
			return echo(t, member, column)
		}
		return nil
	}
	if s.Column = name; !named && !pick.Some(h.Cases, func(i int) bool { return layout.IsDistinctive(touches[i].Sent.Get(member)) }) && len(h.Support()) < 3 {
		return nil
	}
	if h.Branched = !named; named && isGroup(h, member) {
		return learnGroup(app, t, member, name, touches)
	}
	found := h.SolveColumn()
	if !solve.UsesSource(found.Expr, model.FromSent) || !named && !found.Exact {
		echoed := pick.Filter(h.Cases, func(i int) bool {
			return model.EqualButClocks(touches[i].Sent.Get(member), touches[i].After.Row.Get(name))
		})
		if named && column.Embeds != nil && isLiteralKey(found.Expr, touches[h.Cases[0]].Sent.Get(member)) {
			return echo(t, member, column)
		}
		// Dropping a member that was mostly stored as sent would be further from the capture than storing it.
		text := "no rule gives " + name + " from every " + member + " that was sent, so it is stored as sent"
		if named && 2*len(echoed) > len(h.Cases) && !layout.IsClock(h.Expected[0]) &&
			decide.Accept(app, decide.Decision{About: decide.Table(t), Hypothesis: "unexplained", Text: text, Support: nil, Settle: "send more values like those that were changed"}) {
			return echo(t, member, column)
		}
		return nil
	}
	if _, plain := found.Expr.(model.Field); plain && column.Embeds == nil && keepsSorted(t, column) {
		found.Expr = model.Apply{Function: model.Sorted, To: found.Expr}
	}
	if _, plain := found.Expr.(model.Field); plain && t.Decimals(name) != nil {
		found.Expr = model.Apply{Function: t.Decimals(name), To: found.Expr}
	}
	if !decide.Accept(app, decide.Decision{About: decide.Table(t), Hypothesis: found.Hypothesis, Text: "a write sets " + name + " to " + found.String(), Support: h.Support(), Settle: "send another " + member + ", then read the entity"}) {
		return nil
	}
	t.Renames = t.Renames || name == t.Key && pick.Some(touches, func(w *facts.Mutation) bool { return w.Effect == facts.Updated })
	return found.Expr
}

// isLiteralKey reports whether an embedding's fixed key is the value that was sent.
func isLiteralKey(x model.Expr, sent jsonview.Value) bool {
	return solve.Uses(x, func(inner model.Expr) bool { return solve.IsLiteral(inner) && inner.Eval(nil).Text() == sent.Text() })
}

// echo returns the expression that stores a member as it was sent.
func echo(t *facts.Table, member string, column *model.Column) model.Expr {
	var x model.Expr = model.Field{Source: model.FromSent, Path: model.Path{member}}
	if view := column.Embeds; view != nil {
		return model.Embed{View: view, By: model.Path{view.Key}, Key: x}
	}
	cast := map[jsonview.Kind]*model.Function{jsonview.Number: model.AsNumber, jsonview.Bool: model.AsBool}[t.KindOf(column.Name)]
	if cast != nil && !t.Open {
		return model.Apply{Function: cast, To: x}
	}
	return x
}

// storesOnlyWhatIsSent reports whether new rows had nothing but a key, a version, clocks and what was sent.
func storesOnlyWhatIsSent(t *facts.Table) bool {
	creates := pick.Filter(pick.Sample(t.Mutations, 64), func(w *facts.Mutation) bool { return w.Effect == facts.Created })
	return len(creates) > 0 && pick.Every(creates, func(w *facts.Mutation) bool {
		return pick.Every(t.Main.Members, func(m model.Member) bool {
			v := w.After.Row.Get(m.Column.Name)
			return !v.Exists() || w.Sent.Get(m.Name).Exists() || m.Name == t.Key || t.Linked[m.Name] || layout.IsClock(v) || words.LooksRandom(v.Text())
		})
	})
}

// addOpenInputs lets a write set the stored fields that no recorded write sent, as it did those that one sent.
func addOpenInputs(t *facts.Table) {
	suffix := ""
	for member, sets := range t.Inputs {
		if len(sets) > 0 && strings.HasSuffix(member, "_id") && !t.Shows(member) {
			suffix = "_id"
		}
	}
	for _, column := range t.Columns {
		name, values := column.Name, t.Values(model.Path{column.Name})
		member := name
		if column.Embeds != nil && t.KindOf(name) == jsonview.Object {
			member += suffix
		}
		stamp := pick.Some(values, layout.IsClock) && (words.Creation.Inside(name) || words.Update.Inside(name)) && !t.Open
		if _, known := t.Inputs[member]; !known && name == words.Label(name) && name != t.Key && !model.IsHidden(name) && !t.Tallied[name] && !stamp &&
			(column.Formula == nil || name == "slug" || !pick.Some(values, layout.IsDistinctive)) && !words.IDs.Has(name) {
			t.Inputs[member] = []model.Set{{Column: name, Value: echo(t, member, column)}}
		}
	}
}

// keepsSorted reports whether so many different arrays of a column are sorted that it is no chance.
func keepsSorted(t *facts.Table, column *model.Column) bool {
	const enough = 10
	var arrays pick.Ballot[string]
	for _, v := range t.ArraysIn(column.Name) {
		arrays.Add(v.Raw())
	}
	return len(arrays.Choices) >= enough && t.OrderOf(column) != nil
}
