package model

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Role is what a query parameter does.
type Role uint8

// The roles, each with an example.
const (
	InertRole     Role = iota // ?_=1772442001 changes nothing.
	FilterRole                // ?genre=poetry compares a field with the value.
	OperandRole               // ?year=gte.2000 has the operator in the value.
	SearchRole                // ?q=sea looks for words.
	WhereRole                 // ?filter=year>2000 is an expression, or JSON.
	FixedRole                 // ?starred stands for some terms and an order, whatever its value.
	PickRole                  // ?keys=b,a lists the rows that it names, in that order.
	ListedByRole              // /tags?post=7 keeps the rows that a row of another table refers to.
	SortRole                  // ?sort=-year
	DirectionRole             // ?order=desc
	ReverseRole               // ?descending=true
	LimitRole                 // ?per_page=10
	OffsetRole                // ?skip=20
	EndRole                   // ?_end=30 is the offset at which the page ends.
	PageRole                  // ?page=3
	AfterRole                 // ?starting_after=20 names the last row of the page before.
	CursorRole                // ?cursor=b2Zm is a token that an answer gave.
	KeepRole                  // ?fields=id,title
	ExpandRole                // ?expand=author
)

var roleTexts = [...]string{
	InertRole:     "changes nothing",
	FilterRole:    "filters by",
	OperandRole:   "filters, with an operator in its value, by",
	SearchRole:    "searches",
	WhereRole:     "is a filter expression",
	FixedRole:     "stands for",
	PickRole:      "picks rows by",
	ListedByRole:  "names the row that refers to the rows",
	SortRole:      "names the order",
	DirectionRole: "gives the direction",
	ReverseRole:   "reverses the order",
	LimitRole:     "is the page size",
	OffsetRole:    "is the offset",
	EndRole:       "is the end of the page",
	PageRole:      "is the page number",
	AfterRole:     "names the row before the page",
	CursorRole:    "is a page token",
	KeepRole:      "cuts the rows to some fields",
	ExpandRole:    "expands references",
}

func (r Role) String() string { return roleTexts[r] }

// IsFilter reports whether the parameter's value is compared with fields: a filter, an operand or a filter expression.
func (r Role) IsFilter() bool { return r == FilterRole || r == OperandRole || r == WhereRole }

// IsOrdering reports whether the parameter sets the order of the rows.
func (r Role) IsOrdering() bool { return r == SortRole || r == DirectionRole || r == ReverseRole }

// IsNumericPaging reports whether the parameter is a number that places the page: a limit, offset, end or page number.
func (r Role) IsNumericPaging() bool {
	return r == LimitRole || r == OffsetRole || r == EndRole || r == PageRole
}

// IsPaging reports whether the parameter places the page, by a number, a key or a token.
func (r Role) IsPaging() bool { return r.IsNumericPaging() || r == AfterRole || r == CursorRole }

// IsProjection reports whether the parameter changes what is shown of each row: it cuts or expands.
func (r Role) IsProjection() bool { return r == KeepRole || r == ExpandRole }

// IsPresentation reports whether the parameter orders, pages or projects, and so leaves the matches as they are.
func (r Role) IsPresentation() bool { return r.IsOrdering() || r.IsPaging() || r.IsProjection() }

// A Param is the meaning of one query name.
type Param struct {
	Role Role
	// Term is the test that a filter or search makes, less its values. Kind is that of the field.
	Term Term
	Kind jsonview.Kind
	// Every says that a row must meet each of several values, rather than one.
	Every bool
	// Terms and Order are what a FixedRole stands for. With neither, it lifts the list's defaults.
	Terms []Term
	Order []SortKey
	// Via is the reference that a ListedByRole follows, or that leads to the rows which a filter tests.
	Via *Relation
	// Nested says that the name is a path into a filter, as filters[$or][0][year][$gt] is.
	Nested bool
	// Descending is the direction of a sort that names none.
	Descending bool
	// Into is the member that expansions go in, or what the fields of a filter start with. Extra holds the members
	// that a cut always keeps.
	Into  string
	Extra []string
	// Cases gives other meanings to some values, as ?state=all has.
	Cases map[string]*Param
}

// forValue returns the meaning that the name has with one value.
func (p *Param) forValue(value string) *Param {
	if special := p.Cases[value]; special != nil {
		return special
	}
	return p
}

// takesAlternatives reports whether a name that is repeated means any of its values, as ?id=1&id=2 does.
func (p *Param) takesAlternatives() bool { return p.Role == FilterRole && p.Term.Op == Eq && !p.Every }

func (p *Param) String() string {
	text := p.meaning()
	for _, value := range slices.Sorted(maps.Keys(p.Cases)) {
		text += "; " + strconv.Quote(value) + " " + p.Cases[value].String()
	}
	return strings.TrimSpace(text)
}

func (p *Param) meaning() string {
	text := p.Role.String()
	switch p.Role {
	case FilterRole, OperandRole, SearchRole, PickRole:
		if p.Via != nil {
			text += " its " + p.Via.From.String() + "'s"
		}
		// The usual operators go without saying.
		return text + " " + strings.TrimSuffix(strings.TrimSuffix(p.Term.String(), " ="), "contains")
	case FixedRole:
		effect := strings.TrimSpace(joinStrings(p.Terms, " and ") + " " + joinStrings(p.Order, ", "))
		if effect == "" {
			return "lifts the default filter"
		}
		return text + " " + effect
	}
	return text
}
