package lists

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A dialect is the query names and the spellings of filters that an application's lists understood.
type dialect struct {
	names     []string
	params    map[string]*model.Param
	spellings []spelling
}

func dialectOf(app *facts.App, lists []*facts.Route) *dialect {
	d := &dialect{params: map[string]*model.Param{}}
	for _, r := range pick.Filter(lists, func(r *facts.Route) bool { return !r.Handler.List.InBody }) {
		for _, name := range slices.Sorted(maps.Keys(r.Handler.List.Params)) {
			if p := r.Handler.List.Params[name]; !d.addSpelling(r.Table, name, p) && travels(p) {
				d.add(name, p)
			}
		}
	}
	for _, r := range pick.Filter(app.Routes, func(r *facts.Route) bool { return r.Intent == protocol.Read && r.Table != nil && !r.Lists }) {
		for _, name := range pick.Filter(r.Tool.Query, func(name string) bool { return words.RoleOf(name) >= model.KeepRole }) {
			d.add(name, r.Shaper(name))
		}
	}
	// Where a name may end in an operator, it may also have none.
	if pick.Some(d.spellings, func(s spelling) bool { return s.before == "" && s.operator != "" }) {
		d.spellings = pick.AppendNew(d.spellings, spelling{role: model.FilterRole})
	}
	d.spellings = pick.Preferring(d.spellings, func(s spelling) bool { return s.role == model.OperandRole || s.loose })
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
func (d *dialect) addSpelling(t *facts.Table, name string, p *model.Param) bool {
	var parsed model.Param
	s := parseFilter(t, name, &parsed)
	if s == nil || p.Role != model.FilterRole && p.Role != model.OperandRole {
		return false
	}
	s.role, s.loose = p.Role, s.operator == "" && (p.Term.Op == model.Contains || p.Term.Op == model.Like)
	if p.Term.Op != parsed.Term.Op && !s.loose {
		return false
	}
	if len(d.spellings) < 8 {
		d.spellings = pick.AppendNew(d.spellings, *s)
	}
	return true
}

// shareDialect offers every list the names and spellings that some list of the application understood.
func shareDialect(app *facts.App, lists []*facts.Route) {
	d := dialectOf(app, lists)
	text := "a query name that one list understands works on every list, and for every field"
	if len(d.names)+len(d.spellings) == 0 && !pick.Some(lists, func(r *facts.Route) bool { return r.Handler.List.InBody || len(pagingNames(r)) > 0 }) || !decide.Accept(app, decide.Decision{About: decide.Every("list"), Hypothesis: "query", Text: text, Support: nil, Settle: "use each parameter on each list"}) {
		return
	}
	for _, r := range lists {
		offerOwn(r)
	}
	sharePageSize(lists)
	for _, r := range app.Routes {
		if r.Handler.List == nil && r.Intent == protocol.Read && r.Table != nil {
			r.Handler.List = &model.List{Table: r.Table.Table, Params: map[string]*model.Param{}}
		}
		if r.Handler.List == nil {
			continue
		}
		for _, name := range d.names {
			if p, ok := moved(app, *d.params[name], name, r.Table); ok && (r.Lists || p.Role >= model.KeepRole) {
				offer(r, name, p)
			}
		}
		if r.Lists {
			offerFilters(app, r, d.spellings)
			offerPaging(r)
		}
	}
}

// moved returns what a parameter of another list would mean for a table.
func moved(app *facts.App, p model.Param, name string, t *facts.Table) (model.Param, bool) {
	switch p.Cases = nil; p.Role {
	case model.SearchRole:
		if p.Term.Paths != nil {
			p.Term.Paths = searchPaths(t)
		}
	case model.PickRole:
		p.Term.Paths = []model.Path{{t.Key}}
	case model.ListedByRole:
		p.Holder = pick.First(t.Children, func(r *model.Relation) bool { return app.GoesBy(app.TableOf[r.Child], name) })
		return p, p.Holder != nil
	case model.FilterRole:
		field, ok := t.Attribute(p.Term.Paths[0].String())
		p.Term.Paths = []model.Path{field.Path}
		return p, ok && p.Holder == nil
	}
	return p, true
}

// offerOwn offers a list the parameters of its table's first list, and the other end of each range.
func offerOwn(r *facts.Route) {
	own := r.Handler.List
	for _, list := range []*model.List{own, r.Table.List} {
		if list == nil || list.InBody != own.InBody {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(list.Params)) {
			p := *list.Params[name]
			if p.Role != model.CursorRole {
				offer(r, name, p)
			}
			if other, ok := opposite(name); ok && p.Role == model.FilterRole && p.Term.Op >= model.Gt && p.Term.Op <= model.Le {
				p.Cases, p.Term.Op = nil, map[model.Op]model.Op{model.Gt: model.Lt, model.Ge: model.Le, model.Lt: model.Gt, model.Le: model.Ge}[p.Term.Op]
				offer(r, other, p)
			}
		}
	}
}

func offer(r *facts.Route, name string, p model.Param) {
	const mostNames = 256
	if list := r.Handler.List; list.Params[name] == nil && len(list.Params) < mostNames {
		if list.Params[name] = &p; !list.InBody {
			r.Tool.Query = append(r.Tool.Query, name)
		}
	}
}
