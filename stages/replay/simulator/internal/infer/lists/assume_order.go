package lists

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var assumeNewestFirst = decide.Rule{
	Name:    "assume-newest-first",
	Doc:     "a table that was never seen in any order is listed newest first, if all the other lists descend",
	Example: `GET /books and GET /users => ids 9, 8, 7, so GET /tags too`,
}

func assumeOrders(app *facts.App, lists []*facts.Route) {
	const leastLists = 2 // A threshold of evidence: one list shows no habit.
	ordered := pick.Filter(lists, func(r *facts.Route) bool { return pick.Some(r.ListCalls, showsOrder) })
	descends := func(r *facts.Route) bool { return len(r.Handler.List.Order) > 0 && r.Handler.List.Order[0].Descending }
	if len(ordered) < leastLists || !pick.Every(ordered, descends) {
		return
	}
	for _, r := range lists {
		if pick.Some(ordered, func(other *facts.Route) bool { return other.Table == r.Table }) {
			continue
		}
		accepted := decide.Accept(app, decide.Decision{
			About: decide.Route(r), Question: "order/like other lists", By: assumeNewestFirst, Hypothesis: "default",
			Text:   "lists the newest first, as the other lists do",
			Settle: "list two or more rows",
		})
		if accepted {
			r.Handler.List.Order = order{{Descending: true}}
		}
	}
}

var assumeCollation = decide.Rule{
	Name:    "assume-collation",
	Doc:     "a list sorts capitals and nulls as its table's most used list does, unless a call says otherwise",
	Example: `GET /books?sort=title => Kim, Nana, emma, so GET /books/recent?sort=title too`,
}

func (f *listFit) assumeTableCollation() {
	if f.table.List == nil || f.list.Collation.Cased || f.list.Collation.NullsLow {
		return
	}
	if f.tryChange(func(l *model.List) { l.Collation = f.table.List.Collation }) {
		f.collationBy = &assumeCollation
	}
}
