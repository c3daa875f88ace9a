package lists

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A defaultRule proposes filters that a list may apply unless a query speaks of their column.
type defaultRule = rule[*facts.Table, []model.Term]

// defaultRules are in order of likelihood.
var defaultRules = []defaultRule{defaultByCategory, defaultByPresence}

var defaultByCategory = defaultRule{
	Rule: decide.Rule{
		Name:    "default-by-category",
		Doc:     "a list shows only the rows that have one value of a flag or a state, or that lack it",
		Example: `GET /issues => only those with "state": "open"`,
	},
	apply: func(t *facts.Table) []model.Term {
		terms := slices.Clone(t.Categories)
		for _, term := range t.Categories {
			term.Not = true
			terms = append(terms, term)
		}
		return terms
	},
}

var defaultByPresence = defaultRule{
	Rule: decide.Rule{
		Name:    "default-by-presence",
		Doc:     "a list shows only the rows that have some field, or that have it blank",
		Example: `GET /notes => only those with "deleted_at": null`,
	},
	apply: func(t *facts.Table) (terms []model.Term) {
		for _, at := range pick.Filter(t.Paths, isColumn) {
			terms = append(terms,
				model.Term{Op: model.Present, Paths: []model.Path{at}},
				model.Term{Op: model.Filled, Not: true, Paths: []model.Path{at}})
		}
		return terms
	},
}

func (f *listFit) fitDefault() {
	f.defaultBy = cmp.Or(choose(f, &f.list.Defaults, f.calls, f.likelyDefaults), f.defaultBy)
}

// likelyDefaults returns no filter, and then each that all the rows of the unfiltered calls meet, and some row fails.
func (f *listFit) likelyDefaults() []candidate[[]model.Term] {
	all := []candidate[[]model.Term]{{value: nil}}
	unfiltered := pick.Filter(f.calls, f.isUnfiltered)
	for _, term := range propose(f.table, defaultRules) {
		isMet := pick.Every(unfiltered, func(c *facts.ListCall) bool { return meets(c, term.value) })
		if isMet && f.leavesRowsOut(term.value) {
			all = append(all, proposed(term.by, []model.Term{term.value})...)
		}
	}
	return all
}

// leavesRowsOut reports whether some row fails a filter at the time of some call. A wide table has thousands of filters
// that none fails, and each of those would score as no filter does.
func (f *listFit) leavesRowsOut(term model.Term) bool {
	term.Not = !term.Not
	return pick.Some(f.calls, func(c *facts.ListCall) bool { return c.State.Count(f.table.Table, []model.Term{term}) > 0 })
}

var assumeDefaultFilter = decide.Rule{
	Name:    "assume-default-filter",
	Doc:     `a filter that takes "all" is a sign that the list leaves some rows out unless it is asked`,
	Example: `GET /issues?state=all, so GET /issues lists only the state that it was seen to`,
}

func (f *listFit) assumeDefault() {
	for _, name := range f.names {
		if f.list.Defaults != nil {
			return
		}
		p := f.list.Params[name]
		if p.Role != model.FilterRole || !pick.Some(slices.Collect(maps.Keys(p.Cases)), words.All.Has) {
			continue
		}
		unasked := pick.First(f.calls, func(c *facts.ListCall) bool { return !c.Has(name) && hasRows(c) })
		if unasked == nil {
			continue
		}
		at := p.Term.Paths[0]
		term := model.Equals(at, unasked.Rows[0].Texts(at)...)
		if f.tryChange(func(l *model.List) { l.Defaults = []model.Term{term} }) {
			f.defaultBy = &assumeDefaultFilter
		}
	}
}
