package infer

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// This file finds reasons to give an answer a lower grade: columns that the application may check in ways that the
// capture does not show, and rules that may hold only by chance.

func prepareGrades(app *facts.App) {
	app.Model.Follows = map[*model.Table]model.Doubt{}
	for _, t := range app.Tables {
		t.Standing = t.Document && len(t.Mutations) == 0
		for _, column := range t.Columns {
			column.Spread = spreadOf(t, column)
		}
	}
	for _, r := range app.Routes {
		r.Handler.Track().Name = r.String()
		for _, variant := range slices.Sorted(maps.Keys(r.Handler.Writes)) {
			w := r.Handler.Writes[variant]
			if r.Write != nil && r.Write.Action && w.Update != nil {
				noteStages(r.Handler.Table, w.Update)
			}
			if w.Create != nil && len(r.Successes) > 0 {
				noteCoincidences(r, w.Create)
			}
		}
	}
}

// Thresholds of evidence for how a column's values are spread.
const (
	fewestForSpread = 3
	longestChoice   = 32
	// mostlyOwn is the share of rows with a value of their own that makes a fixed one for new rows unlikely.
	mostlyOwn = 0.7
)

// valuesOf counts the values that some rows have in a column, and the rows that have one. Blanks are left out.
func valuesOf(t *facts.Table, column string) (values pick.Ballot[string], rows int) {
	var last *facts.Entity
	for _, v := range t.Sampled {
		if held := v.Row.Get(column); v.Entity != last && held.IsScalar() && !model.IsBlank(held) {
			last = v.Entity
			values.Add(held.Raw())
			rows++
		}
	}
	return values, rows
}

func spreadOf(t *facts.Table, column *model.Column) model.Spread {
	values, rows := valuesOf(t, column.Name)
	switch {
	case rows < fewestForSpread:
		return model.UnknownSpread
	case len(values.Choices) == rows:
		return model.OwnValues
	case 2*len(values.Choices) <= rows && pick.Every(values.Choices, func(v string) bool { return len(v) <= longestChoice }):
		return model.FewValues
	}
	return model.UnknownSpread
}

func noteStages(t *model.Table, action *model.Plan) {
	for _, set := range action.Sets {
		if fixed, ok := set.Value.(model.Const); ok && fixed.Value.IsScalar() && fixed.Value.Kind() != jsonview.Null {
			t.AddColumn(set.Column).Stage = true
		}
	}
}

// noteCoincidences marks a column as unexplained if a create gives it a fixed value, though most rows have their own.
//
//	two new mails happened to have "size": 321
func noteCoincidences(r *facts.Route, create *model.Plan) {
	t := r.Write.Table
	for _, set := range create.Sets {
		if len(t.Inputs[set.Column]) > 0 && pick.Every(r.Successes, func(c *facts.Call) bool { return sendsEach(c, set.Column) }) {
			continue // The plan's value is only a default.
		}
		values, rows := valuesOf(t, set.Column)
		if isFixedValue(set.Value) && rows > fewestForSpread && float64(len(values.Choices)) >= mostlyOwn*float64(rows) {
			entries := []*model.Recording{r.Successes[0].Recording}
			r.Handler.Track().AddUnruled(model.Unruled{Table: t.Table, Column: set.Column, Own: true, Entries: entries})
		}
	}
}

func sendsEach(c *facts.Call, member string) bool {
	return pick.Every(c.Mutations, func(m *facts.Mutation) bool { return m.Sent.Get(member).Exists() })
}

// isFixedValue reports whether an expression only chooses among constants that are neither blank nor a count's start.
func isFixedValue(x model.Expr) bool {
	switch x := x.(type) {
	case model.Const:
		return !model.IsBlank(x.Value) && x.Value.Text() != "0" && x.Value.Text() != "1"
	case model.If:
		return isFixedValue(x.Then) && isFixedValue(x.Else)
	}
	return false
}

// noteDrift doubts a table in which a read found a field changed, though no write had been made since it was last shown.
// Where a write had been, which one changed the field is a guess, so the table is in doubt after any.
//
//	"age": "2 seconds ago", and then "3 seconds ago"
func noteDrift(m *model.Model, trial *model.Trial) {
	for _, missed := range trial.Missed {
		if !missed.Own && missed.Column != "" && m.Follows[missed.Table].Reason == "" {
			m.Follows[missed.Table] = model.Doubt{Grade: model.Seen, Reason: missed.Field() + " follows some writes in a way that no rule explains"}
		}
		if trial.Handler.Reads && missed.Column != "" && missed.Table.Drift.Reason == "" {
			missed.Table.Drift = model.Doubt{Grade: model.Assumed, Reason: missed.Field() + " was seen to change with no write"}
		}
	}
}
