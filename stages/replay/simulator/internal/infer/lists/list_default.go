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

// defaults returns the filters that may apply unless a query speaks of their column.
func (f *listFit) defaults() [][]model.Term {
	candidates := [][]model.Term{nil}
	terms := slices.Clone(f.table.Categories)
	for _, term := range f.table.Categories {
		term.Not = true
		terms = append(terms, term)
	}
	for _, at := range pick.Filter(f.table.Paths, func(at model.Path) bool { return len(at) == 1 }) {
		terms = append(terms, model.Term{Op: model.Present, Paths: []model.Path{at}}, model.Term{Op: model.Filled, Not: true, Paths: []model.Path{at}})
	}
	plain := pick.Filter(f.lines, func(ln *facts.ListCall) bool {
		return pick.Every(ln.Pairs, func(pair evidence.QueryPair) bool { return f.list.Params[pair.Name].Role >= model.SortRole })
	})
	for _, term := range terms {
		if pick.Every(plain, func(ln *facts.ListCall) bool { return meets(ln, term) }) {
			candidates = append(candidates, []model.Term{term})
		}
	}
	return candidates
}

func meets(ln *facts.ListCall, term model.Term) bool {
	return pick.Every(ln.Rows, func(row *model.Row) bool { return model.Match(row, []model.Term{term}) })
}

// orders returns the default orders that no line contradicts, the likeliest first.
func (f *listFit) orders() (orders [][]model.SortKey) {
	t := f.table
	plain := pick.Filter(f.lines, func(ln *facts.ListCall) bool {
		return len(ln.Rows) > 1 && !pick.Some(ln.Pairs, func(pair evidence.QueryPair) bool {
			role := f.list.Params[pair.Name].Role
			return role == model.SortRole || role == model.DirectionRole || role == model.ReverseRole || role == model.PickRole
		})
	})
	var early, late [][]model.SortKey
	for _, at := range pick.Preferring(pick.Filter(t.Paths, func(at model.Path) bool { return len(at) < 3 }), func(at model.Path) bool { return words.Titles.Inside(at[0]) }) {
		values := t.Values(at)
		if !pick.Some(values, func(v jsonview.Value) bool { return v.Raw() != values[0].Raw() }) || words.Links.Inside(at[len(at)-1]) {
			continue
		}
		both := [][]model.SortKey{{{Path: at}}, {{Path: at, Descending: true}, {Descending: true}}, {{Path: at, Descending: true}}, {{Path: at, Cased: true}}}
		if pick.Some(values, func(v jsonview.Value) bool { return v.Kind() == jsonview.Null }) {
			both = append(both, []model.SortKey{{Path: at, NullsLow: true}}, []model.SortKey{{Path: at, Descending: true, NullsLow: true}})
		}
		if len(at) == 1 && (at[0] == t.Key && values[0].Kind() == jsonview.Number || layout.IsClock(values[0]) && !words.Update.Inside(at[0]) && (words.Creation.Inside(at[0]) || at[0] == "date")) {
			early = append(early, both...)
		} else {
			late = append(late, both...)
		}
	}
	// A flag or a nested value is in order by chance more often than a name is.
	telling := func(o []model.SortKey) bool { return len(o[0].Path) == 1 && t.KindOf(o[0].Path[0]) != jsonview.Bool }
	late = slices.Concat(pick.Filter(late, telling), pairedOrders(t), pick.Filter(late, func(o []model.SortKey) bool { return !telling(o) }))
	if t.Key == model.HiddenKey {
		late = pick.Preferring(late, func(o []model.SortKey) bool { return len(o) == 2 && goesByName(o) })
	}
	inserted, newestFirst := [][]model.SortKey{nil}, [][]model.SortKey{{{Descending: true}}, {{Descending: true, Added: true}}}
	grew := pick.Some(plain, func(ln *facts.ListCall) bool {
		return pick.Some(ln.Shown, func(s *facts.Observation) bool { return s.Entity.CreatedBy != nil })
	})
	if long := pick.Some(plain, func(ln *facts.ListCall) bool { return len(ln.Rows) > 3 }); long && !grew {
		inserted, late = late, inserted
	} else if long || t.Key == model.HiddenKey {
		inserted = append(pick.Filter(late, goesByName), nil)
	}
	var shared [][]model.SortKey
	if t.List != nil {
		shared = append(shared, t.List.Order)
	}
	all := slices.Concat(shared, pick.Preferring(early, func(o []model.SortKey) bool {
		return o[0].Path[0] == "date" || o[0].Path[0] == t.Key && !o[0].Descending && !t.Shows("date")
	}), inserted, late, newestFirst)
	if orders = pick.Filter(all, func(order []model.SortKey) bool {
		return pick.Every(plain, func(ln *facts.ListCall) bool { return model.InOrder(ln.Rows, order) })
	}); len(orders) > 0 {
		return orders[:min(len(orders), 12)]
	}
	return append([][]model.SortKey{nil}, pick.Filter(all, func(order []model.SortKey) bool {
		return 2*len(pick.Filter(plain, func(ln *facts.ListCall) bool { return model.InOrder(ln.Rows, order) })) > len(plain)
	})...)
}

