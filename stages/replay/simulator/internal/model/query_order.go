package model

import (
	"slices"
	"strings"
)

// orderSeparators part the words of an order, in any of its spellings.
const orderSeparators = ` ,:;|[]{}"()`

// ParseOrder reads an order such as "-year,title", "year desc", "year.desc" or [{"year": "desc"}]. It leaves out
// names that the table lacks. descending is the direction of a name that is given none.
func ParseOrder(t *Table, text string, descending bool) []SortKey {
	order, _ := parseOrder(t, text, descending)
	return order
}

// orderWords are those that an order may have besides its fields and directions: [{"field": "year", "dir": "desc"}].
var orderWords = strings.Fields("field property column id dir direction order nulls first last true false")

// parseOrder is ParseOrder, and also returns the last name that it left out, or "".
func parseOrder(t *Table, text string, descending bool) (order []SortKey, unknown string) {
	for _, word := range splitAtAny(text, orderSeparators) {
		word = strings.TrimSuffix(strings.TrimSuffix(word, ".nullslast"), ".nullsfirst")
		if word == "" {
			continue
		}
		if isDirection(word) && len(order) > 0 {
			order[len(order)-1].Descending = isDescending(word)
			continue
		}
		if key, ok := parseSortKey(t, word, descending); ok {
			order = append(order, key)
		} else if !isDirection(word) && !slices.Contains(orderWords, strings.ToLower(word)) {
			unknown = word
		}
	}
	return order, unknown
}

// parseSortKey reads one word of an order: "year", "-year", "newest" or "year_desc".
func parseSortKey(t *Table, word string, descending bool) (SortKey, bool) {
	if field, ok := t.Attribute(word); ok {
		return SortKey{Path: field.Path, Descending: descending || word[0] == '-'}, true
	}
	if word == "newest" || word == "latest" || word == "oldest" {
		created, _ := t.Attribute("created") // With no such field, the key is the order of insertion.
		return SortKey{Path: created.Path, Descending: word != "oldest"}, true
	}
	at := strings.LastIndexAny(word, "._-")
	if at <= 0 || !isDirection(word[at+1:]) {
		return SortKey{}, false
	}
	field, ok := t.Attribute(word[:at])
	return SortKey{Path: field.Path, Descending: isDescending(word[at+1:])}, ok
}

func isDirection(word string) bool {
	switch strings.ToLower(word) {
	case "asc", "ascending", "desc", "descending", "1", "-1":
		return true
	}
	return false
}

func isDescending(word string) bool {
	word = strings.ToLower(word)
	return word == "desc" || word == "descending" || word == "-1"
}

func (q *query) sort(text string, descending bool) {
	order, unknown := parseOrder(q.list.Table, text, descending)
	q.order = append(q.order, order...)
	if unknown != "" && !q.list.Table.Open {
		q.cannotRead("order", strings.TrimPrefix(unknown, "-"))
	}
}

// sortKeys returns the order that was asked for, followed by the list's own.
func (q *query) sortKeys() []SortKey {
	l := q.list
	if len(q.order) == 0 && len(q.descending) == 0 && !q.reverse {
		return l.Order
	}
	byInsertion := SortKey{} // It is spelled out so that it can be turned round with the rest.
	order := slices.Concat(q.order, l.Order, []SortKey{byInsertion})
	for i := range q.order {
		order[i].Cased, order[i].NullsLow = l.Collation.Cased, l.Collation.NullsLow
		if i < len(q.descending) {
			order[i].Descending = q.descending[i]
		}
	}
	// A direction with no field, as in ?order=asc, is about the list's own order.
	againstDefault := len(q.order) == 0 && len(q.descending) > 0 && q.descending[0] != order[0].Descending
	if againstDefault != q.reverse {
		for i := range order {
			order[i].Descending = !order[i].Descending
		}
	}
	return order
}
