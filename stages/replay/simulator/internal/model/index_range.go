package model

import (
	"slices"
	"sort"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A trend says how the values at a path run along a list. The zero trend is none.
type trend struct {
	// rises and falls are both set if all the values are equal.
	rises, falls bool
	// length is that of each value, if they are texts such as timestamps, and 0 if they are numbers.
	length int
}

// stretch answers a selection by bisection, if its ranges are on values that only rise or only fall in its order. A
// client that polls sends a new bound each time, so a list for each bound would cost the whole table for each call.
//
//	?since=40, ?since=41 and ?before=90 are all stretches of the one list that is ordered by id
func (t *Table) stretch(selection *Selection, indexed *Term) (rows []*Row, ok bool) {
	if !slices.ContainsFunc(selection.Terms, isBound) {
		return nil, false
	}
	unbounded := &Selection{Table: t, Terms: slices.DeleteFunc(slices.Clone(selection.Terms), isBound), Order: selection.Order}
	signature := unbounded.signature()
	whole := t.list(signature, unbounded, indexed)
	rows = whole
	for _, term := range selection.Terms {
		if !isBound(term) {
			continue
		}
		path := term.Paths[0]
		run := cached(&t.cache.mu, &t.cache.trends, signature+" along "+path.id(), func() trend {
			t.weighList(nil)
			return trendOf(whole, path)
		})
		if !run.orders(term.Values[0]) {
			return nil, false
		}
		keepsHigh := term.Op == Gt || term.Op == Ge
		if keepsHigh == run.rises {
			rows = rows[sort.Search(len(rows), func(i int) bool { return term.matches(rows[i]) }):]
		} else {
			rows = rows[:sort.Search(len(rows), func(i int) bool { return !term.matches(rows[i]) })]
		}
	}
	return slices.Clip(rows), true
}

// isBound reports whether a term is one plain range, such as id > 40.
func isBound(term Term) bool {
	return term.Op.IsRange() && !term.Not && len(term.Paths) == 1 && len(term.Values) == 1
}

// orders reports whether a bound compares with the values in the way that they compare with each other.
func (r trend) orders(bound string) bool {
	return (r.rises || r.falls) && lengthAsText(bound) == r.length
}

// lengthAsText is 0 for a number and -1 for the empty text. Texts for which it is the same compare by one rule.
func lengthAsText(text string) int {
	if text == "" {
		return -1
	}
	if _, isNumber := parseDecimal(text); isNumber {
		return 0
	}
	return len(text)
}

func trendOf(rows []*Row, path Path) trend {
	run := trend{rises: true, falls: true}
	var last Value
	for _, row := range rows {
		v, ok := onlyScalarAt(row, path)
		if !ok {
			return trend{}
		}
		if !last.Exists() {
			run.length, last = lengthAsText(v.Text()), v
		}
		order := compareScalar(v, last.Text())
		run.rises, run.falls = run.rises && order >= 0, run.falls && order <= 0
		if !run.orders(v.Text()) {
			return trend{}
		}
		last = v
	}
	return run
}

// onlyScalarAt returns what a term tests in a row, if that is one value and not null.
func onlyScalarAt(row *Row, path Path) (only Value, ok bool) {
	several := row.anyAt(path, func(v Value) bool {
		second := only.Exists()
		only = v
		return second
	})
	return only, !several && only.IsScalar() && only.Kind() != jsonview.Null
}
