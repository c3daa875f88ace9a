package lists

import (
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var wildcardValue = decide.Rule{
	Name:    "wildcard-value",
	Doc:     `a filter's value such as "all" or "*" lifts the filter`,
	Example: `GET /issues?state=all`,
}

// wildcardCases returns the meaning of the last wildcard among a filter's values, or nil.
func wildcardCases(p *model.Param, values []string) map[string]*model.Param {
	if !p.Role.IsFilter() || p.Nested {
		return nil
	}
	for _, value := range slices.Backward(values) {
		if value == "*" || words.All.Has(value) {
			return map[string]*model.Param{value: {Role: model.FixedRole}}
		}
	}
	return nil
}

var valueWithOwnMeaning = decide.Rule{
	Name:    "value-with-own-meaning",
	Doc:     "a word that its name's meaning does not explain stands for a filter or an order of its own",
	Example: `GET /books?sort=longest => by pages, descending`,
}

// fitValues looks for a meaning for each word in the calls that are still not explained.
func (f *listFit) fitValues() {
	for _, c := range pick.Filter(f.calls, func(c *facts.ListCall) bool { return !f.explains(c) }) {
		for _, pair := range c.Pairs {
			if f.mayBeKeyword(pair) && !f.explains(c) { // A value before this one may have explained the call.
				f.fitValue(c, pair)
			}
		}
	}
}

// mayBeKeyword reports whether a value may be a word that the application knows, rather than data.
func (f *listFit) mayBeKeyword(pair evidence.QueryPair) bool {
	const longestKeyword = 24 // A threshold of evidence: a longer value is an expression or a token.
	role := f.list.Params[pair.Name].Role
	if role.IsPaging() || role.IsProjection() || role == model.SearchRole {
		return false
	}
	// One digit may be a code, as in ?archived=1.
	isNumber := len(pair.Value) > 1 && strings.Trim(pair.Value, "0123456789") == ""
	return !isNumber && len(pair.Value) <= longestKeyword
}

// fitValue gives a value of a call a meaning of its own, if one explains every call that has it.
func (f *listFit) fitValue(c *facts.ListCall, pair evidence.QueryPair) {
	calls := pick.Filter(f.calls, func(other *facts.ListCall) bool {
		return pick.Some(other.Pairs, func(q evidence.QueryPair) bool { return q.Name == pair.Name && q.Value == pair.Value })
	})
	p := f.list.Params[pair.Name]
	kept := p.Cases
	special := *p
	special.Cases = nil
	p.Cases = map[string]*model.Param{}
	maps.Copy(p.Cases, kept)
	p.Cases[pair.Value] = &special

	choose(f, &special, calls, func() []candidate[model.Param] {
		return proposed(&valueWithOwnMeaning, fixedMeanings(f.table, c, p.Role)...)
	})
	if !f.explainsAll(calls) {
		p.Cases = kept
		return
	}
	f.casesBy[pair.Name] = &valueWithOwnMeaning
}

// fixedMeanings returns what a value of a name in some role may stand for, given the rows that a call listed:
// lifting the default filter, an order, or a filter.
func fixedMeanings(t *facts.Table, c *facts.ListCall, role model.Role) []model.Param {
	const leastSorted = 3 // A threshold of evidence: any two rows are in order, one way or the other.
	paths := pick.Preferring(t.Paths, func(at model.Path) bool { return words.Titles.Has(at[0]) })
	all := []model.Param{{Role: model.FixedRole}}
	if (role == model.SortRole || role == model.InertRole) && len(c.Rows) >= leastSorted {
		all = append(all, fixedOrders(paths, c)...)
	}
	if role != model.SortRole && hasRows(c) {
		all = append(all, fixedFilters(t, paths, c)...)
	}
	return pick.AtMost(all, maxMeanings)
}

// fixedOrders returns the orders by one path that a call's rows are in.
func fixedOrders(paths []model.Path, c *facts.ListCall) (all []model.Param) {
	for _, at := range paths {
		for _, key := range []model.SortKey{{Path: at}, {Path: at, Descending: true}} {
			if slices.IsSortedFunc(c.Rows, key.Compare) {
				all = append(all, model.Param{Role: model.FixedRole, Order: order{key}})
			}
		}
	}
	return all
}

// fixedFilters returns the filters that a call's rows meet: a category, or that a path is filled or is blank.
func fixedFilters(t *facts.Table, paths []model.Path, c *facts.ListCall) (all []model.Param) {
	terms := slices.Clone(t.Categories)
	for _, at := range paths {
		terms = append(terms,
			model.Term{Op: model.Filled, Paths: []model.Path{at}},
			model.Term{Op: model.Filled, Not: true, Paths: []model.Path{at}})
	}
	for _, term := range terms {
		if meets(c, term) {
			all = append(all, model.Param{Role: model.FixedRole, Terms: []model.Term{term}})
		}
	}
	return all
}
