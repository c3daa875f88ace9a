package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A dialect is the query names and the spellings of filters that an application's lists understood.
type dialect struct {
	names     []string
	params    map[string]*model.Param
	spellings []spelling
}

func dialectOf(lists []*route) *dialect {
	d := &dialect{params: map[string]*model.Param{}}
	for _, r := range filter(lists, func(r *route) bool { return !r.handler.List.InBody }) {
		for _, name := range slices.Sorted(maps.Keys(r.handler.List.Params)) {
			p, parsed := r.handler.List.Params[name], model.Param{}
			if s := r.table.parseFilter(name, &parsed); s != nil && (p.Role == model.FilterRole || p.Role == model.OperandRole) && p.Term.Op == parsed.Term.Op {
				if s.role = p.Role; len(d.spellings) < 8 {
					d.spellings = appendNew(d.spellings, *s)
				}
			} else if p.Role > model.FixedRole && p.Role != model.CursorRole || p.Role == model.SearchRole || p.Role == model.WhereRole && !p.Nested || p.Role == model.FilterRole {
				if d.params[name] == nil && len(d.names) < 48 {
					d.params[name], d.names = p, append(d.names, name)
				}
			}
		}
	}
	// A spelling that reads operators in values reads plain values too.
	d.spellings = preferring(d.spellings, func(s spelling) bool { return s.role == model.OperandRole })
	return d
}

// shareDialect offers every list the names and spellings that some list of the application understood.
func (l *learner) shareDialect(lists []*route) {
	d := dialectOf(lists)
	text := "a query name that one list understands works on every list, and for every field"
	if len(d.names)+len(d.spellings) == 0 || !l.admit(claim{"every list", "query", text, nil, "use each parameter on each list"}) {
		return
	}
	for _, r := range lists {
		r.offerOwn()
	}
	sharePageSize(lists)
	for _, r := range l.routes {
		if r.handler.List == nil && r.tool.Method == "GET" && r.table != nil {
			r.handler.List = &model.List{Table: r.table.Table, Params: map[string]*model.Param{}}
		}
		if r.handler.List == nil {
			continue
		}
		for _, name := range d.names {
			if p, ok := l.moved(*d.params[name], name, r.table); ok && (r.lists || p.Role >= model.KeepRole) {
				r.offer(name, p)
			}
		}
		if r.lists {
			l.offerFilters(r, d.spellings)
			r.offerPaging()
		}
	}
}

// moved returns what a parameter of another list would mean for a table.
func (l *learner) moved(p model.Param, name string, t *table) (model.Param, bool) {
	switch p.Cases = nil; p.Role {
	case model.SearchRole:
		if p.Term.Paths != nil {
			p.Term.Paths = t.searchPaths()
		}
	case model.PickRole:
		p.Term.Paths = []path{{t.Key}}
	case model.ListedByRole:
		p.Holder = first(t.Children, func(r *model.Relation) bool { return l.goesBy(l.of[r.Child], name) })
		return p, p.Holder != nil
	case model.FilterRole:
		field, ok := t.Attribute(p.Term.Paths[0].String())
		p.Term.Paths = []path{field.Path}
		return p, ok && p.Holder == nil
	}
	return p, true
}

// offerOwn offers a list the parameters of its table's first list, and the other end of each range.
func (r *route) offerOwn() {
	own := r.handler.List
	for _, list := range []*model.List{own, r.table.list} {
		if list == nil || list.InBody != own.InBody {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(list.Params)) {
			p := *list.Params[name]
			if p.Role != model.CursorRole {
				r.offer(name, p)
			}
			if other, ok := opposite(name); ok && p.Role == model.FilterRole && p.Term.Op >= model.Gt && p.Term.Op <= model.Le {
				p.Cases, p.Term.Op = nil, map[model.Op]model.Op{model.Gt: model.Lt, model.Ge: model.Le, model.Lt: model.Gt, model.Le: model.Ge}[p.Term.Op]
				r.offer(other, p)
			}
		}
	}
}

// offerPaging offers the names that go with those that a list has: an offset and a page beside a limit.
func (r *route) offerPaging() {
	has := func(role model.Role) bool {
		return some(slices.Collect(maps.Values(r.handler.List.Params)), func(p *model.Param) bool { return p.Role == role })
	}
	if limit := r.handler.List.Params["limit"]; limit == nil || limit.Role != model.LimitRole || has(model.CursorRole) || has(model.AfterRole) {
		return
	}
	if !has(model.PageRole) && r.handler.List.Params["offset"] != nil {
		r.offer("page", model.Param{Role: model.PageRole})
	} else if !has(model.PageRole) && !has(model.OffsetRole) {
		r.offer("offset", model.Param{Role: model.OffsetRole})
	}
}

// sharePageSize gives a list the default page size of another that has the same envelope, unless it listed more.
func sharePageSize(lists []*route) {
	sizes := map[string]int{}
	for _, r := range lists {
		sizes[r.envelope()] = cmp.Or(sizes[r.envelope()], r.handler.List.Limit)
	}
	for _, r := range lists {
		list, size := r.handler.List, sizes[r.envelope()]
		if list.Limit == 0 && countWords.inside(r.envelope()) && every(r.lines, func(ln *line) bool { return len(ln.rows) <= size }) {
			list.Limit = size
		}
	}
}

// envelope names the members and the headers that come with a list's rows.
func (r *route) envelope() string {
	if len(r.lines) == 0 {
		return ""
	}
	var names []string
	for name, v := range r.lines[0].Response.JSON.Members() {
		if !v.Same(r.lines[0].payload) {
			names = append(names, name)
		}
	}
	for _, header := range r.lines[0].Headers {
		names = appendNew(names, header.Name)
	}
	return strings.Join(filter(names, func(name string) bool { return name != "Link" }), " ")
}

func (r *route) offer(name string, p model.Param) {
	const mostNames = 256
	if list := r.handler.List; list.Params[name] == nil && len(list.Params) < mostNames {
		if list.Params[name] = &p; !list.InBody {
			r.tool.Query = append(r.tool.Query, name)
		}
	}
}
