package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// An Op is a test of a row's value.
type Op uint8

// The operators. Those from Contains to Like ignore case.
const (
	Eq Op = iota
	Gt
	Ge
	Lt
	Le
	Contains
	StartsWith
	EndsWith
	// Alike is Eq in any case.
	Alike
	// LinksTo holds for a URL that is the value, or has it for its last segment.
	LinksTo
	// Like takes a pattern with % or * for any text, or with ^ and $ for the ends; any other text is looked for.
	Like
	// Filled holds for a value that is not blank, and Present for one that is not null.
	Filled
	Present
	// AllOf and AnyOf join other terms. With none, AllOf always holds and AnyOf never does.
	AllOf
	AnyOf
)

var opNames = [...]string{
	Eq: "=", Gt: ">", Ge: ">=", Lt: "<", Le: "<=",
	Contains: "contains", StartsWith: "starts with", EndsWith: "ends with",
	Alike: "is, in any case,", LinksTo: "links to", Like: "is like",
	Filled: "is filled", Present: "is present", AllOf: "and", AnyOf: "or",
}

func (o Op) String() string { return opNames[o] }

// IsRange reports whether the operator is one of >, >=, < and <=.
func (o Op) IsRange() bool { return o == Gt || o == Ge || o == Lt || o == Le }

// IsComparison reports whether the operator is = or a range. The others look inside text, test presence or join terms.
func (o Op) IsComparison() bool { return o == Eq || o.IsRange() }

func (o Op) testsPresence() bool { return o == Filled || o == Present }
func (o Op) joinsTerms() bool    { return o == AllOf || o == AnyOf }

// accepts reports whether a range operator holds, given how the value compares with the bound: -1, 0 or 1.
func (o Op) accepts(order int) bool {
	switch o {
	case Gt:
		return order > 0
	case Ge:
		return order >= 0
	case Lt:
		return order < 0
	case Le:
		return order <= 0
	}
	return false
}

// A Term is a test of a row. It holds if a scalar at any of its paths meets any of its values. With no paths, it looks
// at every column that is not hidden.
//
//	title or summary contains sea
type Term struct {
	Op     Op
	Not    bool
	Paths  []Path
	Values []string
	// Terms holds what AllOf or AnyOf joins.
	Terms []Term
}

// Equals returns the term that a path has one of these texts.
func Equals(path Path, texts ...string) Term { return Term{Paths: []Path{path}, Values: texts} }

func (t Term) String() string {
	text := strings.TrimSpace(joinStrings(t.Paths, " or ") + " " + t.Op.String() + " " + strings.Join(t.Values, " or "))
	if t.Not {
		return "not " + text
	}
	return text
}

// negated returns the opposite term.
func (t Term) negated() Term {
	t.Not = !t.Not
	return t
}

// column returns the column that the term's first path starts with.
func (t *Term) column() string { return t.Paths[0][0] }

// isIndexable reports whether an index of one path gives the rows that match.
func (t *Term) isIndexable() bool { return t.Op == Eq && !t.Not && len(t.Paths) == 1 }

// Match reports whether a row meets every term.
func Match(row *Row, terms []Term) bool {
	for i := range terms {
		if !terms[i].matches(row) {
			return false
		}
	}
	return true
}

func (t *Term) matches(row *Row) bool { return t.holds(row) != t.Not }

// holds is matches without regard to Not.
func (t *Term) holds(row *Row) bool {
	switch {
	case t.Op == AllOf:
		return Match(row, t.Terms)
	case t.Op == AnyOf:
		return slices.ContainsFunc(t.Terms, func(inner Term) bool { return inner.matches(row) })
	case len(t.Paths) == 0:
		return t.holdsInAnyColumn(row)
	}
	for _, path := range t.Paths {
		if row.anyAt(path, t.admits) {
			return true
		}
	}
	return false
}

func (t *Term) holdsInAnyColumn(row *Row) bool {
	for column, v := range row.All {
		if !IsHidden(column) && anyScalar(v, t.admits) {
			return true
		}
	}
	return false
}

// admits tests one scalar.
func (t *Term) admits(v Value) bool {
	switch t.Op {
	case Eq:
		return slices.Contains(t.Values, equalityText(v))
	case Filled:
		return !IsBlank(v)
	case Present:
		return v.Kind() != jsonview.Null
	}
	if v.Kind() == jsonview.Null {
		return false // As in SQL, null is in no range and contains nothing.
	}
	for _, value := range t.Values {
		if t.Op.meets(v, value) {
			return true
		}
	}
	return false
}

// meets applies a range or a text operator.
func (o Op) meets(v Value, operand string) bool {
	if o.IsRange() {
		return o.accepts(compareScalar(v, operand))
	}
	return matchesText(o, strings.ToLower(v.Text()), strings.ToLower(operand))
}
