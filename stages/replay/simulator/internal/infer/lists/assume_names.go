package lists

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var assumeOneDialect = decide.Rule{
	Name:    "assume-one-dialect",
	Doc:     "all of an application's lists are served by the same code, so each understands what any does",
	Example: `GET /books?limit=2, so GET /users?limit=2`,
}

// A nameAssumption offers a route query names that it was never seen with.
type nameAssumption struct {
	decide.Rule
	offer func(*offers)
}

// The assumptions apply in order, and the first meaning of a name stands. tableAssumptions are for the routes that were
// learned as lists, and dialectAssumptions for every read of a table.
var (
	tableAssumptions   = []nameAssumption{assumeTableNames}
	dialectAssumptions = []nameAssumption{assumeSharedNames, assumeSorts, assumeFilters, assumePaging}
)

// assumeDialect offers every list the names and spellings that some list of the application understood.
func assumeDialect(app *facts.App, lists []*facts.Route) {
	d := dialectOf(app, lists)
	suggestsPaging := func(r *facts.Route) bool { return r.Handler.List.InBody || len(pagingNames(r)) > 0 }
	if len(d.names) == 0 && len(d.spellings) == 0 && !pick.Some(lists, suggestsPaging) {
		return
	}
	accepted := decide.Accept(app, decide.Decision{
		About: decide.Every("list"), Question: "dialect", By: assumeOneDialect, Hypothesis: "query",
		Text:   "a query name that one list understands works on every list, and for every field",
		Settle: "use each parameter on each list",
	})
	if !accepted {
		return
	}
	for _, r := range lists {
		assumeNames(app, d, r, tableAssumptions)
	}
	assumePageSizes(app, lists)
	assumeFirstPages(app, lists)
	for _, r := range app.Routes {
		if r.Handler.List == nil && readsTable(r) {
			// A read of one row can be cut or expanded too.
			r.Handler.List = &model.List{Table: r.Table.Table, Params: map[string]*model.Param{}}
		}
		if r.Handler.List != nil {
			assumeNames(app, d, r, dialectAssumptions)
		}
	}
}

// offers gathers the names that one assumption adds to one route's list.
type offers struct {
	app     *facts.App
	dialect *dialect
	route   *facts.Route
	list    *model.List
	added   []string
}

// add gives a name a meaning, unless it has one.
func (o *offers) add(name string, p model.Param) {
	const maxNames = 256 // A cap on work, and on the size of a tool's description.
	if o.list.Params[name] != nil || len(o.list.Params) >= maxNames {
		return
	}
	meaning := p // Only the names that are added are worth a copy on the heap.
	o.list.Params[name] = &meaning
	o.added = append(o.added, name)
}

// assumeNames applies some assumptions to a route, each as one decision.
func assumeNames(app *facts.App, d *dialect, r *facts.Route, assumptions []nameAssumption) {
	for _, assumption := range assumptions {
		o := &offers{app: app, dialect: d, route: r, list: r.Handler.List}
		assumption.offer(o)
		if len(o.added) == 0 {
			continue
		}
		stands := decide.Structure(app, decide.Decision{
			About: decide.Route(r), Question: "unrecorded names/" + assumption.Name, By: assumption.Rule,
			Text: "also takes " + someOf(o.added),
		})
		for _, name := range o.added {
			if !stands {
				delete(o.list.Params, name)
			} else if !o.list.InBody {
				_, inQuery := model.SplitPacked(name)
				r.Tool.Query = append(r.Tool.Query, inQuery)
			}
		}
	}
}

// someOf writes the first few of some names.
func someOf(names []string) string {
	const few = 4
	text := strings.Join(pick.AtMost(names, few), ", ")
	if len(names) > few {
		text += " and " + strconv.Itoa(len(names)-few) + " more"
	}
	return text
}

var assumeTableNames = nameAssumption{
	Rule: decide.Rule{
		Name:    "assume-table-names",
		Doc:     "a list takes the names of its table's most used list, and the other end of each range",
		Example: `GET /books?min_pages=100, so GET /books?max_pages=100`,
	},
	offer: func(o *offers) {
		o.addNamesOf(o.list)
		if first := o.route.Table.List; first != nil && first.InBody == o.list.InBody {
			o.addNamesOf(first)
		}
	},
}

var oppositeOps = map[model.Op]model.Op{model.Gt: model.Lt, model.Ge: model.Le, model.Lt: model.Gt, model.Le: model.Ge}

func (o *offers) addNamesOf(list *model.List) {
	for _, name := range slices.Sorted(maps.Keys(list.Params)) {
		p := *list.Params[name]
		if p.Role != model.CursorRole { // Tokens belong to the list that gave them.
			o.add(name, p)
		}
		if other, ok := opposite(name); ok && p.Role == model.FilterRole && p.Term.Op.IsRange() {
			p.Cases = nil
			p.Term.Op = oppositeOps[p.Term.Op]
			o.add(other, p)
		}
	}
}

var assumeSharedNames = nameAssumption{
	Rule: decide.Rule{
		Name:    "assume-shared-names",
		Doc:     "a list takes the names that other tables' lists do, and a read of one row those that cut or expand",
		Example: `GET /books?q=emma, so GET /users?q=ann`,
	},
	offer: func(o *offers) {
		for _, name := range o.dialect.names {
			p, ok := meaningFor(o.app, o.route.Table, name, *o.dialect.params[name])
			if ok && (o.route.Lists || p.Role.IsProjection()) {
				o.add(name, p)
			}
		}
	},
}

// meaningFor returns what a parameter of another list would mean for a table, and whether it would mean anything.
func meaningFor(app *facts.App, t *facts.Table, name string, p model.Param) (model.Param, bool) {
	p.Cases = nil
	switch p.Role {
	case model.SearchRole:
		if p.Term.Paths != nil { // With none it searches every field, in any table.
			p.Term.Paths = searchPaths(t)
		}
	case model.PickRole:
		p.Term.Paths = []model.Path{{t.Key}}
	case model.ListedByRole:
		holders := childrenNamed(app, t, name)
		if len(holders) == 0 {
			return p, false
		}
		p.Via = holders[0]
	case model.FilterRole:
		field, ok := t.Attribute(p.Term.Paths[0].String())
		p.Term.Paths = []model.Path{field.Path}
		return p, ok && p.Via == nil
	}
	return p, true
}
