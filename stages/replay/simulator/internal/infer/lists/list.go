package lists

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// explained is the score of a line whose rows are the recorded ones, in the recorded order.
const explained = 1000

// score says how near the list's rules come to a line.
func scoreOf(ln *facts.ListCall, list *model.List) int {
	rows := ln.State.Page(list, ln.Sent, ln.Found).Rows
	if slices.Equal(rows, ln.Rows) {
		return explained
	}
	if len(rows) > 16*len(ln.Rows)+64 {
		return 0
	}
	listed, common := make(map[*model.Row]bool, len(ln.Rows)), 0
	for _, row := range ln.Rows {
		listed[row] = true
	}
	for _, row := range rows {
		if listed[row] {
			common++
		}
	}
	return explained / 2 * common / (len(rows) + len(ln.Rows) - common)
}

// A listFit searches for the rules that explain a route's lines, one choice at a time.
type listFit struct {
	*facts.App
	route *facts.Route
	table *facts.Table
	list  *model.List
	lines []*facts.ListCall
}

func learnLists(app *facts.App) {
	lists := pick.Filter(app.Routes, func(r *facts.Route) bool { return r.Handler.List != nil })
	slices.SortStableFunc(lists, func(a, b *facts.Route) int { return len(b.Successes) - len(a.Successes) })
	for _, r := range lists {
		if app.Ctx.Err() != nil {
			return
		}
		f := &listFit{app, r, r.Table, r.Handler.List, linesOf(app, r)}
		r.ListCalls = f.lines
		f.fit()
		if f.table.List == nil {
			f.table.List = f.list
		}
	}
	assumeNewestFirst(app, lists)
	shareDialect(app, lists)
}

// linesOf samples a route's calls so that every combination of names is among them.
func linesOf(app *facts.App, r *facts.Route) (lines []*facts.ListCall) {
	var kinds pick.Ballot[string]
	calls := map[string][]*facts.Call{}
	for _, c := range pick.Filter(r.Successes, func(c *facts.Call) bool { return c.Payload.Kind() == jsonview.Array && len(c.Shown) == c.Payload.Len() }) {
		kind := ""
		for _, pair := range r.Handler.List.Pairs(c.Sent) {
			if kind += pair.Name + "&"; words.RoleOf(pair.Name) == model.SortRole {
				kind += pair.Value
			}
		}
		kinds.Add(kind)
		calls[kind] = append(calls[kind], c)
	}
	perKind := 24
	if len(r.Table.Entities) > 500 {
		perKind = 4
	}
	for _, kind := range pick.Sample(kinds.Choices, 64) {
		for _, c := range pick.Sample(calls[kind], perKind) {
			ln := &facts.ListCall{Call: c, State: app.StateBefore(c), Pairs: r.Handler.List.Pairs(c.Sent)}
			ln.Found, _ = ln.State.Resolve(r.Handler, c.Sent)
			for _, seen := range c.Shown {
				ln.Rows = append(ln.Rows, ln.State.Row(r.Table.Table, seen.Entity.Key))
			}
			if !slices.Contains(ln.Rows, nil) {
				lines = append(lines, ln)
			}
		}
	}
	slices.SortFunc(lines, func(a, b *facts.ListCall) int { return a.Time - b.Time })
	return lines
}

// calls returns those of every line, and a sample of the rest.
func (f *listFit) calls() []*facts.Call {
	calls := slices.Clone(pick.Sample(f.route.Successes, 128))
	for _, ln := range f.lines {
		calls = append(calls, ln.Call)
	}
	return calls
}

func (f *listFit) total(lines []*facts.ListCall) (score int) {
	for _, ln := range lines {
		score += scoreOf(ln, f.list)
	}
	return score
}

// choose leaves a choice at the first candidate that does best on some lines, or as it is if none does better.
func choose[T any](f *listFit, choice *T, lines []*facts.ListCall, candidates func() []T) {
	best, bestScore := *choice, f.total(lines)
	if bestScore == explained*len(lines) {
		return
	}
	all := candidates()
	for _, candidate := range all[:min(len(all), f.MaxRules)] {
		*choice = candidate
		if score := f.total(lines); score > bestScore {
			if best, bestScore = candidate, score; score == explained*len(lines) {
				break
			}
		}
	}
	*choice = best
}

func (f *listFit) fit() {
	var names pick.Ballot[string]
	for _, c := range f.calls() {
		for _, pair := range f.list.Pairs(c.Sent) {
			names.Add(pair.Name)
		}
	}
	f.list.FirstPage = 1
	for _, name := range names.Choices {
		f.list.Params[name] = f.conventional(name)
	}
	f.learnCursors()
	learnPageSize(f.list, f.lines)
	orders := f.orders()
	f.list.Order = orders[0]
	for round := 0; round < 3 && f.total(f.lines) < explained*len(f.lines); round++ {
		f.fitWindow()
		choose(f, &f.list.Order, f.lines, func() [][]model.SortKey { return orders })
		choose(f, &f.list.Defaults, f.lines, f.defaults)
		choose(f, &f.list.Collation, f.lines, func() []model.SortKey {
			return []model.SortKey{{Cased: true}, {NullsLow: true}, {Cased: true, NullsLow: true}}
		})
		for _, name := range names.Choices {
			lines := pick.Filter(f.lines, func(ln *facts.ListCall) bool { return ln.Has(name) })
			f.fitParam(name, lines)
		}
		if round > 0 {
			f.fitCases()
		}
	}
	f.dropIdleRules(names.Choices)
	f.assumeDefault(names.Choices)
	f.countUnseen()
	f.borrow()
	f.grade(names.Choices)
}

