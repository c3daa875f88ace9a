package lists

import (
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A listFit searches for the rules that explain a route's calls, one choice at a time.
type listFit struct {
	app   *facts.App
	route *facts.Route
	table *facts.Table
	// list holds the choices so far.
	list  *model.List
	calls []*facts.ListCall
	// names holds the query names in order of first use, and values some values of each.
	names  []string
	values map[string][]string

	// These hold the rule that made each choice. meaningBy and casesBy go by query name.
	meaningBy, casesBy                          map[string]*decide.Rule
	orderBy, defaultBy, pageSizeBy, collationBy *decide.Rule
}

func newListFit(app *facts.App, r *facts.Route) *listFit {
	const maxCalls, maxValues = 128, 32 // Caps on work.
	f := &listFit{
		app: app, route: r, table: r.Table, list: r.Handler.List, calls: r.ListCalls, values: map[string][]string{},
		meaningBy: map[string]*decide.Rule{}, casesBy: map[string]*decide.Rule{},
		pageSizeBy: &fittedWindow, collationBy: &fittedCollation,
	}
	calls := slices.Clone(pick.Sample(r.Successes, maxCalls))
	for _, c := range f.calls {
		calls = append(calls, c.Call)
	}
	for _, c := range calls {
		for _, pair := range f.list.Pairs(c.Sent) {
			known := f.values[pair.Name]
			if len(known) == 0 {
				f.names = append(f.names, pair.Name)
			}
			if len(known) < maxValues {
				f.values[pair.Name] = pick.AppendNew(known, pair.Value)
			}
		}
	}
	return f
}

// maxRounds is how often each choice is made again, in the light of the others. It is a cap on work.
const maxRounds = 3

func (f *listFit) fit() {
	f.list.FirstPage = 1
	for _, name := range f.names {
		f.takeSuggestedMeaning(name)
	}
	f.learnCursors()
	f.takeStatedPageSize()
	orders := f.likelyOrders()
	f.list.Order = orders[0].value
	f.orderBy = orders[0].by

	for round := 0; round < maxRounds && !f.explainsAll(f.calls); round++ {
		f.fitWindow()
		f.fitOrder(orders)
		f.fitDefault()
		f.fitCollation()
		for _, name := range f.names {
			f.fitMeaning(name)
		}
		if round > 0 {
			f.fitValues() // An exception is a last resort, so the general rules have had a round to settle.
		}
	}

	f.dropIdleChoices()
	f.assumeDefault()
	f.countUnseen()
	f.assumeTableCollation()
	f.accept()
}

// explained is the score of a call whose rows are the recorded ones, in the recorded order.
const explained = 1000

// scoreOf says how near the choices so far come to a call. Short of explaining it, they get up to half marks, by the
// share of rows that the two lists have in common.
func (f *listFit) scoreOf(c *facts.ListCall) int {
	// A cap on work: a list this much too long scores next to nothing anyway.
	const timesTooLong, slack = 16, 64
	rows := c.State.Page(f.list, c.Sent, c.Found).Rows
	if slices.Equal(rows, c.Rows) {
		return explained
	}
	if len(rows) > timesTooLong*len(c.Rows)+slack {
		return 0
	}
	listed := make(map[*model.Row]bool, len(c.Rows))
	for _, row := range c.Rows {
		listed[row] = true
	}
	common := 0
	for _, row := range rows {
		if listed[row] {
			common++
		}
	}
	return explained / 2 * common / (len(rows) + len(c.Rows) - common)
}

func (f *listFit) score(calls []*facts.ListCall) (sum int) {
	for _, c := range calls {
		sum += f.scoreOf(c)
	}
	return sum
}

func (f *listFit) explains(c *facts.ListCall) bool { return f.scoreOf(c) == explained }

func (f *listFit) explainsAll(calls []*facts.ListCall) bool { return pick.Every(calls, f.explains) }

func (f *listFit) countExplained(calls []*facts.ListCall) int {
	return len(pick.Filter(calls, f.explains))
}

// choose leaves a choice at the first candidate that does best on some calls, and returns that candidate's rule.
// If none does better than the choice as it is, it returns nil.
func choose[T any](f *listFit, choice *T, calls []*facts.ListCall, candidates func() []candidate[T]) *decide.Rule {
	perfect := explained * len(calls)
	bestScore := f.score(calls)
	if bestScore == perfect {
		return nil
	}
	best := candidate[T]{value: *choice}
	for _, c := range pick.AtMost(candidates(), f.app.MaxRules) {
		*choice = c.value
		if score := f.score(calls); score > bestScore {
			best, bestScore = c, score
		}
		if bestScore == perfect {
			break
		}
	}
	*choice = best.value
	return best.by
}

// tryChange makes a change to the list, and takes it back if the calls score worse. It reports whether it was kept.
func (f *listFit) tryChange(change func(*model.List)) bool {
	before := *f.list
	score := f.score(f.calls)
	change(f.list)
	if f.score(f.calls) < score {
		*f.list = before
		return false
	}
	return true
}

// dropIdleChoices forgets what came nearer to some calls, but is not needed to explain any in full.
func (f *listFit) dropIdleChoices() {
	for _, name := range f.names {
		if f.list.Params[name].Role != model.CursorRole && !pick.Some(having(f.calls, name), f.explains) {
			f.takeSuggestedMeaning(name)
		}
	}
	// Many lists leave out what is closed or archived, so such a filter stays on less evidence.
	if f.list.Defaults != nil && !words.States.Inside(f.list.Defaults[0].Paths[0].String()) {
		clearIfIdle(f, &f.list.Defaults)
	}
	for _, size := range []*int{&f.list.MaxLimit, &f.list.PagedLimit, &f.list.Limit} {
		if *size > 0 {
			clearIfIdle(f, size)
		}
	}
	f.takeStatedPageSize()
}

// clearIfIdle sets a choice to its zero value, unless that explains fewer calls.
func clearIfIdle[T any](f *listFit, choice *T) {
	var zero T
	kept := *choice
	before := f.countExplained(f.calls)
	*choice = zero
	if f.countExplained(f.calls) < before {
		*choice = kept
	}
}

// isUnfiltered reports whether a call's query only orders, pages or cuts the rows.
func (f *listFit) isUnfiltered(c *facts.ListCall) bool {
	return pick.Every(c.Pairs, func(pair evidence.QueryPair) bool { return f.list.Params[pair.Name].Role.IsPresentation() })
}
