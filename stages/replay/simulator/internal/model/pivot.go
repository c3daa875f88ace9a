package model

import "sort"

// isSorted is InOrder for many rows: it reads each row's first key once.
func isSorted(rows []*Row, order []SortKey) bool {
	var previous pivot
	for i, row := range rows {
		this := pivotOf(row, order)
		if i > 0 && previous.compare(this, order) > 0 {
			return false
		}
		previous = this
	}
	return true
}

// A pivot is a row with its first sort key read.
type pivot struct {
	row *Row
	key sortValue
}

func pivotOf(row *Row, order []SortKey) pivot {
	if len(order) == 0 {
		return pivot{row: row}
	}
	return pivot{row, order[0].of(row)}
}

func (p pivot) compare(other pivot, order []SortKey) int {
	if len(order) == 0 {
		return compareRows(p.row, other.row, nil)
	}
	if c := order[0].compare(p.key, other.key); c != 0 {
		return c
	}
	return compareRows(p.row, other.row, order[1:])
}

// search returns how many of n sorted rows come before the given one.
func search(n int, at func(int) *Row, row *Row, order []SortKey) int {
	wanted := pivotOf(row, order)
	return sort.Search(n, func(i int) bool { return pivotOf(at(i), order).compare(wanted, order) >= 0 })
}
