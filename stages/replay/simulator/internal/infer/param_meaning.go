package infer

import (
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// meanings returns what else a name might mean, given the rows that its lines listed.
func (f *listFit) meanings(name string, lines []*line) []model.Param {
	current := *f.list.Params[name]
	var all []model.Param
	add := func(p model.Param) { p.Cases = current.Cases; all = append(all, p) }
	admits := func(term model.Term) bool {
		return some(lines, func(ln *line) bool { return len(ln.rows) > 0 }) && every(lines, func(ln *line) bool {
			text := first(ln.pairs, func(pair evidence.QueryPair) bool { return pair.Name == name }).Value
			term.Values = append(strings.Split(text, ","), strings.Trim(text, `"`))
			return current.Cases[text] != nil || ln.meets(term)
		})
	}
	add(model.Param{})
	if turned := current; current.Role == model.SortRole || current.Role == model.FilterRole {
		turned.Descending, turned.Every = true, true
		add(turned)
	}
	paths := preferring(f.table.paths, func(at path) bool {
		return slices.Equal(at, first(current.Term.Paths, func(path) bool { return true }))
	})
	if len(f.list.Order) > 0 && f.list.Order[0].Path != nil {
		paths = preferring(paths, func(at path) bool { return slices.Equal(at, f.list.Order[0].Path) })
	}
	if current.Role == model.SearchRole {
		texts := f.table.textPaths()
		for _, narrower := range [][]path{texts, filter(texts, func(at path) bool { return len(at) == 1 }), filter(texts, func(at path) bool { return textWords.inside(at[0]) }), nil} {
			add(model.Param{Role: model.SearchRole, Term: model.Term{Op: model.Contains, Paths: narrower}})
		}
	}
	for _, term := range f.tests(name, paths) {
		if len(all) < 48 && admits(term) {
			add(model.Param{Role: model.FilterRole, Term: term, Kind: f.table.Fields[model.Fold(term.Paths[0].String())].Kind})
		}
	}
	add(model.Param{Role: model.PickRole, Term: model.Equals(path{f.table.Key})})
	for _, role := range []model.Role{model.LimitRole, model.OffsetRole, model.PageRole, model.AfterRole, model.SortRole, model.ReverseRole, model.WhereRole} {
		add(model.Param{Role: role})
	}
	return append(all, f.holdersMeaning(name)...)
}

// tests returns the comparisons that a name may stand for, the likeliest first.
func (f *listFit) tests(name string, paths []path) (terms []model.Term) {
	t := f.table
	ops := []model.Op{model.Eq, model.Contains, model.Like, model.Ge, model.Le, model.Gt, model.Lt, model.StartsWith}
	if words("end max until before").inside(name) || name == "to" || strings.HasSuffix(name, "date_to") {
		ops = []model.Op{model.Le, model.Lt}
	} else if words("start since after from").inside(name) || strings.HasPrefix(name, "min") {
		ops = []model.Op{model.Ge, model.Gt}
	}
	values := f.valuesOf(name)
	numeric := every(values, func(v string) bool {
		return strings.Trim(v, `-.,"0123456789`) == "" && strings.LastIndexByte(v, '-') < 1
	})
	dated := some(values, func(v string) bool { return isClock(model.Str(v)) })
	named, isField := t.Attribute(name)
	if isField {
		for _, op := range ops[:min(len(ops), 3)] {
			terms = append(terms, model.Term{Op: op, Paths: []path{named.Path}})
		}
	}
	for _, op := range ops {
		if texts := t.searchPaths(); op == model.Contains && len(texts) > 0 && !numeric && !dated && (isField || textWords.has(name)) {
			terms = append(terms, model.Term{Op: op, Paths: texts})
		}
		for _, at := range paths {
			kind := t.Fields[model.Fold(at.String())].Kind
			if number := kind == jsonview.Number; (kind != jsonview.Bool || op == model.Eq) && (!number || numeric && op <= model.Le) && (!dated || some(t.values(at), isClock)) {
				terms = append(terms, model.Term{Op: op, Paths: []path{at}})
			}
		}
	}
	return terms
}

// holdersMeaning suggests that a name picks the rows which another table's row lists, as in /tags?post=7.
func (f *listFit) holdersMeaning(name string) (all []model.Param) {
	for _, r := range f.table.Children {
		if f.goesBy(f.of[r.Child], name) {
			all = append(all, model.Param{Role: model.ListedByRole, Holder: r})
		}
	}
	return all
}

// fitCases gives a meaning of its own to a value whose lines are still not explained, as in sort=newest.
func (f *listFit) fitCases() {
	for _, ln := range filter(f.lines, func(ln *line) bool { return ln.score(f.list) < explained }) {
		for _, pair := range ln.pairs {
			p := f.list.Params[pair.Name]
			if p.Role > model.ReverseRole || p.Role == model.SearchRole || len(pair.Value) > 24 || strings.Trim(pair.Value, "0123456789") == "" && len(pair.Value) > 1 || ln.score(f.list) == explained {
				continue
			}
			lines := filter(f.lines, func(other *line) bool {
				return some(other.pairs, func(q evidence.QueryPair) bool { return q.Name == pair.Name && q.Value == pair.Value })
			})
			special, kept := *p, p.Cases
			special.Cases, p.Cases = nil, maps.Clone(kept)
			if p.Cases == nil {
				p.Cases = map[string]*model.Param{}
			}
			p.Cases[pair.Value] = &special
			if choose(f, &special, lines, func() []model.Param { return f.fixedMeanings(ln, p) }); f.total(lines) < explained*len(lines) {
				p.Cases = kept
			}
		}
	}
}

func (f *listFit) fixedMeanings(ln *line, p *model.Param) []model.Param {
	all := []model.Param{{Role: model.FixedRole}}
	terms := slices.Clone(f.table.categories)
	for _, at := range preferring(f.table.paths, func(at path) bool { return textWords.has(at[0]) }) {
		terms = append(terms, model.Term{Op: model.Filled, Paths: []path{at}}, model.Term{Op: model.Filled, Not: true, Paths: []path{at}})
		for _, descending := range []bool{false, true} {
			if key := []model.SortKey{{Path: at, Descending: descending}}; (p.Role == model.SortRole || p.Role == model.InertRole) && len(ln.rows) > 2 && slices.IsSortedFunc(ln.rows, key[0].Compare) {
				all = append(all, model.Param{Role: model.FixedRole, Order: key})
			}
		}
	}
	for _, term := range filter(terms, func(term model.Term) bool { return p.Role != model.SortRole && len(ln.rows) > 0 && ln.meets(term) }) {
		all = append(all, model.Param{Role: model.FixedRole, Terms: []model.Term{term}})
	}
	return all[:min(len(all), 48)]
}
