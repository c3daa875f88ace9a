package solve

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// This file keeps one row's content, such as its summary, out of the rules for other rows.

// fewestOtherValues is how many versions of rows must have another value, to show that a column differs from row to row.
const fewestOtherValues = 2

// belongsToOneRow reports whether a value is one row's own, and so no constant of the table. It must be distinctive, no
// second row may hold it, and at least fewestOthers versions of rows must hold something else in its place.
func (p *Problem) belongsToOneRow(v jsonview.Value, fewestOthers int) bool {
	if p.Table == nil || len(p.At) == 0 || !layout.IsDistinctive(v) {
		return false
	}
	var holders []*facts.Entity
	var texts []string
	others := 0
	for _, version := range p.Table.Sampled {
		held := version.Row.At(p.At)
		if jsonview.Equal(held, v) {
			holders = pick.AppendNew(holders, version.Entity)
		} else if !model.IsBlank(held) {
			others++
			texts = pick.AppendNew(texts, held.Text())
		}
	}
	if len(holders) > 1 || others < fewestOthers {
		return false
	}
	// In a column that holds only states, such as "archived", it is chance that one row has this one.
	states := pick.Filter(p.Table.Categories, func(term model.Term) bool { return slices.Equal(term.Paths[0], p.At) })
	return len(states) <= len(texts)
}

// isContent reports whether a value is a text that belongs to one row.
func (p *Problem) isContent(v jsonview.Value, fewestOthers int) bool {
	return v.Kind() == jsonview.String && !layout.IsTime(v) && p.belongsToOneRow(v, fewestOthers)
}

// wouldBeInherited reports whether a value is one new row's text, which a rule must not hand on to the next.
func (p *Problem) wouldBeInherited(v jsonview.Value) bool {
	makesRow := p.Fresh && p.example(0).Env.Old == nil
	return makesRow && p.isContent(v, fewestOtherValues)
}

// repeatsInput reports whether the cases' one text is a new row's content that was made from what was sent, as a
// summary is. It is then no default, though it did not vary.
func (p *Problem) repeatsInput() bool {
	want := p.Expected[0]
	holdsIt := func(sent jsonview.Value) bool { return strings.Contains(sent.Text(), want.Text()) }
	return p.wouldBeInherited(want) && model.Path(nil).Any(p.example(0).Env.Sent, holdsIt)
}

// memorises reports whether one side of a condition only repeats a row's text.
//
//	if featured then "Notes on beans." else null
func (p *Problem) memorises(side model.Expr) bool {
	return IsLiteral(side) && p.isContent(side.Eval(nil), 1)
}

// standIn returns what is served where no rule fits: the usual value or, if that is one row's text, a blank.
func (p *Problem) standIn() jsonview.Value {
	v := usual(p.Expected)
	if !p.wouldBeInherited(v) {
		return v
	}
	if blank := pick.First(p.Table.Values(p.At), model.IsBlank); blank.Exists() {
		return blank
	}
	return model.Str("")
}

// rowsAmong counts the different rows that some cases are about. A case that is about none counts as one.
func (p *Problem) rowsAmong(cases []int) int {
	var keys []string
	rowless := 0
	for _, at := range cases {
		if row := p.Examples[at].Env.Row; row != nil && !p.Fresh {
			keys = pick.AppendNew(keys, row.Key)
		} else {
			rowless++ // Each write is evidence of its own, even of one row.
		}
	}
	return len(keys) + rowless
}
