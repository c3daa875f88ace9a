package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// spellings gives the model's word for the operators that only GraphQL APIs spell so.
var spellings = map[string]string{
	"equalto": "eq", "distinctfrom": "ne", "greaterthanorequalto": "gte", "greaterthanequal": "gte", "greaterthanorequal": "gte",
	"lessthanorequalto": "lte", "lessthanequal": "lte", "lessthanorequal": "lte", "includes": "contains", "beginswith": "startswith",
	"neq": "ne", "anyof": "in", "oneof": "in",
}

// operator reads a word such as notEqualTo or includesInsensitive.
func operator(word string, ignoresCase bool) (term model.Term, ok bool) {
	folded, isInsensitive := strings.CutSuffix(model.Fold(word), "insensitive")
	if rest, negated := strings.CutPrefix(folded, "not"); negated && spellings[rest] != "" {
		folded = "not" + spellings[rest]
	}
	term, ok = model.Operator(cmp.Or(spellings[folded], folded))
	if term.Op == model.Eq && (ignoresCase || isInsensitive) {
		term.Op = model.Alike
	}
	return term, ok
}

// compare reads one operator and its operand.
func (c *compiler) compare(t *Type, f *Field, word string, operand Value, ignoresCase bool) (test, error) {
	if isOneOf(word, "between") && operand.Len() == 2 {
		var ends Object
		ends.Set("gte", operand.Index(0))
		ends.Set("lte", operand.Index(1))
		return c.field(t, f, ends.Value())
	}
	term, known := operator(word, ignoresCase)
	if !known {
		return test{}, fmt.Errorf("the capture does not show what the operator %s does", word)
	}
	testsPresence := term.Op == model.Present || term.Op == model.Filled
	if testsPresence && operand.Raw() == "false" {
		term.Not = !term.Not
	}
	if operand.Kind() == jsonview.Null {
		term.Op, term.Not, testsPresence = model.Present, !term.Not, true
	}
	for _, v := range Each(operand) {
		term.Values = append(term.Values, v.Text())
	}
	const column = "value"
	term.Paths = []model.Path{{column}}
	// The model's operators for text ignore case. These two do not, since _ilike and includesInsensitive are for that.
	isCased := (word == "_like" || word == "includes") && len(term.Values) == 1
	result := test{holds: func(row *model.Row) (bool, error) {
		v, err := c.operand(f, row)
		if err != nil || v.Kind() == jsonview.Null && !testsPresence {
			return false, err // As in SQL, null is neither equal nor unequal to anything.
		}
		if isCased && !hasPieces(v.Text(), term.Values[0]) {
			return false, nil
		}
		return model.Match(&model.Row{Cells: []model.Cell{{Column: column, Value: v}}}, []model.Term{term}), nil
	}}
	equalsOneValue := term.Op == model.Eq && !term.Not && len(term.Values) == 1
	if equalsOneValue && f.Column == t.Key && f.Target == nil {
		result.key = term.Values[0]
	}
	return result, nil
}

// hasPieces reports whether a text has all that a pattern spells out, in the same case.
func hasPieces(text, pattern string) bool {
	return !slices.ContainsFunc(strings.Split(pattern, "%"), func(piece string) bool { return !strings.Contains(text, piece) })
}

// operand returns what a filter compares for a field: its value, or the keys of the rows that it leads to.
func (c *compiler) operand(f *Field, row *model.Row) (Value, error) {
	if f.Target == nil || f.Link != Inverse {
		return c.cell(f, row)
	}
	rows, err := c.linked(f, f.Target, row, "")
	keys := make([]Value, len(rows))
	for i, child := range rows {
		keys[i] = model.Str(child.Key)
	}
	return model.ArrayOf(keys), err
}
