package writes

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// This file has what a new row gets in a column that every recorded create sent.

var usualChoiceRule = decide.Rule{
	Name:    "usual-choice",
	Doc:     "a state or a choice that no row lacks is one such as \"draft\", or else the commonest, when a create leaves it out",
	Example: `every create sent "status", and most rows have "open", so POST /tasks {"title":"Sweep"} gets that`,
}

// defaultOf returns a new row's value for a column that was never seen without being sent, or nil for nothing.
func (c creator) defaultOf(column *model.Column) model.Expr {
	t, name := c.table, column.Name
	switch {
	case column.Formula != nil:
		return column.Formula
	case name == t.Key && t.KindOf(t.Key) == jsonview.Number:
		return model.Next{Table: t.Table, Path: model.Path{t.Key}}
	case name == t.Key:
		return nil
	case t.Main.Shows(name):
		return c.shownDefault(column)
	case t.Open:
		return nil
	}
	readsItself := func(x model.Expr) bool {
		field, ok := x.(model.Field)
		return ok && t.DependsOn(field.Path[0], name)
	}
	if solve.Uses(column.Fill, readsItself) {
		return nil
	}
	return column.Fill
}

// shownDefault returns what the other rows suggest: a blank that one has, no member if some have none, or the usual choice.
func (c creator) shownDefault(column *model.Column) model.Expr {
	t := c.table
	values := t.Values(model.Path{column.Name})
	hasBlank := pick.Some(values, model.IsBlank)
	isAlwaysShown := pick.Some(t.Main.Members, func(m model.Member) bool { return m.Column == column && m.Always })
	switch {
	case t.Open && (!hasBlank || !isAlwaysShown || !c.stampsRows()):
		return nil // A store of documents adds nothing.
	case hasBlank:
		return blankIn(t, column.Name)
	case !isAlwaysShown:
		return nil
	}
	if usual := c.usualChoice(column); usual != nil {
		return usual
	}
	return blankIn(t, column.Name)
}

// stampsRows reports whether the application adds a time to new rows, which suggests that it has a schema for them.
func (c creator) stampsRows() bool {
	w := c.creates[0]
	return pick.Some(c.table.Columns, func(column *model.Column) bool {
		return layout.IsTime(w.After.Row.Get(column.Name)) && !w.Sent.Get(column.Name).Exists()
	})
}

// usualChoice applies usualChoiceRule, or returns nil.
func (c creator) usualChoice(column *model.Column) model.Expr {
	t := c.table
	if !c.isChoice(column) {
		return nil
	}
	var raws pick.Ballot[string]
	var values []jsonview.Value
	// The initial rows decide, since the values of new ones were the caller's choice.
	for _, row := range pick.Sample(t.Rows, rowsChecked) {
		if held := row.Get(column.Name); held.Exists() {
			raws.Add(held.Raw())
			values = append(values, held)
		}
	}
	commonest, votes := raws.Winner()
	if votes < fewestForConstant {
		return nil
	}
	usual := model.Const{Value: pick.First(values, func(v jsonview.Value) bool { return v.Raw() == commonest })}
	if first := pick.First(t.Values(model.Path{column.Name}), isFirstState); first.Exists() {
		usual.Value = first
	}
	if !decide.Accept(c.app, decide.Decision{
		About: decide.Route(c.route), Question: "new " + t.Type + " " + column.Name, By: usualChoiceRule, Hypothesis: "default",
		Text: column.Name + " is " + usual.String() + " unless it is sent", Settle: "create one without " + column.Name + ", then read it",
	}) {
		return nil
	}
	return usual
}

var firstStates = words.Of("draft new open pending todo")

func isFirstState(v jsonview.Value) bool {
	return v.Kind() == jsonview.String && firstStates.Has(v.Text())
}

// isChoice reports whether a column is named as a state, or names a row of a fixed list, as a priority does. Rows that
// are written, or read one by one, are things of their own, and no default.
func (c creator) isChoice(column *model.Column) bool {
	r := pick.First(c.table.Parents, func(r *model.Relation) bool { return r.From[0] == column.Name })
	if r == nil {
		return words.States.Inside(column.Name) && c.table.KindOf(column.Name) == jsonview.String
	}
	options := c.app.TableOf[r.Parent]
	isListed := pick.Some(options.Sources, (*facts.Source).Reads)
	isPeople := words.People.Inside(column.Name) || words.People.Inside(options.Name)
	return isListed && !isPeople && len(options.Mutations) == 0 && !pick.Some(options.Sources, (*facts.Source).IsItem)
}

var numberedSlugRule = decide.Rule{
	Name:    "numbered-slug",
	Doc:     "a slug that no two rows share gets a number where another row has it",
	Example: `a post titled "Tides" has the slug "tides", so a second would have "tides-2"`,
}

// numbered applies numberedSlugRule to a new row's value, or returns that as it is.
func (c creator) numbered(name string, x model.Expr) model.Expr {
	const firstRepeat = 2
	t := c.table
	if name != "slug" || t.Scoped || len(t.Linked) > 0 || !isSlug(x) {
		return x
	}
	isShared := func(v jsonview.Value) bool {
		holders := t.Having(name, v.Text())
		return len(holders) > 1 && holders[0].Capture == holders[1].Capture
	}
	if pick.Some(t.Values(model.Path{name}), isShared) {
		return x
	}
	if !decide.Accept(c.app, decide.Decision{
		About: decide.Route(c.route), Question: "repeated " + t.Type + " slug", By: numberedSlugRule, Hypothesis: "unique",
		Text: "a slug that is taken gets a number", Settle: "create two with one title",
	}) {
		return x
	}
	return model.Unique{Of: x, Table: t.Table, Column: name, First: firstRepeat}
}

func isSlug(x model.Expr) bool {
	if join, ok := x.(model.Join); ok && len(join) == 1 {
		x = join[0]
	}
	apply, ok := x.(model.Apply)
	return ok && apply.Function == model.Slug
}
