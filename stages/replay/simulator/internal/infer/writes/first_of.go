package writes

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var firstOfRule = decide.Rule{
	Name:    "first-of",
	Doc:     "a row that no write names, and that is always the first of an array which it is named after, stays the first",
	Example: `"primary_tag" is {"id":4} where "tags" is [{"id":4},{"id":2}]`,
}

// learnFirstOf gives a column of embedded rows the formula of firstOfRule, if that fits.
func learnFirstOf(app *facts.App, t *facts.Table, column *model.Column) {
	view := column.Embeds
	isSent := func(w *facts.Mutation) bool { return setsColumn(t, w.Sent, column.Name) }
	if view == nil || t.KindOf(column.Name) != jsonview.Object || pick.Some(someMutations(t), isSent) {
		return
	}
	array := pick.First(t.Columns, func(c *model.Column) bool {
		holdsSameRows := c.Embeds != nil && c.Embeds.Table == view.Table && t.KindOf(c.Name) == jsonview.Array
		return holdsSameRows && isPlainColumn(c.Name) && words.PhrasesOf(column.Name).Has(words.Stem(c.Name))
	})
	if array == nil {
		return
	}
	var support []*facts.Call
	for _, v := range t.Sampled {
		if !v.Sure(column.Name) || !v.Sure(array.Name) {
			continue
		}
		held := v.Row.Get(column.Name).Get(view.Key)
		if !jsonview.Equal(held, v.Row.Get(array.Name).First().Get(array.Embeds.Key)) {
			return
		}
		if held.Exists() {
			support = append(support, v.ShownAt)
		}
	}
	if decide.Accept(app, decide.Decision{
		About: decide.Table(t), Question: "formula/" + column.Name, By: firstOfRule, Hypothesis: "reference",
		Text: column.Name + " is the first of " + array.Name, Support: support, Settle: "send other " + array.Name + ", then read the entity",
	}) {
		first := model.Apply{Function: model.First, To: model.Field{Path: model.Path{array.Name}}}
		setFormula(t, column, model.Embed{View: view, By: model.Path{view.Key}, Key: first})
	}
}
