package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file reads the filters that spell a test out in parts, in an array or an object.

// The folded members in which a clause has its parts.
var (
	clauseFields    = strings.Fields("col column field property attribute path name key")
	clauseOperators = strings.Fields("opr op operator comparator conditiontype")
	clauseOperands  = strings.Fields("value values val")
)

// A clause is a test in parts. Its field is "" if the filter around it names that.
type clause struct {
	field, operator string
	operand         Value
}

// clauseOf returns the clause that a filter is, and whether it is one.
//
//	["year", ">", 2000], {"col": "year", "opr": "gt", "value": 2000} and {"operator": ">", "values": [2000]}
func clauseOf(t *Table, filter Value) (clause, bool) {
	if IsClause(filter) {
		return clause{filter.Index(0).Text(), filter.Index(1).Text(), filter.Index(2)}, true
	}
	field, operator, operand := memberAmong(filter, clauseFields), memberAmong(filter, clauseOperators), memberAmong(filter, clauseOperands)
	telling := operator
	if !operator.Exists() && operand.Exists() {
		telling = field
	}
	if telling.Kind() != jsonview.String {
		return clause{}, false
	}
	if _, isField := t.Attribute(telling.Key()); isField {
		return clause{}, false // In a table of names and values, {"name": "a", "value": 1} tests both.
	}
	return clause{field.Text(), cmp.Or(operator.Text(), "eq"), operand}, true
}

// memberAmong returns an object's first member that has one of some folded names.
func memberAmong(object Value, names []string) Value {
	for name, v := range object.Members() {
		if slices.Contains(names, Fold(name)) {
			return v
		}
	}
	return Value{}
}

// filter returns the clause in the usual form, such as {"year": {"gt": 2000}}.
func (c clause) filter() Value {
	operand := c.operand
	if !operand.Exists() {
		operand = Bool(true) // {"field": "year", "op": "is_null"}
	}
	test := objectOf(c.operator, operand)
	if c.field == "" {
		return test
	}
	return objectOf(c.field, test)
}

// holdsClauses reports whether an array is a filter in parts, rather than texts that are each a filter.
func holdsClauses(array Value) bool { return IsContainer(array.First()) || IsClause(array) }
