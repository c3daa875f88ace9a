package infer

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A dialect is the query names and the spellings of filters that an application's lists understood.
type dialect struct {
	names     []string
	params    map[string]*model.Param
	spellings []spelling
}

func (l *learner) dialectOf(lists []*route) *dialect {
	d := &dialect{params: map[string]*model.Param{}}
	for _, r := range filter(lists, func(r *route) bool { return !r.handler.List.InBody }) {
		for _, name := range slices.Sorted(maps.Keys(r.handler.List.Params)) {
			if p := r.handler.List.Params[name]; !d.addSpelling(r.table, name, p) && travels(p) {
				d.add(name, p)
			}
		}
	}
	for _, r := range filter(l.routes, func(r *route) bool { return r.tool.Method == "GET" && r.table != nil && !r.lists }) {
		for _, name := range filter(r.tool.Query, func(name string) bool { return roleOf(name) >= model.KeepRole }) {
			d.add(name, r.shaper(name))
		}
	}
	// Where a name may end in an operator, it may also have none.
	if some(d.spellings, func(s spelling) bool { return s.before == "" && s.operator != "" }) {
		d.spellings = appendNew(d.spellings, spelling{role: model.FilterRole})
	}
	d.spellings = preferring(d.spellings, func(s spelling) bool { return s.role == model.OperandRole || s.loose })
	return d
}

// travels reports whether a parameter may mean the same on another list.
func travels(p *model.Param) bool {
	return p.Role != model.InertRole && p.Role != model.OperandRole && p.Role != model.FixedRole && p.Role != model.CursorRole && !p.Nested
}

func (d *dialect) add(name string, p *model.Param) {
	if d.params[name] == nil && len(d.names) < 48 {
		d.params[name], d.names = p, append(d.names, name)
	}
}

// addSpelling reports whether a parameter is the filter that its name spells, and notes how it does that.
func (d *dialect) addSpelling(t *table, name string, p *model.Param) bool {
	var parsed model.Param
	s := t.parseFilter(name, &parsed)
	if s == nil || p.Role != model.FilterRole && p.Role != model.OperandRole {
		return false
	}
	s.role, s.loose = p.Role, s.operator == "" && (p.Term.Op == model.Contains || p.Term.Op == model.Like)
	if p.Term.Op != parsed.Term.Op && !s.loose {
		return false
	}
	if len(d.spellings) < 8 {
		d.spellings = appendNew(d.spellings, *s)
	}
	return true
}

// shareDialect offers every list the names and spellings that some list of the application understood.
func (l *learner) shareDialect(lists []*route) {
	d := l.dialectOf(lists)
	text := "a query name that one list understands works on every list, and for every field"
	if len(d.names)+len(d.spellings) == 0 && !some(lists, func(r *route) bool { return r.handler.List.InBody || len(r.pagingNames()) > 0 }) || !l.admit(claim{"every list", "query", text, nil, "use each parameter on each list"}) {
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

func (r *route) offer(name string, p model.Param) {
	const mostNames = 256
	if list := r.handler.List; list.Params[name] == nil && len(list.Params) < mostNames {
		if list.Params[name] = &p; !list.InBody {
			r.tool.Query = append(r.tool.Query, name)
		}
	}
}
