package infer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var roleWords = []struct {
	role  model.Role
	names wordList
}{
	{model.LimitRole, words("limit perpage pagesize size count take top itemsperpage maxsize max maxresults first pagelimit paginationlimit paginationpagesize hitsperpage n rows")},
	{model.OffsetRole, words("offset start skip startat startindex pageoffset paginationstart from")},
	{model.EndRole, words("end")},
	{model.PageRole, words("page pagenumber pagenum paginationpage pageno")},
	{model.SortRole, words("sort sortby sortkey orderby ordering sortfield sortcolumn")},
	{model.DirectionRole, words("order dir direction sortdir sortorder sortdirection orderdirection")},
	{model.ReverseRole, words("descending desc reverse sortreverse sortdesc")},
	{model.SearchRole, words("q query search searchterm term keyword keywords s text")},
	{model.WhereRole, words("filter filters where selector")},
	{model.KeepRole, words("fields select columns attributes")},
	{model.ExpandRole, words("expand embed include populate with")},
	{model.CursorRole, words("cursor pagetoken token nexttoken continuation continue marker bookmark")},
	{model.AfterRole, words("after startingafter afterid")},
}

// roleOf returns what a query name usually means.
func roleOf(name string) model.Role {
	name = model.Fold(name)
	for _, entry := range roleWords {
		if slices.Contains(entry.names, name) {
			return entry.role
		}
	}
	return model.InertRole
}

func (f *listFit) valuesOf(name string) (values []string) {
	for _, c := range sample(f.route.ok, 512) {
		for _, pair := range f.list.Pairs(c.Sent) {
			if pair.Name == name && len(values) < 32 {
				values = appendNew(values, pair.Value)
			}
		}
	}
	return values
}

// conventional returns the meaning that a name and its values suggest.
func (f *listFit) conventional(name string) *model.Param {
	t, values := f.table, f.valuesOf(name)
	p := &model.Param{Role: roleOf(name)}
	numeric := every(values, func(v string) bool { return strings.Trim(v, "-0123456789") == "" || v == "all" })
	switch {
	case p.Role == model.DirectionRole && !every(values, func(v string) bool { return words("asc desc ascending descending 1").has(v) }):
		p.Role = model.SortRole
	case p.Role == model.SortRole && every(values, func(v string) bool { return words("asc desc").has(v) }):
		p.Role = model.DirectionRole
	case p.Role == model.SearchRole:
		p.Term = model.Term{Op: model.Contains, Paths: t.textPaths()}
	case p.Role == model.ExpandRole && numeric:
		p.Role, p.Term = model.FilterRole, model.Equals(path{t.Key})
	case p.Role == model.ExpandRole && t.shows(name):
		p.Into = name
	case p.Role == model.KeepRole:
		p.Extra = f.route.alwaysKept(name)
	case p.Role == model.InertRole || p.Role >= model.LimitRole && p.Role <= model.PageRole && !numeric:
		if *p = (model.Param{}); t.parseFilter(name, p) == nil {
			return p
		}
		if some(values, func(v string) bool { return operandPattern.MatchString(v) }) && p.Term.Op == model.Eq {
			p.Role = model.OperandRole
		}
	}
	for _, v := range values {
		if (v == "*" || allWords.has(v)) && p.Role < model.FixedRole && p.Role != model.SearchRole {
			p.Cases = map[string]*model.Param{v: {Role: model.FixedRole}}
		}
	}
	return p
}

var operandPattern = regexp.MustCompile(`^([<>!~]|(eq|neq|ne|gt|gte|lt|lte|in|is|not|like|ilike|cs)[.:])`)