func isName(at model.Path) bool {
	return len(at) == 1 && words.Of("name title username login slug").Has(at[0])
}

// pairedOrders returns the orders that group the rows by a parent, a flag or a state, and then go by name or put the
// newest first.
func pairedOrders(t *facts.Table) (orders [][]model.SortKey) {
	var groups []model.SortKey
	for _, r := range pick.Filter(t.Parents, func(r *model.Relation) bool { return !model.IsHidden(r.From[0]) }) {
		groups = append(groups, model.SortKey{Path: r.From})
	}
	for _, term := range t.Categories {
		at := term.Paths[0]
		if len(at) == 1 && (term.Values[0] == "true" || words.States.Inside(at[0])) && !pick.Some(groups, func(k model.SortKey) bool { return slices.Equal(k.Path, at) }) {
			groups = append(groups, model.SortKey{Path: at}, model.SortKey{Path: at, Descending: true})
		}
	}
	var within [][]model.SortKey
	for _, at := range pick.Filter(t.Paths, func(at model.Path) bool { return len(at) == 1 }) {
		if isName(at) || t.Key == model.HiddenKey && t.Reference(at[0]) != nil {
			within = slices.Insert(within, 0, []model.SortKey{{Path: at}})
		} else if pick.Some(t.Values(at), layout.IsClock) {
			within = append(within, []model.SortKey{{Path: at, Descending: true}, {Descending: true}})
		}
	}
	within = append(within, []model.SortKey{{Descending: true, Added: true}})
	for _, group := range groups[:min(len(groups), 8)] {
		for _, keys := range pick.Filter(within, func(keys []model.SortKey) bool { return !slices.Equal(keys[0].Path, group.Path) }) {
			orders = append(orders, append([]model.SortKey{group}, keys...))
		}
	}
	return orders
}

// goesByName reports whether an order is alphabetical, alone or within groups.
func goesByName(order []model.SortKey) bool {
	return isName(order[0].Path) || len(order) == 2 && order[1].Path != nil
}

// assumeNewestFirst gives the lists that never showed two rows the direction that all the others have.
func assumeNewestFirst(app *facts.App, lists []*facts.Route) {
	telling := func(r *facts.Route) bool {
		return pick.Some(r.ListCalls, func(ln *facts.ListCall) bool { return len(ln.Rows) > 1 })
	}
	shown := pick.Filter(lists, telling)
	if len(shown) < 2 || !pick.Every(shown, func(r *facts.Route) bool { return len(r.Handler.List.Order) > 0 && r.Handler.List.Order[0].Descending }) {
		return
	}
	for _, r := range pick.Filter(lists, func(r *facts.Route) bool {
		return !pick.Some(shown, func(other *facts.Route) bool { return other.Table == r.Table })
	}) {
		if decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "default", Text: "lists the newest first, as the other lists do", Support: nil, Settle: "list two or more rows"}) {
			r.Handler.List.Order = []model.SortKey{{Descending: true}}
		}
	}
}

// assumeDefault takes a value such as "all" as a sign that the list leaves some rows out unless it is asked.
func (f *listFit) assumeDefault(names []string) {
	for _, name := range names {
		p := f.list.Params[name]
		if f.list.Defaults != nil || p.Role != model.FilterRole || !pick.Some(slices.Collect(maps.Keys(p.Cases)), words.All.Has) {
			continue
		}
		score := f.total(f.lines)
		plain := pick.First(f.lines, func(ln *facts.ListCall) bool { return !ln.Has(name) && len(ln.Rows) > 0 })
		if plain != nil {
			if f.list.Defaults = []model.Term{model.Equals(p.Term.Paths[0], plain.Rows[0].Texts(p.Term.Paths[0])...)}; f.total(f.lines) < score {
				f.list.Defaults = nil
			}
		}
	}
}

// borrow takes from the table's first list what no line of this one contradicts.
func (f *listFit) borrow() {
	other := f.table.List
	if other == nil {
		return
	}
	score, own := f.total(f.lines), *f.list
	if own.Collation.Cased || own.Collation.NullsLow {
		return
	}
	if f.list.Collation = other.Collation; f.total(f.lines) < score {
		*f.list = own
	}
}
