package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// order returns the keys that a list is sorted by, given the arguments that name an order and a direction.
func (l *List) order(t *Type, by, towards Value) ([]model.SortKey, error) {
	keys, isLearned := l.Orders[by.Raw()]
	keys = slices.Clone(keys)
	if !isLearned {
		var known bool
		if keys, known = SortKeys(t, by); !known {
			return nil, fmt.Errorf("the capture does not show what the order %s is", by.Raw())
		}
	}
	if len(keys) == 0 {
		keys = slices.Clone(l.Order)
	}
	if descending, isDirection := direction(towards.Text()); isDirection || towards.Raw() == "true" {
		if len(keys) == 0 {
			keys = []model.SortKey{{}}
		}
		if !isDirection {
			descending = !keys[0].Descending // reverse: true
		}
		keys[0].Descending = descending
	}
	if l.BreaksTies {
		keys = append(keys, l.Order...)
	}
	for i := range keys {
		keys[i].Cased = l.Collation.Cased
		keys[i].NullsLow = keys[i].NullsLow || l.Collation.NullsLow
	}
	return keys, nil
}

// direction reads a word such as DESC or asc_nulls_last.
func direction(word string) (descending, ok bool) {
	first := firstOf(names.Split(word))
	descending = isOneOf(first, "desc descending")
	return descending, descending || isOneOf(first, "asc ascending")
}

// SortKeys reads an order, and reports whether it could. The order may be absent.
//
//	TITLE_DESC, "-title", "title:desc", {title: desc} and {field: TITLE, direction: DESC}, or a list of any
func SortKeys(t *Type, by Value) (keys []model.SortKey, known bool) {
	for _, element := range Each(by) {
		for _, text := range orderTexts(element) {
			if isOneOf(text, "natural") {
				continue
			}
			key, known := sortKey(t, text)
			if !known {
				return nil, false
			}
			keys = append(keys, key)
		}
	}
	return keys, true
}

// orderTexts spells each part of an order as a name and a direction.
func orderTexts(by Value) (texts []string) {
	if by.IsScalar() {
		return strings.Split(by.Text(), ",")
	}
	var field, towards string
	for name, v := range by.Members() {
		_, isDirection := direction(v.Text())
		switch {
		case v.Kind() == jsonview.Null:
		case !v.IsScalar():
			texts = append(texts, name+" "+strings.Join(orderTexts(v), " "))
		case isDirection && isOneOf(name, "direction dir order sort sortorder"):
			towards = v.Text()
		case isDirection:
			texts = append(texts, name+" "+v.Text())
		default:
			field = v.Text()
		}
	}
	if field != "" {
		texts = append(texts, field+" "+towards)
	} else if towards != "" {
		texts = append(texts, "order "+towards) // In {order: asc}, "order" is the column.
	}
	return texts
}

// sortKey reads one part of an order, such as "title desc", "-title" or "AUTHOR_NAME_ASC".
func sortKey(t *Type, text string) (key model.SortKey, known bool) {
	words := names.Split(text)
	key.Descending = strings.HasPrefix(strings.TrimSpace(text), "-")
	for i, word := range words {
		if descending, isDirection := direction(word); isDirection && i > 0 {
			key.Descending = descending
			// Nulls sort above all values, except in desc_nulls_last and asc_nulls_first.
			key.NullsLow = len(words) > i+1 && (names.Last(words) == "last") == descending
			words = words[:i]
			break
		}
	}
	name := strings.Join(words, "")
	if name == "primarykey" {
		name = t.Key
	}
	f := t.Columns[model.Fold(name)]
	if f != nil {
		key.Path = model.Path{f.Column}
		return key, true
	}
	for i := range words {
		link := t.Columns[strings.Join(words[:i], "")]
		if link == nil || link.Link != ToOne {
			continue
		}
		if f := link.Target.Columns[strings.Join(words[i:], "")]; f != nil {
			key.Path = model.Path{link.Column, f.Column} // It is a column of the row that the link leads to.
			return key, true
		}
	}
	return key, false
}

// sortRows sorts in place, and keeps the order of ties.
func (r *Run) sortRows(t *Type, rows []*model.Row, order []model.SortKey) error {
	if len(rows) < 2 || len(order) == 0 {
		return nil
	}
	if by := order[0].Path; by != nil {
		if at := slices.IndexFunc(rows, func(row *model.Row) bool { return !row.Get(by[0]).Exists() }); at >= 0 {
			return &unknownValue{by[0], rows[at]}
		}
	}
	slices.SortStableFunc(rows, func(a, b *model.Row) int {
		for _, key := range order {
			x, y := a, b
			if len(key.Path) > 1 {
				linked := t.Columns[model.Fold(key.Path[0])].Target.Table
				x, y = r.State.Row(linked, a.Get(key.Path[0]).Text()), r.State.Row(linked, b.Get(key.Path[0]).Text())
				key.Path = key.Path[1:]
			}
			if c := key.Compare(x, y); c != 0 {
				return c
			}
		}
		return 0
	})
	return nil
}
