package infer

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// defaults returns the filters that may apply unless a query speaks of their column.
func (f *listFit) defaults() [][]model.Term {
	candidates := [][]model.Term{nil}
	terms := slices.Clone(f.table.categories)
	for _, term := range f.table.categories {
		term.Not = true
		terms = append(terms, term)
	}
	for _, at := range filter(f.table.paths, func(at path) bool { return len(at) == 1 }) {
		terms = append(terms, model.Term{Op: model.Present, Paths: []path{at}}, model.Term{Op: model.Filled, Not: true, Paths: []path{at}})
	}
	plain := filter(f.lines, func(ln *line) bool {
		return every(ln.pairs, func(pair evidence.QueryPair) bool { return f.list.Params[pair.Name].Role >= model.SortRole })
	})
	for _, term := range terms {
		if every(plain, func(ln *line) bool { return ln.meets(term) }) {
			candidates = append(candidates, []model.Term{term})
		}
	}
	return candidates
}

func (ln *line) meets(term model.Term) bool {
	return every(ln.rows, func(row *model.Row) bool { return model.Match(row, []model.Term{term}) })
}

// orders returns the default orders that no line contradicts, the likeliest first.
func (f *listFit) orders() (orders [][]model.SortKey) {
	t := f.table
	plain := filter(f.lines, func(ln *line) bool {
		return len(ln.rows) > 1 && !some(ln.pairs, func(pair evidence.QueryPair) bool {
			role := f.list.Params[pair.Name].Role
			return role == model.SortRole || role == model.DirectionRole || role == model.ReverseRole || role == model.PickRole
		})
	})
	var early, late [][]model.SortKey
	for _, at := range preferring(filter(t.paths, func(at path) bool { return len(at) < 3 }), func(at path) bool { return textWords.inside(at[0]) }) {
		values := t.values(at)
		if !some(values, func(v value) bool { return v.Raw() != values[0].Raw() }) || linkWords.inside(at[len(at)-1]) {
			continue
		}
		both := [][]model.SortKey{{{Path: at}}, {{Path: at, Descending: true}, {Descending: true}}, {{Path: at, Descending: true}}, {{Path: at, Cased: true}}}
		if some(values, func(v value) bool { return v.Kind() == jsonview.Null }) {
			both = append(both, []model.SortKey{{Path: at, NullsLow: true}}, []model.SortKey{{Path: at, Descending: true, NullsLow: true}})
		}
		if len(at) == 1 && (at[0] == t.Key && values[0].Kind() == jsonview.Number || isClock(values[0]) && !updatedWords.inside(at[0]) && (createdWords.inside(at[0]) || at[0] == "date")) {
			early = append(early, both...)
		} else {
			late = append(late, both...)
		}
	}
	// A flag or a nested value is in order by chance more often than a name is.
	telling := func(o []model.SortKey) bool { return len(o[0].Path) == 1 && t.kindOf(o[0].Path[0]) != jsonview.Bool }
	late = slices.Concat(filter(late, telling), t.pairedOrders(), filter(late, func(o []model.SortKey) bool { return !telling(o) }))
	if t.Key == model.HiddenKey {
		late = preferring(late, func(o []model.SortKey) bool { return len(o) == 2 && goesByName(o) })
	}
	inserted, newestFirst := [][]model.SortKey{nil}, [][]model.SortKey{{{Descending: true}}, {{Descending: true, Added: true}}}
	grew := some(plain, func(ln *line) bool { return some(ln.shown, func(s *sighting) bool { return s.entity.born != nil }) })
	if long := some(plain, func(ln *line) bool { return len(ln.rows) > 3 }); long && !grew {
		inserted, late = late, inserted
	} else if long || t.Key == model.HiddenKey {
		inserted = append(filter(late, goesByName), nil)
	}
	var shared [][]model.SortKey
	if t.list != nil {
		shared = append(shared, t.list.Order)
	}
	all := slices.Concat(shared, preferring(early, func(o []model.SortKey) bool {
		return o[0].Path[0] == "date" || o[0].Path[0] == t.Key && !o[0].Descending && !t.shows("date")
	}), inserted, late, newestFirst)
	if orders = filter(all, func(order []model.SortKey) bool {
		return every(plain, func(ln *line) bool { return model.InOrder(ln.rows, order) })
	}); len(orders) > 0 {
		return orders[:min(len(orders), 12)]
	}
	return append([][]model.SortKey{nil}, filter(all, func(order []model.SortKey) bool {
		return 2*len(filter(plain, func(ln *line) bool { return model.InOrder(ln.rows, order) })) > len(plain)
	})...)
}

