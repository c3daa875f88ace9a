package lists

import (
	"cmp"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An order is a list of sort keys. A key with no path goes by when rows were added, and so does the nil order.
type order = []model.SortKey

// orderEvidence is what the rules that propose a default order look at.
type orderEvidence struct {
	table *facts.Table
	// byCreation holds the orders by fields that follow a row's making, and byField those by the others.
	byCreation, byField []order
	// long says that some call listed too many rows for them to be sorted by chance.
	// grew says that some call listed a row that the capture made, and so showed where new rows go.
	long, grew bool
}

// An orderRule proposes default orders.
type orderRule = rule[orderEvidence, []order]

// orderRules are in order of likelihood. The first order that the calls bear out is the one to beat.
var orderRules = []orderRule{tableOrder, creationOrder, evidentOrder, nameOrder, insertionOrder, fieldOrder, newestFirst}

// likelyOrders returns the default orders that no call contradicts, or else those that most calls bear out.
// There is at least one.
func (f *listFit) likelyOrders() []candidate[order] {
	const maxOrders = 12 // A cap on work.
	calls := pick.Filter(f.calls, f.showsDefaultOrder)
	all := propose(newOrderEvidence(f.table, calls), orderRules)
	fitting := pick.Filter(all, func(o candidate[order]) bool {
		return pick.Every(calls, func(c *facts.ListCall) bool { return model.InOrder(c.Rows, o.value) })
	})
	if len(fitting) > 0 {
		return pick.AtMost(fitting, maxOrders)
	}
	mostly := pick.Filter(all, func(o candidate[order]) bool {
		inOrder := pick.Filter(calls, func(c *facts.ListCall) bool { return model.InOrder(c.Rows, o.value) })
		return 2*len(inOrder) > len(calls)
	})
	return append(proposed(&insertionOrder.Rule, order(nil)), mostly...)
}

// showsDefaultOrder reports whether a call listed several rows, and did not say in what order.
func (f *listFit) showsDefaultOrder(c *facts.ListCall) bool {
	return showsOrder(c) && !pick.Some(c.Pairs, func(pair evidence.QueryPair) bool {
		role := f.list.Params[pair.Name].Role
		return role.IsOrdering() || role == model.PickRole
	})
}

func newOrderEvidence(t *facts.Table, calls []*facts.ListCall) orderEvidence {
	const longList = 4 // A threshold of evidence: four rows are in a given order by chance once in 24 times.
	e := orderEvidence{table: t}
	e.byCreation, e.byField = fieldOrders(t)
	e.byField = pick.Filter(e.byField, func(o order) bool {
		values := t.Values(o[0].Path) // A field with one value fits any order, and gives none.
		return len(values) < longList || varies(values)
	})
	for _, c := range calls {
		e.long = e.long || len(c.Rows) >= longList
		e.grew = e.grew || pick.Some(c.Shown, func(seen *facts.Observation) bool { return seen.Entity.CreatedBy != nil })
	}
	return e
}

// fieldsComeFirst reports whether an order by any field is likelier than insertion. Rows that were there from the start
// are numbered as they were first listed, so insertion fits them whatever their true order is.
func (e orderEvidence) fieldsComeFirst() bool { return e.long && !e.grew }

func (f *listFit) fitOrder(orders []candidate[order]) {
	f.orderBy = cmp.Or(choose(f, &f.list.Order, f.calls, func() []candidate[order] { return orders }), f.orderBy)
}

var tableOrder = orderRule{
	Rule: decide.Rule{
		Name:    "table-order",
		Doc:     "a list has the order of its table's most used list",
		Example: `GET /books is by title, and so is GET /books/recent`,
	},
	apply: func(e orderEvidence) []order {
		if e.table.List == nil {
			return nil
		}
		return []order{e.table.List.Order}
	},
}

var creationOrder = orderRule{
	Rule: decide.Rule{
		Name:    "creation-order",
		Doc:     `a list goes by a numeric key or a time of creation, and by a "date" before either`,
		Example: `GET /books => ids 9, 8, 7`,
	},
	apply: func(e orderEvidence) []order {
		return pick.Preferring(e.byCreation, func(o order) bool {
			column := o[0].Path[0]
			if column == dateColumn {
				return true
			}
			return column == e.table.Key && !o[0].Descending && !e.table.Shows(dateColumn)
		})
	},
}

var evidentOrder = orderRule{
	Rule: decide.Rule{
		Name:    "evident-order",
		Doc:     "a long list that never showed a new row goes by any field that it is sorted by",
		Example: `GET /books => 90, 120, 300 and 450 pages`,
	},
	apply: func(e orderEvidence) []order {
		if !e.fieldsComeFirst() {
			return nil
		}
		return e.byField
	},
}

var nameOrder = orderRule{
	Rule: decide.Rule{
		Name:    "name-order",
		Doc:     "a list that is long, or whose rows have no key, goes by name if it is alphabetical",
		Example: `GET /books => Emma, Kim, Nana, and the new Ulysses`,
	},
	apply: func(e orderEvidence) []order {
		if e.fieldsComeFirst() {
			return nil // They are among the evident orders.
		}
		if !e.long && e.table.Key != model.HiddenKey {
			return nil
		}
		return pick.Filter(e.byField, goesByName)
	},
}

var insertionOrder = orderRule{
	Rule: decide.Rule{
		Name:    "insertion-order",
		Doc:     "a list shows rows in the order that they were added",
		Example: `POST /books, and then GET /books has the new one last`,
	},
	apply: func(orderEvidence) []order { return []order{nil} },
}

var fieldOrder = orderRule{
	Rule: decide.Rule{
		Name:    "field-order",
		Doc:     "a list goes by some field, alone or within groups",
		Example: `POST /books {"title": "Kim"}, and then GET /books has it between Emma and Nana`,
	},
	apply: func(e orderEvidence) []order {
		if e.fieldsComeFirst() {
			return nil // They were proposed as evident.
		}
		return e.byField
	},
}

var newestFirst = orderRule{
	Rule: decide.Rule{
		Name:    "newest-first",
		Doc:     "a list shows the rows that were added last first",
		Example: `POST /books, and then GET /books has the new one first`,
	},
	apply: func(orderEvidence) []order { return []order{{{Descending: true}}, {{Descending: true, Added: true}}} },
}

var fittedCollation = decide.Rule{
	Name:    "fitted-collation",
	Doc:     "a list sorts capitals first, or nulls first, if that explains the calls",
	Example: `GET /books?sort=title => Kim, Nana, emma`,
}

func (f *listFit) fitCollation() {
	choose(f, &f.list.Collation, f.calls, func() []candidate[model.SortKey] {
		return proposed(&fittedCollation, []model.SortKey{{Cased: true}, {NullsLow: true}, {Cased: true, NullsLow: true}}...)
	})
}
