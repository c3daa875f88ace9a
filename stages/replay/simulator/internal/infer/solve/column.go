package solve

import (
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
	identifying := append([]string{view.Key}, pick.Filter(words.Names, view.Shows)...)
	if found := p.namedInObjects(column, identifying); found != nil {
		return Solution{Expr: found, By: embeddedKeysRule, Hypothesis: "reference", Exact: true}
	}
	var fallback Solution
	for _, by := range identifying {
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

// namedInObjects returns the expression for rows that the request names by objects with one of some members, or nil.
//
//	{"tags": [{"name": "sea"}]} is stored as {"tags": [{"id": 9, "name": "sea"}]}
func (p *Problem) namedInObjects(column *model.Column, members []string) model.Expr {
	for _, a := range pick.Filter(p.usable(), func(a *Operand) bool { return a.FromRequest && p.suggests(a) }) {
		objects := layout.ObjectsIn(p.Value(a, p.Cases[p.Pivot()]))
		if len(objects) == 0 {
			continue
		}
		by := pick.First(members, func(member string) bool { return objects[0].Get(member).Exists() })
		if by != "" && p.hasSameKeys(a, by) {
			return p.embed(column, by, a.Expr)
		}
	}
	return nil
}

// hasSameKeys reports whether an operand's objects and the expected ones agree in a member, in any order.
func (p *Problem) hasSameKeys(a *Operand, member string) bool {
	for i, at := range p.Cases {
		sent, stored := layout.KeysOf(p.Value(a, at), member), layout.KeysOf(p.Expected[i], member)
		if !jsonview.Equal(model.Sorted.Call(sent), model.Sorted.Call(stored)) {
			return false
		}
	}
	return true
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