// fitParam looks for a better meaning. A name keeps its usual one unless another explains more lines in full.
func (f *listFit) fitParam(name string, lines []*facts.ListCall) {
	p := f.list.Params[name]
	usual, before := *p, f.whole(lines)
	if before == len(lines) {
		return
	}
	choose(f, p, lines, func() []model.Param { return f.meanings(name, lines) })
	if usual.Role != model.InertRole && p.Role != usual.Role && f.whole(lines) <= before {
		*p = usual
	}
}

func (f *listFit) fitWindow() {
	sizes := func(more ...int) func() []int {
		return func() []int {
			for _, ln := range f.lines {
				more = pick.AppendNew(more, len(ln.Rows))
			}
			return more
		}
	}
	choose(f, &f.list.FirstPage, f.lines, func() []int { return []int{0} })
	choose(f, &f.list.Limit, f.lines, sizes())
	choose(f, &f.list.PagedLimit, f.lines, sizes())
	choose(f, &f.list.MaxLimit, f.lines, sizes())
}

// dropIdleRules forgets what came nearer to some lines, but is not needed to explain any in full.
func (f *listFit) dropIdleRules(names []string) {
	for _, name := range pick.Filter(names, func(name string) bool { return f.list.Params[name].Role != model.CursorRole }) {
		if f.whole(pick.Filter(f.lines, func(ln *facts.ListCall) bool { return ln.Has(name) })) == 0 {
			f.list.Params[name] = f.conventional(name)
		}
	}
	if kept := f.list.Defaults; kept != nil && !words.States.Inside(kept[0].Paths[0].String()) {
		before := f.whole(f.lines)
		if f.list.Defaults = nil; f.whole(f.lines) < before {
			f.list.Defaults = kept
		}
	}
	for _, size := range []*int{&f.list.MaxLimit, &f.list.PagedLimit, &f.list.Limit} {
		if kept := *size; kept > 0 {
			before := f.whole(f.lines)
			if *size = 0; f.whole(f.lines) < before {
				*size = kept
			}
		}
	}
	learnPageSize(f.list, f.lines)
}

// whole counts the lines that the rules explain in full.
func (f *listFit) whole(lines []*facts.ListCall) int {
	return len(pick.Filter(lines, func(ln *facts.ListCall) bool { return scoreOf(ln, f.list) == explained }))
}

// grade weighs each rule by the lines that are explained only with it, and pins those that none explains.
func (f *listFit) grade(names []string) {
	good := pick.Filter(f.lines, func(ln *facts.ListCall) bool { return scoreOf(ln, f.list) == explained })
	needed := func(lines []*facts.ListCall, drop func()) (support []*facts.Call) {
		kept := *f.list
		f.list.Params = maps.Clone(kept.Params)
		drop()
		for _, ln := range pick.Sample(lines, 6) {
			if len(support) < 3 && scoreOf(ln, f.list) < explained {
				support = append(support, ln.Call)
			}
		}
		*f.list = kept
		return support
	}
	subject := decide.Route(f.route)
	for _, name := range names {
		p, lines := f.list.Params[name], pick.Filter(good, func(ln *facts.ListCall) bool { return ln.Has(name) })
		support := needed(lines, func() { delete(f.list.Params, name) })
		for _, ln := range pick.Filter(lines, func(*facts.ListCall) bool { return p.Role == model.InertRole || p.Role >= model.KeepRole }) {
			support = append(support, ln.Call)
		}
		if !decide.Accept(f.App, decide.Decision{About: subject, Hypothesis: "query", Text: name + " " + p.String(), Support: support, Settle: "list with another " + name + " that leaves out or reorders rows"}) {
			delete(f.list.Params, name)
		}
	}
	if drop := func() { f.list.Defaults = nil }; f.list.Defaults != nil && !decide.Accept(f.App, decide.Decision{About: subject, Hypothesis: "default", Text: "lists only rows where " + f.list.Defaults[0].String(), Support: needed(good, drop), Settle: "list again after changing that field"}) {
		drop()
	}
	if drop := func() { f.list.Order = nil }; f.list.Order != nil && (f.list.Order[0].Descending || !slices.Equal(f.list.Order[0].Path, model.Path{f.table.Key})) {
		if !decide.Accept(f.App, decide.Decision{About: subject, Hypothesis: "default", Text: "lists by " + f.list.Order[0].String(), Support: needed(good, drop), Settle: "create a row that would not come last, then list"}) {
			drop()
		}
	}
	for _, ln := range f.lines {
		if !slices.Contains(good, ln) && ln.Capture == 0 {
			var keys []string
			for _, row := range ln.Rows {
				keys = append(keys, row.Key)
			}
			f.route.Handler.Pin(ln.Recording, keys)
		}
	}
}

// learnPageSize takes a default page size from an envelope that states it.
func learnPageSize(list *model.List, lines []*facts.ListCall) {
	for _, ln := range lines {
		if list.Limit > 0 || pick.Some(ln.Pairs, func(pair evidence.QueryPair) bool {
			return list.Params[pair.Name] != nil && list.Params[pair.Name].Role == model.LimitRole
		}) {
			continue
		}
		layout.Leaves(ln.Response.JSON, nil, 3, false, func(at model.Path, v jsonview.Value) {
			if n, ok := v.Int(); ok && n > int64(len(ln.Rows)) && words.Of("limit perpage pagesize itemsperpage maxresults").Has(at[len(at)-1]) {
				list.Limit = int(n)
			}
		})
	}
}
