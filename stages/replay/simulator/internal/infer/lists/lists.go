// Package lists learns which rows each list shows: its filters, its order and its pages.
//
// It needs each route's table and the history, which gives the rows as they were at each call. It fills each handler's
// model.List, pins the calls that no rule explains, and gives Route.ListCalls, Table.List and the query names that
// were never recorded (Route.Tool.Query).
//
// For each list, the most used first (fit.go):
//
//  1. Sample its calls (calls.go).
//  2. Give each query name the meaning that its spelling suggests (name_rules.go, cursor.go).
//  3. While some call's rows are not the recorded ones, try other page sizes (window.go), orders (order.go), default
//     filters (default.go), and meanings of names (meaning_rules.go) and of single values (values.go). A change is
//     kept if it comes nearer.
//  4. Drop what no call needs, and put the rest to package decide (accept.go).
//
// Then each list is assumed to understand what the others do (assume*.go).
//
// To add a convention, write its rule in a new file, and add a line to a list and a case to the tests. The lists are
// nameRules, meaningRules, orderRules, defaultRules and dialectAssumptions.
package lists

import (
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
)

// Learn runs the phase.
func Learn(app *facts.App) {
	lists := pick.Filter(app.Routes, func(r *facts.Route) bool { return r.Handler.List != nil })
	slices.SortStableFunc(lists, func(a, b *facts.Route) int { return len(b.Successes) - len(a.Successes) })
	for _, r := range lists {
		if app.Ctx.Err() != nil {
			return
		}
		r.ListCalls = sampleCalls(app, r)
		newListFit(app, r).fit()
		if r.Table.List == nil {
			r.Table.List = r.Handler.List
		}
	}
	assumeOrders(app, lists)
	assumeDialect(app, lists)
}

// Rules returns every rule of the phase.
func Rules() []decide.Rule {
	all := slices.Concat(
		rulesOf(nameRules), []decide.Rule{cursorFromAnswer}, rulesOf(meaningRules),
		[]decide.Rule{wildcardValue, valueWithOwnMeaning, statedPageSize, fittedWindow},
		rulesOf(orderRules), []decide.Rule{fittedCollation, assumeCollation},
		rulesOf(defaultRules), []decide.Rule{assumeDefaultFilter, unseenRows, idlePart, pinnedRows},
		[]decide.Rule{assumeNewestFirst, assumeOneDialect, assumePageSize, assumeFirstPage},
	)
	for _, assumption := range slices.Concat(tableAssumptions, dialectAssumptions) {
		all = append(all, assumption.Rule)
	}
	return all
}

// A rule is a named function from what it looks at to what it concludes.
type rule[In, Out any] struct {
	decide.Rule
	apply func(In) Out
}

func rulesOf[In, Out any](list []rule[In, Out]) []decide.Rule {
	var all []decide.Rule
	for _, r := range list {
		all = append(all, r.Rule)
	}
	return all
}

// A candidate is one way to make a choice, with the rule that proposed it.
type candidate[T any] struct {
	value T
	by    *decide.Rule
}

// proposed returns some values as one rule's candidates.
func proposed[T any](by *decide.Rule, values ...T) []candidate[T] {
	all := make([]candidate[T], len(values))
	for i, value := range values {
		all[i] = candidate[T]{value, by}
	}
	return all
}

// propose returns the candidates of some rules, in order.
func propose[In, T any](subject In, rules []rule[In, []T]) (all []candidate[T]) {
	for i := range rules {
		all = append(all, proposed(&rules[i].Rule, rules[i].apply(subject)...)...)
	}
	return all
}
