package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/spread"
)

// A SortKey orders rows by one value: numbers first, then texts, then null. With no Path, it orders them by when they
// were added.
type SortKey struct {
	Path       Path
	Descending bool
	// Cased compares strings by their bytes. Without it, case is ignored and "9" comes before "10".
	Cased bool
	// NullsLow puts null before every value, rather than after.
	NullsLow bool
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

// A sortValue is a row's value for one key. Two are compared field by field.
type sortValue struct {
	rank   int8
	number float64
	text   string
}

// The ranks of sort values.
const (
	lowestRank  = -1
	numberRank  = 0
	textRank    = 1
	highestRank = 2
)

func (k *SortKey) valueOf(row *Row) sortValue {
	if k.Added && row.Table.initial(row.Key) != nil {
		return sortValue{rank: lowestRank}
	}
	if k.Path == nil {
		return sortValue{rank: numberRank, number: float64(row.Seq)}
	}
	v := row.At(k.Path)
	switch v.Kind() {
	case jsonview.Absent, jsonview.Null:
		if k.NullsLow {
			return sortValue{rank: lowestRank}
		}
		return sortValue{rank: highestRank}
	case jsonview.Number:
		number, _ := strconv.ParseFloat(v.Raw(), 64)
		return sortValue{rank: numberRank, number: number}
	}
	return k.valueOfText(v.Text())
}

func (k *SortKey) valueOfText(text string) sortValue {
	if len(text) >= len("2006-01-02T15:04:05Z") && text[4] == '-' && text[10] == 'T' {
		return sortValue{rank: textRank, text: strings.TrimSuffix(text, "Z")} // So 01Z comes before 01.5Z.
	}
	if k.Cased {
		return sortValue{rank: textRank, text: text}
	}
	if number, ok := parseDecimal(text); ok {
		return sortValue{rank: numberRank, number: number}
	}
	return sortValue{rank: textRank, text: strings.ToLower(text)}
}

func (k *SortKey) compareValues(a, b sortValue) int {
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
func (k *SortKey) Compare(a, b *Row) int { return k.compareValues(k.valueOf(a), k.valueOf(b)) }

// compareRows orders two rows by each key in turn, and last by Seq.
func compareRows(a, b *Row, order []SortKey) int {
	for i := range order {
		if c := order[i].Compare(a, b); c != 0 {
			return c
		}
	}
	return cmp.Compare(a.Seq, b.Seq)
}

// A keyedRow is a row with its value for an order's first key. Most comparisons end there, so it is read only once.
type keyedRow struct {
	row   *Row
	first sortValue
}

func keyed(row *Row, order []SortKey) keyedRow {
	if len(order) == 0 {
		return keyedRow{row: row}
	}
	return keyedRow{row, order[0].valueOf(row)}
}

func (k keyedRow) compare(other keyedRow, order []SortKey) int {
	if len(order) == 0 {
		return compareRows(k.row, other.row, nil)
	}
	if c := order[0].compareValues(k.first, other.first); c != 0 {
		return c
	}
	return compareRows(k.row, other.row, order[1:])
}

// sortRows sorts in place: by the first key, and then each run of ties by the other keys.
func sortRows(rows []*Row, order []SortKey) []*Row {
	if len(order) == 0 || len(rows) < 2 {
		slices.SortFunc(rows, func(a, b *Row) int { return cmp.Compare(a.Seq, b.Seq) })
		return rows
	}
	all := spread.Map(rows, func(row *Row) keyedRow { return keyed(row, order) })
	slices.SortFunc(all, func(a, b keyedRow) int { return order[0].compareValues(a.first, b.first) })
	runStart := 0
	for i := range all {
		rows[i] = all[i].row
		if i+1 == len(all) || all[i+1].first != all[runStart].first {
			sortRows(rows[runStart:i+1], order[1:])
			runStart = i + 1
		}
	}
	return rows
}

// sortedCopy sorts rows that are in order of Seq, without changing them. It copies them only if they are out of order.
func sortedCopy(rows []*Row, order []SortKey) []*Row {
	if len(order) == 0 || InOrder(rows, order) {
		return rows
	}
	return sortRows(slices.Clone(rows), order)
}

// InOrder reports whether rows are sorted.
func InOrder(rows []*Row, order []SortKey) bool {
	return !slices.Contains(spread.Parts(rows, func(start int, part []*Row) bool {
		return isInOrder(rows[max(start-1, 0):start+len(part)], order) // Each part must also follow the row before it.
	}), false)
}

func isInOrder(rows []*Row, order []SortKey) bool {
	if len(rows) < 2 {
		return true
	}
	var previous keyedRow
	for i, row := range rows {
		this := keyed(row, order)
		if i > 0 && previous.compare(this, order) > 0 {
			return false
		}
		previous = this
	}
	return true
}
