package model

import (
	"slices"
	"strings"
)

func isDescending(word string) bool {
	word = strings.ToLower(word)
	return strings.HasPrefix(word, "desc") || word == "-1"
}

// ParseOrder reads an order such as "-year,title", "year desc", "year.desc" or [{"year": "desc"}]. It leaves out
// names that the table lacks.
func ParseOrder(t *Table, text string, descending bool) []SortKey {
	var order []SortKey
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(` ,:;|[]{}"()`, r) })
	for _, word := range words {
		word = strings.TrimSuffix(strings.TrimSuffix(word, ".nullslast"), ".nullsfirst")
		if word == "" {
			continue
		}
		if isDirection(word) && len(order) > 0 {
			order[len(order)-1].Descending = isDescending(word)
			continue
		}
		key := SortKey{Descending: descending || word[0] == '-'}
		attribute, ok := t.Attribute(word)
		if !ok && (word == "newest" || word == "latest" || word == "oldest") {
			created, _ := t.Attribute("created")
			order = append(order, SortKey{Path: created.Path, Descending: word != "oldest"})
		}
		if at := strings.LastIndexAny(word, "._-"); !ok && at > 0 && isDirection(word[at+1:]) {
			attribute, ok = t.Attribute(word[:at])
			key.Descending = isDescending(word[at+1:])
		}
		if ok {
			key.Path = attribute.Path
			order = append(order, key)
		}
	}
	return order
}

func isDirection(word string) bool {
	switch strings.ToLower(word) {
	case "asc", "ascending", "desc", "descending", "1", "-1":
		return true
	}
	return false
}

func (q *query) sort(text string, descending bool) {
	q.order = append(q.order, ParseOrder(q.list.Table, text, descending)...)
}

func (q *query) sortKeys() []SortKey {
	l := q.list
	if len(q.order) == 0 && len(q.directions) == 0 && !q.reverse {
		return l.Order
	}
	order := slices.Concat(q.order, l.Order, []SortKey{{}})
	for i := range q.order {
		order[i].Cased, order[i].NullsLow = l.Collation.Cased, l.Collation.NullsLow
		if i < len(q.directions) {
			order[i].Descending = q.directions[i]
		}
	}
	if turned := len(q.order) == 0 && len(q.directions) > 0 && q.directions[0] != order[0].Descending; turned != q.reverse {
		for i := range order {
			order[i].Descending = !order[i].Descending
		}
	}
	return order
}
