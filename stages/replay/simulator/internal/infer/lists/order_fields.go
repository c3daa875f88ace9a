package lists

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// dateColumn is what blogs and mail call the time that their lists go by.
const dateColumn = "date"

// fieldOrders returns the orders by a table's fields, the likeliest first: by those that follow a row's making, and by
// the others.
func fieldOrders(t *facts.Table) (byCreation, byField []order) {
	const maxDepth = 2 // A cap on work.
	paths := pick.Filter(t.Paths, func(at model.Path) bool { return len(at) <= maxDepth })
	// A flag or a nested value is in order by chance more often than a name is.
	var distinctive, weak []order
	for _, at := range pick.Preferring(paths, func(at model.Path) bool { return words.Titles.Inside(at[0]) }) {
		values := t.Values(at)
		if !varies(values) || isLink(at) {
			continue
		}
		orders := ordersBy(at, values)
		switch {
		case followsCreation(t, at, values[0]):
			byCreation = append(byCreation, orders...)
		case isColumn(at) && t.KindOf(at[0]) != jsonview.Bool:
			distinctive = append(distinctive, orders...)
		default:
			weak = append(weak, orders...)
		}
	}
	byField = slices.Concat(distinctive, groupedOrders(t), weak)
	if t.Key == model.HiddenKey {
		// Rows with no key are mostly pairs, such as a user and a role, and are listed by both.
		byField = pick.Preferring(byField, func(o order) bool { return len(o) == 2 && goesByName(o) })
	}
	return byCreation, byField
}

// ordersBy returns the ways to sort by one field.
func ordersBy(at model.Path, values []jsonview.Value) []order {
	orders := []order{
		{{Path: at}},
		{{Path: at, Descending: true}, {Descending: true}}, // The newer of two equal rows comes first.
		{{Path: at, Descending: true}},
		{{Path: at, Cased: true}},
	}
	if pick.Some(values, func(v jsonview.Value) bool { return v.Kind() == jsonview.Null }) {
		orders = append(orders, order{{Path: at, NullsLow: true}}, order{{Path: at, Descending: true, NullsLow: true}})
	}
	return orders
}

// followsCreation reports whether a field with some value is a numeric key, or the time that a row was made.
func followsCreation(t *facts.Table, at model.Path, value jsonview.Value) bool {
	if !isColumn(at) {
		return false
	}
	column := at[0]
	if column == t.Key && value.Kind() == jsonview.Number {
		return true
	}
	if !layout.IsTime(value) || words.Update.Inside(column) {
		return false
	}
	return words.Creation.Inside(column) || column == dateColumn
}

// groupedOrders returns the orders that group the rows, and then go by name or put the newest first.
//
//	pinned notes first, and by title within each part
func groupedOrders(t *facts.Table) (orders []order) {
	const maxGroupings = 8 // A cap on work.
	within := ordersWithinGroups(t)
	for _, group := range pick.AtMost(groupings(t), maxGroupings) {
		for _, rest := range within {
			if !slices.Equal(rest[0].Path, group.Path) {
				orders = append(orders, append(order{group}, rest...))
			}
		}
	}
	return orders
}

// groupings returns the sort keys that group rows by a parent, a flag or a state.
func groupings(t *facts.Table) (groups []model.SortKey) {
	for _, r := range t.Parents {
		if !model.IsHidden(r.From[0]) {
			groups = append(groups, model.SortKey{Path: r.From})
		}
	}
	for _, category := range t.Categories {
		at := category.Paths[0]
		isFlagOrState := category.Values[0] == "true" || words.States.Inside(at[0])
		known := pick.Some(groups, func(k model.SortKey) bool { return slices.Equal(k.Path, at) })
		if isColumn(at) && isFlagOrState && !known {
			groups = append(groups, model.SortKey{Path: at}, model.SortKey{Path: at, Descending: true})
		}
	}
	return groups
}

func ordersWithinGroups(t *facts.Table) (orders []order) {
	for _, at := range pick.Filter(t.Paths, isColumn) {
		standsForName := t.Key == model.HiddenKey && t.Reference(at[0]) != nil
		if isName(at) || standsForName {
			orders = slices.Insert(orders, 0, order{{Path: at}})
		} else if pick.Some(t.Values(at), layout.IsTime) {
			orders = append(orders, order{{Path: at, Descending: true}, {Descending: true}})
		}
	}
	return append(orders, order{{Descending: true, Added: true}})
}

// goesByName reports whether an order is alphabetical, or goes by a field within groups.
func goesByName(o order) bool { return isName(o[0].Path) || (len(o) == 2 && o[1].Path != nil) }
