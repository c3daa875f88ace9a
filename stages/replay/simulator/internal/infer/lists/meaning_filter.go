package lists

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// maxMeanings is how many meanings of a name, or of a value, are searched for. It is a cap on work.
const maxMeanings = 48

var filterByRows = meaningRule{
	Rule: decide.Rule{
		Name:    "filter-by-rows",
		Doc:     "a name filters by any field and operator that all the rows which it listed meet",
		Example: `GET /books?by=Austen => those with "author": "Austen"`,
	},
	apply: func(d doubtfulName) (all []model.Param) {
		if !pick.Some(d.calls, hasRows) {
			return nil // Every filter fits an empty list.
		}
		for _, term := range d.comparisons() {
			if d.proposed+len(all) < maxMeanings && d.rowsMeet(term) {
				all = append(all, model.Param{Role: model.FilterRole, Term: term, Kind: kindAt(d.fit.table, term.Paths[0])})
			}
		}
		return all
	},
}

// rowsMeet reports whether each call's rows meet a comparison with the value that the call gave the name.
func (d doubtfulName) rowsMeet(term model.Term) bool {
	return pick.Every(d.calls, func(c *facts.ListCall) bool {
		value := pick.First(c.Pairs, func(pair evidence.QueryPair) bool { return pair.Name == d.name }).Value
		term.Values = append(strings.Split(value, ","), strings.Trim(value, `"`))
		return d.current.Cases[value] != nil || meets(c, term)
	})
}

// comparisons returns what the name may compare its value with, and how, the likeliest first.
func (d doubtfulName) comparisons() (terms []model.Term) {
	const maxOwnOperators = 3 // A cap on work: how many are tried on the name's own field before any other field.
	t := d.fit.table
	ops := likelyOperators(d.name)
	field, isField := t.Attribute(d.name)
	if isField {
		for _, op := range pick.AtMost(ops, maxOwnOperators) {
			terms = append(terms, model.Term{Op: op, Paths: []model.Path{field.Path}})
		}
	}

	given := kindOfValues(d.fit.values[d.name])
	maySearch := !given.numbers && !given.times && (isField || words.Titles.Has(d.name))
	paths := d.likelyPaths()
	for _, op := range ops {
		if op == model.Contains && maySearch {
			if texts := searchPaths(t); len(texts) > 0 {
				terms = append(terms, model.Term{Op: op, Paths: texts})
			}
		}
		for _, at := range paths {
			if given.compareWith(t, at, op) {
				terms = append(terms, model.Term{Op: op, Paths: []model.Path{at}})
			}
		}
	}
	return terms
}

// likelyPaths returns the table's paths: first the one that the list goes by, then the one that the name filters so far.
func (d doubtfulName) likelyPaths() []model.Path {
	paths := d.fit.table.Paths
	moveToFront := func(first model.Path) {
		paths = pick.Preferring(paths, func(at model.Path) bool { return slices.Equal(at, first) })
	}
	if filtered := d.current.Term.Paths; len(filtered) > 0 {
		moveToFront(filtered[0])
	}
	if keys := d.fit.list.Order; len(keys) > 0 {
		moveToFront(keys[0].Path)
	}
	return paths
}

var (
	upperBoundWords = words.Of("end max maximum until before to endkey enddate endtime")
	lowerBoundWords = words.Of("start min minimum since after from startkey startdate starttime")
)

// likelyOperators returns the operators that a name may stand for, the likeliest first.
func likelyOperators(name string) []model.Op {
	switch {
	case upperBoundWords.Inside(name):
		return []model.Op{model.Le, model.Lt}
	case lowerBoundWords.Inside(name):
		return []model.Op{model.Ge, model.Gt}
	}
	return []model.Op{model.Eq, model.Contains, model.Like, model.Ge, model.Le, model.Gt, model.Lt, model.StartsWith}
}

// A valueKind says whether a name's values are all numbers or lists of them, and whether some are times.
type valueKind struct{ numbers, times bool }

func kindOfValues(values []string) valueKind {
	return valueKind{
		numbers: pick.Every(values, func(v string) bool {
			return strings.Trim(v, `-.,"0123456789`) == "" && strings.LastIndexByte(v, '-') < 1 // 2026-03 is no number.
		}),
		times: pick.Some(values, func(v string) bool { return layout.IsTime(model.Str(v)) }),
	}
}

// compareWith reports whether it makes sense to compare such values with a field by an operator.
func (k valueKind) compareWith(t *facts.Table, at model.Path, op model.Op) bool {
	kind := kindAt(t, at)
	if kind == jsonview.Bool && op != model.Eq {
		return false
	}
	if kind == jsonview.Number && (!k.numbers || !op.IsComparison()) {
		return false
	}
	return !k.times || pick.Some(t.Values(at), layout.IsTime)
}
