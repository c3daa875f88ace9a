package solve

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var embeddedKeysRule = decide.Rule{
	Name:    "embedded-keys",
	Doc:     "the column holds copies of other rows, whose keys follow a rule",
	Example: `POST /books {"author":3} answers {"author":{"id":3,"name":"Ann"}}`,
}

// SolveColumn solves a problem that is a whole column. For one that holds copies of rows, it asks where their keys or
// their names come from, since the rest follows from those.
func (p *Problem) SolveColumn() Solution {
	column := p.Table.Column(p.Column)
	view := column.Embeds
	if view == nil || !pick.Some(p.Expected, isFilledContainer) {
		return p.Solve()
	}
	shownNames := pick.Filter(words.Names, func(name string) bool { return view.Shows(name) })
	var fallback Solution
	for _, by := range slices.Concat([]string{view.Key}, shownNames) {
		for _, sorted := range []bool{false, true} {
			keys := p.solveKeys(by, sorted)
			found := Solution{Expr: p.embed(column, by, keys.Expr), By: embeddedKeysRule, Hypothesis: "reference", Exact: keys.Exact}
			if keys.Exact && !IsLiteral(keys.Expr) {
				return found
			}
			if fallback.Expr == nil {
				fallback = found
			}
		}
	}
	return fallback
}

// solveKeys solves for one member of the embedded rows.
func (p *Problem) solveKeys(member string, sorted bool) Solution {
	keys := &Problem{Scope: p.Scope, At: p.At, Cases: p.Cases, Branched: true}
	for _, rows := range p.Expected {
		want := layout.KeysOf(rows, member)
		if sorted {
			want = model.Sorted.Call(want)
		}
		keys.Expected = append(keys.Expected, want)
	}
	// The key of a row that is there already cannot be made up.
	fresh := p.Fresh
	p.Fresh = false
	found := keys.Solve()
	p.Fresh = fresh
	return found
}

// embed returns the expression for the rows that have some keys, in the order that the column keeps.
func (p *Problem) embed(column *model.Column, by string, keys model.Expr) model.Expr {
	rows := model.Embed{View: column.Embeds, By: model.Path{by}, Key: keys}
	if order := p.Table.OrderOf(column); order != nil {
		return model.Apply{Function: order, To: rows}
	}
	return rows
}

func isFilledContainer(v jsonview.Value) bool { return v.First().Exists() }