// alwaysKept returns the members that a cut answer had without being asked for them.
func (r *route) alwaysKept(name string) (extra []string) {
	for _, c := range filter(r.ok, func(c *call) bool { return r.isCut(c) && c.payload.First().Exists() }) {
		asked := first((&model.List{InBody: true}).Pairs(c.Sent), func(pair evidence.QueryPair) bool { return pair.Name == name }).Value
		for kept := range objectsIn(c.payload)[0].Members() {
			if asked != "" && !strings.Contains(asked, kept) && !strings.Contains(asked, "*") {
				extra = appendNew(extra, kept)
			}
		}
	}
	return extra
}

// textPaths returns the paths that hold free text.
func (t *table) textPaths() []path {
	return filter(t.paths, func(at path) bool {
		var texts []string
		for _, v := range t.sampled {
			texts = append(texts, v.row.Texts(at)...)
		}
		return t.Column(at[0]).Embeds == nil && t.Fields[model.Fold(at.String())].Kind >= jsonview.String && !linkWords.inside(at.String()) && !typeWords.has(at[0]) &&
			some(texts, func(text string) bool { return text != "" }) &&
			!some(texts, func(text string) bool {
				return strings.HasPrefix(text, "http") || looksRandom(text) && len(text) > 11 || isClock(model.Str(text))
			})
	})
}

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
		for _, narrower := range [][]path{filter(texts, func(at path) bool { return len(at) == 1 }), filter(texts, func(at path) bool { return textWords.inside(at[0]) }), nil} {
			add(model.Param{Role: model.SearchRole, Term: model.Term{Op: model.Contains, Paths: narrower}})
		}
	}
	ops := []model.Op{model.Eq, model.Contains, model.Ge, model.Le, model.Gt, model.Lt, model.StartsWith}
	if words("end max until before").inside(name) || name == "to" {
		ops = []model.Op{model.Le, model.Lt}
	} else if words("start since after").inside(name) || name == "from" || strings.HasPrefix(name, "min") {
		ops = []model.Op{model.Ge, model.Gt}
	}
	for _, op := range ops {
		for _, at := range paths {
			kind := f.table.Fields[model.Fold(at.String())].Kind
			if term := (model.Term{Op: op, Paths: []path{at}}); admits(term) && (op != model.Contains || kind != jsonview.Number) && len(all) < 48 {
				add(model.Param{Role: model.FilterRole, Term: term, Kind: kind})
			}
		}
	}
	add(model.Param{Role: model.PickRole, Term: model.Equals(path{f.table.Key})})
	for _, role := range []model.Role{model.LimitRole, model.OffsetRole, model.PageRole, model.AfterRole, model.SortRole, model.ReverseRole, model.WhereRole} {
		add(model.Param{Role: role})
	}
	return append(all, f.holdersMeaning(name)...)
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

// learnCursors finds the values that an earlier page's answer gave, and the offsets that they stand for.
func (f *listFit) learnCursors() {
	offsets := map[*call]int{}
	for i, c := range f.route.ok[:min(len(f.route.ok), 4096)] {
		for _, pair := range f.list.Pairs(c.Sent) {
			p := f.list.Params[pair.Name]
			if p == nil || p.Role != model.CursorRole && p.Role != model.AfterRole && (p.Role != model.InertRole || !looksRandom(pair.Value)) || len(f.table.having(f.table.Key, pair.Value)) > 0 {
				continue
			}
			for _, before := range slices.Backward(f.route.ok[max(i-8, 0):i]) {
				gave := before.Response.Text + fmt.Sprint(before.Headers)
				if _, raw, _ := strings.Cut(pair.Raw, "="); pair.Value != "" && (strings.Contains(gave, pair.Value) || raw != "" && strings.Contains(gave, raw)) && !strings.Contains(before.Request.Query, pair.Value) {
					if f.list.Cursors == nil {
						f.list.Cursors, f.list.Tokens = map[string]int{}, map[int]string{}
					}
					offsets[c] = offsets[before] + len(before.shown)
					p.Role, f.list.TokenLike, f.list.Cursors[pair.Value], f.list.Tokens[offsets[c]] = model.CursorRole, pair.Value, offsets[c], pair.Value
					break
				}
			}
		}
	}
}
