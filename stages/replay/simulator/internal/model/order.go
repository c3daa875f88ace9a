package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A SortKey orders rows by one value. With no Path, that is when they were added.
type SortKey struct {
	Path       Path
	Descending bool
	// Cased compares strings by their bytes. NullsLow puts null before every value, rather than after.
	Cased, NullsLow bool
	// Added, with no Path, moves only the rows that were added since the start. The others tie.
	Added bool
}

func (k SortKey) String() string {
	name := cmp.Or(k.Path.String(), "insertion")
	if k.Descending {
		return name + " descending"
	}
	return name
}

type sortValue struct {
	rank   int8
	number float64
	text   string
}

func (k *SortKey) of(row *Row) sortValue {
	if k.Added && row.Table.initial(row.Key) != nil {
		return sortValue{rank: -1}
	}
	if k.Path == nil {
		return sortValue{number: float64(row.Seq)}
	}
	switch v := row.At(k.Path); v.Kind() {
	case jsonview.Absent, jsonview.Null:
		if k.NullsLow {
			return sortValue{rank: -1}
		}
		return sortValue{rank: 2}
	case jsonview.Number:
		number, _ := strconv.ParseFloat(v.Raw(), 64)
		return sortValue{number: number}
	default:
		text := v.Text()
		if len(text) >= len("2006-01-02T15:04:05Z") && text[4] == '-' && text[10] == 'T' {
			return sortValue{rank: 1, text: strings.TrimSuffix(text, "Z")} // so that a shorter fraction is earlier
		}
		if !k.Cased {
			if number, ok := decimal(text); ok {
				return sortValue{number: number}
			}
			text = strings.ToLower(text)
		}
		return sortValue{rank: 1, text: text}
	}
}

func (k *SortKey) compare(a, b sortValue) int {
	order := cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.number, b.number))
	if order == 0 {
		order = strings.Compare(a.text, b.text)
	}
	if k.Descending {
		return -order
	}
	return order
}

// Compare orders two rows by this key alone.
func (k *SortKey) Compare(a, b *Row) int { return k.compare(k.of(a), k.of(b)) }

func compareRows(a, b *Row, order []SortKey) int {
	for i := range order {
		if c := order[i].Compare(a, b); c != 0 {
			return c
		}
	}
	return cmp.Compare(a.Seq, b.Seq)
}

// sortRows sorts in place. It reads each row's first key once, since most comparisons end there.
func sortRows(rows []*Row, order []SortKey) []*Row {
	if len(order) == 0 || len(rows) < 2 {
		slices.SortFunc(rows, func(a, b *Row) int { return cmp.Compare(a.Seq, b.Seq) })
		return rows
	}
	type keyed struct {
		sortValue
		row *Row
	}
	all := make([]keyed, len(rows))
	for i, row := range rows {
		all[i] = keyed{order[0].of(row), row}
	}
	slices.SortFunc(all, func(a, b keyed) int { return order[0].compare(a.sortValue, b.sortValue) })
	start := 0
	for i := range all {
		rows[i] = all[i].row
		if i+1 == len(all) || all[i+1].sortValue != all[start].sortValue {
			sortRows(rows[start:i+1], order[1:])
			start = i + 1
		}
	}
	return rows
}

// InOrder reports whether rows are sorted.
func InOrder(rows []*Row, order []SortKey) bool {
	return slices.IsSortedFunc(rows, func(a, b *Row) int { return compareRows(a, b, order) })
}
