package infer

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A line is one recorded call of a list, with the state that it saw.
type line struct {
	*call
	state *model.State
	found []*model.Row
	pairs []evidence.QueryPair
	// rows holds what was listed.
	rows []*model.Row
}

// explained is the score of a line whose rows are the recorded ones, in the recorded order.
const explained = 1000

// score says how near the list's rules come to a line.
func (ln *line) score(list *model.List) int {
	rows := ln.state.Page(list, ln.Sent, ln.found).Rows
	if slices.Equal(rows, ln.rows) {
		return explained
	}
	if len(rows) > 16*len(ln.rows)+64 {
		return 0
	}
	listed, common := make(map[*model.Row]bool, len(ln.rows)), 0
	for _, row := range ln.rows {
		listed[row] = true
	}
	for _, row := range rows {
		if listed[row] {
			common++
		}
	}
	return explained / 2 * common / (len(rows) + len(ln.rows) - common)
}

func (ln *line) has(name string) bool {
	return some(ln.pairs, func(pair evidence.QueryPair) bool { return pair.Name == name })
}

// A listFit searches for the rules that explain a route's lines, one choice at a time.
type listFit struct {
	*learner
	route *route
	table *table
	list  *model.List
	lines []*line
}

func (l *learner) learnLists() {
	lists := filter(l.routes, func(r *route) bool { return r.handler.List != nil })
	slices.SortStableFunc(lists, func(a, b *route) int { return len(b.ok) - len(a.ok) })
	for _, r := range lists {
		if l.ctx.Err() != nil {
			return
		}
		f := &listFit{l, r, r.table, r.handler.List, l.linesOf(r)}
		r.lines = f.lines
		f.fit()
		if f.table.list == nil {
			f.table.list = f.list
		}
	}
	l.assumeNewestFirst(lists)
	l.shareDialect(lists)
}

// linesOf samples a route's calls so that every combination of names is among them.
func (l *learner) linesOf(r *route) (lines []*line) {
	var kinds ballot[string]
	calls := map[string][]*call{}
	for _, c := range filter(r.ok, func(c *call) bool { return c.payload.Kind() == jsonview.Array && len(c.shown) == c.payload.Len() }) {
		kind := ""
		for _, pair := range r.handler.List.Pairs(c.Sent) {
			if kind += pair.Name + "&"; roleOf(pair.Name) == model.SortRole {
				kind += pair.Value
			}
		}
		kinds.add(kind)
		calls[kind] = append(calls[kind], c)
	}
	perKind := 24
	if len(r.table.entities) > 500 {
		perKind = 4
	}
	for _, kind := range sample(kinds.choices, 64) {
		for _, c := range sample(calls[kind], perKind) {
			ln := &line{call: c, state: l.stateBefore(c), pairs: r.handler.List.Pairs(c.Sent)}
			ln.found, _ = ln.state.Resolve(r.handler, c.Sent)
			for _, seen := range c.shown {
				ln.rows = append(ln.rows, ln.state.Row(r.table.Table, seen.entity.key))
			}
			if !slices.Contains(ln.rows, nil) {
				lines = append(lines, ln)
			}
		}
	}
	slices.SortFunc(lines, func(a, b *line) int { return a.time - b.time })
	return lines
}

// calls returns those of every line, and a sample of the rest.
func (f *listFit) calls() []*call {
	calls := slices.Clone(sample(f.route.ok, 128))
	for _, ln := range f.lines {
		calls = append(calls, ln.call)
	}
	return calls
}

func (f *listFit) total(lines []*line) (score int) {
	for _, ln := range lines {
		score += ln.score(f.list)
	}
	return score
}

// choose leaves a choice at the first candidate that does best on some lines, or as it is if none does better.
func choose[T any](f *listFit, choice *T, lines []*line, candidates func() []T) {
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
	var names ballot[string]
	for _, c := range f.calls() {
		for _, pair := range f.list.Pairs(c.Sent) {
			names.add(pair.Name)
		}
	}
	f.list.FirstPage = 1
	for _, name := range names.choices {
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
		for _, name := range names.choices {
			lines := filter(f.lines, func(ln *line) bool { return ln.has(name) })
			f.fitParam(name, lines)
		}
		if round > 0 {
			f.fitCases()
		}
	}
	f.dropIdleRules(names.choices)
	f.assumeDefault(names.choices)
	f.countUnseen()
	f.borrow()
	f.grade(names.choices)
}

// fitParam looks for a better meaning. A name keeps its usual one unless another explains more lines in full.
func (f *listFit) fitParam(name string, lines []*line) {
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
				more = appendNew(more, len(ln.rows))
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
	for _, name := range filter(names, func(name string) bool { return f.list.Params[name].Role != model.CursorRole }) {
		if f.whole(filter(f.lines, func(ln *line) bool { return ln.has(name) })) == 0 {
			f.list.Params[name] = f.conventional(name)
		}
	}
	if kept := f.list.Defaults; kept != nil && !stateWords.inside(kept[0].Paths[0].String()) {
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
func (f *listFit) whole(lines []*line) int {
	return len(filter(lines, func(ln *line) bool { return ln.score(f.list) == explained }))
}

// grade weighs each rule by the lines that are explained only with it, and pins those that none explains.
func (f *listFit) grade(names []string) {
	good := filter(f.lines, func(ln *line) bool { return ln.score(f.list) == explained })
	needed := func(lines []*line, drop func()) (support []*call) {
		kept := *f.list
		f.list.Params = maps.Clone(kept.Params)
		drop()
		for _, ln := range sample(lines, 6) {
			if len(support) < 3 && ln.score(f.list) < explained {
				support = append(support, ln.call)
			}
		}
		*f.list = kept
		return support
	}
	subject := f.route.String()
	for _, name := range names {
		p, lines := f.list.Params[name], filter(good, func(ln *line) bool { return ln.has(name) })
		support := needed(lines, func() { delete(f.list.Params, name) })
		for _, ln := range filter(lines, func(*line) bool { return p.Role == model.InertRole || p.Role >= model.KeepRole }) {
			support = append(support, ln.call)
		}
		if !f.admit(claim{subject, "query", name + " " + p.String(), support, "list with another " + name + " that leaves out or reorders rows"}) {
			delete(f.list.Params, name)
		}
	}
	if drop := func() { f.list.Defaults = nil }; f.list.Defaults != nil && !f.admit(claim{subject, "default", "lists only rows where " + f.list.Defaults[0].String(), needed(good, drop), "list again after changing that field"}) {
		drop()
	}
	if drop := func() { f.list.Order = nil }; f.list.Order != nil && (f.list.Order[0].Descending || !slices.Equal(f.list.Order[0].Path, path{f.table.Key})) {
		if !f.admit(claim{subject, "default", "lists by " + f.list.Order[0].String(), needed(good, drop), "create a row that would not come last, then list"}) {
			drop()
		}
	}
	for _, ln := range f.lines {
		if !slices.Contains(good, ln) && ln.Capture == 0 {
			var keys []string
			for _, row := range ln.rows {
				keys = append(keys, row.Key)
			}
			f.route.handler.Pin(ln.Recording, keys)
		}
	}
}
