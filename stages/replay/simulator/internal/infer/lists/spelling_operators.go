package lists

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A vocabulary is the operators that usually come with one kind of punctuation: for every field, for text, and seldom.
type vocabulary struct{ always, text, rare []string }

var (
	// filters[year][$eq]. A list is written with an index for each item.
	dollarOperators = vocabulary{
		always: []string{"eq", "ne"},
		text:   []string{"contains", "containsi", "startsWith"},
		rare:   []string{"null", "in][0", "in][1", "in][2", "notNull"},
	}
	// filter[year][_eq]
	underscoreOperators = vocabulary{
		always: []string{"eq", "neq", "in"},
		text:   []string{"contains", "icontains", "starts_with"},
		rare:   []string{"null", "nnull", "nin"},
	}
	// filter[year][eq]
	prefixedOperators = vocabulary{always: []string{"eq", "ne", "in"}, text: []string{"contains", "like"}, rare: []string{"null"}}
	// year__in
	doubleUnderscoreOperators = vocabulary{
		always: []string{"in"},
		text:   []string{"icontains", "contains", "iexact", "startswith"},
		rare:   []string{"isnull"},
	}
	// year_ne
	plainOperators = vocabulary{always: []string{"ne", "in"}, text: []string{"like", "contains"}, rare: []string{"neq"}}

	rangeOperators        = []string{"gt", "gte", "lt", "lte"}
	leadingRangeOperators = []string{"min", "max", "gt", "lt"}
)

func (s spelling) vocabulary() vocabulary {
	switch {
	case strings.HasSuffix(s.between, "$"):
		return dollarOperators
	case s.before != "" && strings.HasSuffix(s.between, "_"):
		return underscoreOperators
	case s.before != "":
		return prefixedOperators
	case s.between == "__":
		return doubleUnderscoreOperators
	}
	return plainOperators
}

// operators returns the words that go with the spelling's own, the commonest first, for a field of some kind.
// ranged says that the field's values have an order.
func (s spelling) operators(kind jsonview.Kind, ranged bool) []string {
	switch {
	case s.leading && ranged:
		return append([]string{s.operator}, leadingRangeOperators...)
	case s.leading || s.operator == "":
		return []string{s.operator}
	}
	if other, paired := opposite(s.operator); paired {
		if !ranged {
			return nil
		}
		return []string{s.operator, other}
	}

	usual := s.vocabulary()
	var forKind []string
	if ranged {
		forKind = rangeOperators
	} else if kind == jsonview.String {
		forKind = usual.text
	}
	all := slices.Concat(usual.always, forKind, usual.rare)
	own, _ := model.Operator(s.operator)
	suitsField := ranged || own.Op == model.Eq || (kind == jsonview.String && !own.Op.IsComparison())
	if !suitsField {
		return all
	}
	return append([]string{s.operator}, pick.Filter(all, func(word string) bool { return word != s.operator })...)
}

// rangeEnds holds the words for the two ends of a range.
var rangeEnds = [][2]string{
	{"after", "before"}, {"since", "until"}, {"from", "to"}, {"start", "end"}, {"min", "max"}, {"After", "Before"}, {"From", "To"},
}

// opposite returns the name of the other end of a range, as "created_before" is for "created_after".
func opposite(name string) (string, bool) {
	for _, ends := range rangeEnds {
		for i, end := range ends {
			if rest, ok := strings.CutSuffix(name, end); ok {
				return rest + ends[1-i], true
			}
			if rest, ok := strings.CutPrefix(name, end); ok {
				return ends[1-i] + rest, true
			}
		}
	}
	return "", false
}