func isName(at path) bool { return len(at) == 1 && words("name title username login slug").has(at[0]) }

// pairedOrders returns the orders that group the rows by a parent, a flag or a state, and then go by name or put the
// newest first.
func (t *table) pairedOrders() (orders [][]model.SortKey) {
	var groups []model.SortKey
	for _, r := range filter(t.Parents, func(r *model.Relation) bool { return !model.IsHidden(r.From[0]) }) {
		groups = append(groups, model.SortKey{Path: r.From})
	}
	for _, term := range t.categories {
		at := term.Paths[0]
		if len(at) == 1 && (term.Values[0] == "true" || stateWords.inside(at[0])) && !some(groups, func(k model.SortKey) bool { return slices.Equal(k.Path, at) }) {
			groups = append(groups, model.SortKey{Path: at}, model.SortKey{Path: at, Descending: true})
		}
	}
	var within [][]model.SortKey
	for _, at := range filter(t.paths, func(at path) bool { return len(at) == 1 }) {
		if isName(at) || t.Key == model.HiddenKey && t.Reference(at[0]) != nil {
			within = slices.Insert(within, 0, []model.SortKey{{Path: at}})
		} else if some(t.values(at), isClock) {
			within = append(within, []model.SortKey{{Path: at, Descending: true}, {Descending: true}})
		}
	}
	within = append(within, []model.SortKey{{Descending: true, Added: true}})
	for _, group := range groups[:min(len(groups), 8)] {
		for _, keys := range filter(within, func(keys []model.SortKey) bool { return !slices.Equal(keys[0].Path, group.Path) }) {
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
func (l *learner) assumeNewestFirst(lists []*route) {
	telling := func(r *route) bool { return some(r.lines, func(ln *line) bool { return len(ln.rows) > 1 }) }
	shown := filter(lists, telling)
	if len(shown) < 2 || !every(shown, func(r *route) bool { return len(r.handler.List.Order) > 0 && r.handler.List.Order[0].Descending }) {
		return
	}
	for _, r := range filter(lists, func(r *route) bool { return !some(shown, func(other *route) bool { return other.table == r.table }) }) {
		if l.admit(claim{r.String(), "default", "lists the newest first, as the other lists do", nil, "list two or more rows"}) {
			r.handler.List.Order = []model.SortKey{{Descending: true}}
		}
	}
}

// assumeDefault takes a value such as "all" as a sign that the list leaves some rows out unless it is asked.
func (f *listFit) assumeDefault(names []string) {
	for _, name := range names {
		p := f.list.Params[name]
		if f.list.Defaults != nil || p.Role != model.FilterRole || !some(slices.Collect(maps.Keys(p.Cases)), allWords.has) {
			continue
		}
		score := f.total(f.lines)
		plain := first(f.lines, func(ln *line) bool { return !ln.has(name) && len(ln.rows) > 0 })
		if plain != nil {
			if f.list.Defaults = []model.Term{model.Equals(p.Term.Paths[0], plain.rows[0].Texts(p.Term.Paths[0])...)}; f.total(f.lines) < score {
				f.list.Defaults = nil
			}
		}
	}
}

// borrow takes from the table's first list what no line of this one contradicts.
func (f *listFit) borrow() {
	other := f.table.list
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
