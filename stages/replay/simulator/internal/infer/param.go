package infer

import (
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
	{model.LimitRole, words("limit perpage pagesize size count take top itemsperpage maxsize max maxresults first pagelimit paginationlimit paginationpagesize hitsperpage n rows maxcount perpagecount")},
	{model.OffsetRole, words("offset start skip startat startindex pageoffset paginationstart from")},
	{model.EndRole, words("end")},
	{model.PageRole, words("page pagenumber pagenum paginationpage pageno")},
	{model.SortRole, words("sort sortby sortkey orderby ordering sortfield sortcolumn")},
	{model.DirectionRole, words("order dir direction sortdir sortorder sortdirection orderdirection")},
	{model.ReverseRole, words("descending desc reverse sortreverse sortdesc")},
	{model.SearchRole, words("q query search searchterm term keyword keywords s text searchtext searchquery searchstring fulltext")},
	{model.WhereRole, words("filter filters where selector or")},
	{model.KeepRole, words("fields select columns attributes attributestoretrieve")},
	{model.ExpandRole, words("expand embed include populate with")},
	{model.CursorRole, words("cursor pagecursor startcursor nextcursor nextpagetoken continuationtoken pagetoken token nexttoken continuation continue marker bookmark")},
	{model.AfterRole, words("after startingafter afterid")},
}

// roleOf returns what a query name usually means.
func roleOf(name string) model.Role {
	if open := strings.LastIndexByte(name, '['); open > 0 && strings.Trim(name[open:], "[]0123456789") == "" {
		name = name[:open]
	}
	name = model.Fold(name)
	for _, entry := range roleWords {
		if slices.Contains(entry.names, name) {
			return entry.role
		}
	}
	return model.InertRole
}

func (f *listFit) valuesOf(name string) (values []string) {
	for _, c := range f.calls() {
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
	case p.Role == model.LimitRole && model.Fold(name) == "first" && some(f.route.tool.Query, func(other string) bool { return other != name && roleOf(other) == model.LimitRole }):
		p.Role = model.OffsetRole
	case p.Role == model.DirectionRole && !every(values, func(v string) bool { return words("asc desc ascending descending 1").has(v) }):
		p.Role = model.SortRole
	case p.Role == model.SortRole && every(values, func(v string) bool { return words("asc desc").has(v) }):
		p.Role = model.DirectionRole
	case p.Role == model.SearchRole:
		p.Term = model.Term{Op: model.Contains, Paths: t.searchPaths()}
	case p.Role == model.ExpandRole && numeric:
		p.Role, p.Term = model.FilterRole, model.Equals(path{t.Key})
	case p.Role >= model.KeepRole:
		p = f.route.shaper(name)
	case p.Role == model.InertRole || p.Role >= model.LimitRole && p.Role <= model.PageRole && !numeric:
		if *p = (model.Param{}); t.parseFilter(name, p) == nil {
			if head, _, nested := strings.Cut(name, "["); nested && roleOf(head) == model.WhereRole {
				p.Role, p.Nested = model.WhereRole, true
			}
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

// searchPaths returns the text that a search most likely covers: not the states, the references or what all rows share.
func (t *table) searchPaths() []path {
	all := t.textPaths()
	free := filter(all, func(at path) bool {
		values := t.values(at)
		return !stateWords.inside(at[0]) && t.Reference(at[0]) == nil && (len(values) < 3 || some(values, func(v value) bool { return v.Raw() != values[0].Raw() }))
	})
	if len(free) == 0 {
		return all
	}
	return free
}
