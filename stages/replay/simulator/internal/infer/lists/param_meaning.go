package lists

import (
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// meanings returns what else a name might mean, given the rows that its lines listed.
func (f *listFit) meanings(name string, lines []*facts.ListCall) []model.Param {
	current := *f.list.Params[name]
	var all []model.Param
	add := func(p model.Param) { p.Cases = current.Cases; all = append(all, p) }
	admits := func(term model.Term) bool {
		return pick.Some(lines, func(ln *facts.ListCall) bool { return len(ln.Rows) > 0 }) && pick.Every(lines, func(ln *facts.ListCall) bool {
			text := pick.First(ln.Pairs, func(pair evidence.QueryPair) bool { return pair.Name == name }).Value
			term.Values = append(strings.Split(text, ","), strings.Trim(text, `"`))
			return current.Cases[text] != nil || meets(ln, term)
		})
	}
	add(model.Param{})
	if turned := current; current.Role == model.SortRole || current.Role == model.FilterRole {
		turned.Descending, turned.Every = true, true
		add(turned)
	}
	paths := pick.Preferring(f.table.Paths, func(at model.Path) bool {
		return slices.Equal(at, pick.First(current.Term.Paths, func(model.Path) bool { return true }))
	})
	if len(f.list.Order) > 0 && f.list.Order[0].Path != nil {
		paths = pick.Preferring(paths, func(at model.Path) bool { return slices.Equal(at, f.list.Order[0].Path) })
	}
	if current.Role == model.SearchRole {
		texts := textPaths(f.table)
		for _, narrower := range [][]model.Path{texts, pick.Filter(texts, func(at model.Path) bool { return len(at) == 1 }), pick.Filter(texts, func(at model.Path) bool { return words.Titles.Inside(at[0]) }), nil} {
			add(model.Param{Role: model.SearchRole, Term: model.Term{Op: model.Contains, Paths: narrower}})
		}
	}
	for _, term := range f.tests(name, paths) {
		if len(all) < 48 && admits(term) {
			add(model.Param{Role: model.FilterRole, Term: term, Kind: f.table.Fields[model.Fold(term.Paths[0].String())].Kind})
		}
	}
	add(model.Param{Role: model.PickRole, Term: model.Equals(model.Path{f.table.Key})})
	for _, role := range []model.Role{model.LimitRole, model.OffsetRole, model.PageRole, model.AfterRole, model.SortRole, model.ReverseRole, model.WhereRole} {
		add(model.Param{Role: role})
	}
	return append(all, f.holdersMeaning(name)...)
}

// tests returns the comparisons that a name may stand for, the likeliest first.
func (f *listFit) tests(name string, paths []model.Path) (terms []model.Term) {
	t := f.table
	ops := []model.Op{model.Eq, model.Contains, model.Like, model.Ge, model.Le, model.Gt, model.Lt, model.StartsWith}
	if words.Of("end max until before").Inside(name) || name == "to" || strings.HasSuffix(name, "date_to") {
		ops = []model.Op{model.Le, model.Lt}
	} else if words.Of("start since after from").Inside(name) || strings.HasPrefix(name, "min") {
		ops = []model.Op{model.Ge, model.Gt}
	}
	values := f.valuesOf(name)
	numeric := pick.Every(values, func(v string) bool {
		return strings.Trim(v, `-.,"0123456789`) == "" && strings.LastIndexByte(v, '-') < 1
	})
	dated := pick.Some(values, func(v string) bool { return layout.IsClock(model.Str(v)) })
	named, isField := t.Attribute(name)
	if isField {
		for _, op := range ops[:min(len(ops), 3)] {
			terms = append(terms, model.Term{Op: op, Paths: []model.Path{named.Path}})
		}
	}
	for _, op := range ops {
		if texts := searchPaths(t); op == model.Contains && len(texts) > 0 && !numeric && !dated && (isField || words.Titles.Has(name)) {
			terms = append(terms, model.Term{Op: op, Paths: texts})
		}
		for _, at := range paths {
			kind := t.Fields[model.Fold(at.String())].Kind
			if number := kind == jsonview.Number; (kind != jsonview.Bool || op == model.Eq) && (!number || numeric && op <= model.Le) && (!dated || pick.Some(t.Values(at), layout.IsClock)) {
				terms = append(terms, model.Term{Op: op, Paths: []model.Path{at}})
			}
		}
	}
	return terms
}

// holdersMeaning suggests that a name picks the rows which another table's row lists, as in /tags?post=7.
func (f *listFit) holdersMeaning(name string) (all []model.Param) {
	for _, r := range f.table.Children {
		if f.GoesBy(f.TableOf[r.Child], name) {
			all = append(all, model.Param{Role: model.ListedByRole, Holder: r})
		}
	}
	return all
}

// fitCases gives a meaning of its own to a value whose lines are still not explained, as in sort=newest.
func (f *listFit) fitCases() {
	for _, ln := range pick.Filter(f.lines, func(ln *facts.ListCall) bool { return scoreOf(ln, f.list) < explained }) {
		for _, pair := range ln.Pairs {
			p := f.list.Params[pair.Name]
			if p.Role > model.ReverseRole || p.Role == model.SearchRole || len(pair.Value) > 24 || strings.Trim(pair.Value, "0123456789") == "" && len(pair.Value) > 1 || scoreOf(ln, f.list) == explained {
				continue
			}
			lines := pick.Filter(f.lines, func(other *facts.ListCall) bool {
				return pick.Some(other.Pairs, func(q evidence.QueryPair) bool { return q.Name == pair.Name && q.Value == pair.Value })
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

func (f *listFit) fixedMeanings(ln *facts.ListCall, p *model.Param) []model.Param {
	all := []model.Param{{Role: model.FixedRole}}
	terms := slices.Clone(f.table.Categories)
	for _, at := range pick.Preferring(f.table.Paths, func(at model.Path) bool { return words.Titles.Has(at[0]) }) {
		terms = append(terms, model.Term{Op: model.Filled, Paths: []model.Path{at}}, model.Term{Op: model.Filled, Not: true, Paths: []model.Path{at}})
		for _, descending := range []bool{false, true} {
			if key := []model.SortKey{{Path: at, Descending: descending}}; (p.Role == model.SortRole || p.Role == model.InertRole) && len(ln.Rows) > 2 && slices.IsSortedFunc(ln.Rows, key[0].Compare) {
				all = append(all, model.Param{Role: model.FixedRole, Order: key})
			}
		}
	}
	for _, term := range pick.Filter(terms, func(term model.Term) bool { return p.Role != model.SortRole && len(ln.Rows) > 0 && meets(ln, term) }) {
		all = append(all, model.Param{Role: model.FixedRole, Terms: []model.Term{term}})
	}
	return all[:min(len(all), 48)]
}
