package writes

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// learnColumns finds what each sent member sets, and which columns follow from the others.
func learnColumns(app *facts.App, t *facts.Table) {
	learnInputs(app, t)
	hasOtherViews := pick.Some(t.Sources, func(s *facts.Source) bool { return s.View != nil && s.View != t.Main })
	if len(t.Mutations) > 0 || hasOtherViews {
		learnFormulas(app, t)
	}
	assumeOpenInputs(app, t)
}

// inOrderOfNeed returns columns so that each comes after those that it reads.
func inOrderOfNeed(t *facts.Table, columns []*model.Column) (ordered []*model.Column) {
	visited, wanted := map[string]bool{}, map[string]bool{}
	for _, column := range columns {
		wanted[column.Name] = true
	}
	var visit func(name string)
	visit = func(name string) {
		if visited[name] {
			return
		}
		visited[name] = true
		for _, need := range t.Needs[name] {
			visit(need)
		}
		if wanted[name] {
			ordered = append(ordered, t.Column(name))
		}
	}
	for _, column := range columns {
		visit(column.Name)
	}
	return ordered
}

// setsColumn reports whether what was sent has a member that sets a column.
func setsColumn(t *facts.Table, sent jsonview.Value, column string) bool {
	if isSetBy(t, column, column) && sent.Get(column).Exists() {
		return true // As a rule it is the member of its own name, which spares a search of a wide body.
	}
	for name := range sent.Members() {
		if isSetBy(t, column, name) {
			return true
		}
	}
	return false
}

// isSetBy reports whether sending a member sets a column.
func isSetBy(t *facts.Table, column, member string) bool {
	return pick.Some(t.Inputs[member], func(set model.Set) bool { return set.Column == column })
}

// isUpToDate reports whether a column is sure to be right in a row that was just written, so that a rule may read it.
func isUpToDate(t *facts.Table, name string) bool {
	if t.Main.Shows(name) || model.IsHidden(name) {
		return true
	}
	column := t.Column(name)
	return column != nil && column.Formula != nil
}

// fewestForConstant is the evidence that a column has only one value. Two rows may share one by chance.
const fewestForConstant = 3

// blankOf returns what a column most likely holds when nothing was given: a blank that it was seen to hold, its only
// value, or the blank of its kind.
func blankOf(values []jsonview.Value) jsonview.Value {
	if len(values) == 0 {
		return jsonview.Value{}
	}
	if at := slices.IndexFunc(values, model.IsBlank); at >= 0 {
		return values[at]
	}
	if len(values) >= fewestForConstant && pick.Every(values, func(v jsonview.Value) bool { return v.Raw() == values[0].Raw() }) {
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

func blankIn(t *facts.Table, column string) model.Const {
	return model.Const{Value: blankOf(t.Values(model.Path{column}))}
}
