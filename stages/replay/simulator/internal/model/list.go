package model

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A List turns a query into a selection.
type List struct {
	Table *Table
	// Links ties the rows to the path's parameters.
	Links []Link
	// Defaults apply unless the query speaks of the same column.
	Defaults []Term
	// Order is the default order, and breaks the ties of any other. Collation holds the flags of every sort key.
	Order     []SortKey
	Collation SortKey
	// Limit is the default page size, PagedLimit the one when a page is asked for, and MaxLimit the largest. Zero is none.
	Limit, PagedLimit, MaxLimit int
	// Unseen is how many rows the list counts that no recording showed.
	Unseen int
	// FirstPage is the number of the first page.
	FirstPage int
	Params    map[string]*Param
	// InBody says that the members of the body are parameters too.
	InBody bool
	// Cursors gives the offset that each recorded page token stands for, and Tokens one token for each such offset.
	// Other tokens are spelled as TokenLike is.
	Cursors   map[string]int
	Tokens    map[int]string
	TokenLike string
}

// A Link ties rows to one of the path's parameters.
type Link struct {
	Step int
	// Child is the path in the rows that repeats a value at the path Parent of the step's row. With no Parent, it
	// repeats the parameter itself.
	Child, Parent Path
}

func (l *Link) term(request *Request, found []*Row) Term {
	if l.Parent == nil || found[l.Step] == nil {
		return Equals(l.Child, request.Args[l.Step])
	}
	return Equals(l.Child, found[l.Step].Texts(l.Parent)...)
}

// A Role is what a query parameter does.
type Role uint8

// The roles.
const (
	InertRole Role = iota
	// FilterRole compares a field with the value. OperandRole finds the operator in the value, as in "gte.5".
	FilterRole
	OperandRole
	// SearchRole looks for words, and WhereRole reads a filter that is written as JSON or as an expression.
	SearchRole
	WhereRole
	// FixedRole stands for some terms and an order, whatever its value.
	FixedRole
	// PickRole lists the rows that it names, in that order.
	PickRole
	// ListedByRole keeps the rows that a row of another table refers to.
	ListedByRole
	SortRole
	DirectionRole
	ReverseRole
	LimitRole
	OffsetRole
	EndRole
	PageRole
	// AfterRole names the last row of the page before, and CursorRole is a token that an answer gave.
	AfterRole
	CursorRole
	KeepRole
	ExpandRole
)

func (r Role) String() string {
	return [...]string{
		"changes nothing", "filters by", "filters, with an operator in its value, by", "searches", "is a filter expression",
		"stands for", "picks rows by", "names the row that refers to the rows", "names the order", "gives the direction", "reverses the order", "is the page size",
		"is the offset", "is the end of the page", "is the page number", "names the row before the page", "is a page token",
		"cuts the rows to some fields", "expands references",
	}[r]
}

// A Param is the meaning of one query name.
type Param struct {
	Role Role
	// Term is the test that a filter or search makes, less its values. Kind is that of the field.
	Term Term
	Kind jsonview.Kind
	// Every says that a row must meet each of several values, rather than one.
	Every bool
	// Terms and Order are what a FixedRole stands for. With neither, it lifts the defaults.
	Terms []Term
	Order []SortKey
	// Holder is the reference that a ListedByRole follows, or that leads to the rows which a filter tests.
	Holder *Relation
	// Nested says that the name is a path into a filter, as filters[$or][0][year][$gt] is.
	Nested bool
	// Descending is the direction of a sort that names none.
	Descending bool
	// Into is the member that expansions go in, and Extra the members that a cut always keeps.
	Into  string
	Extra []string
	// Cases gives other meanings to some values.
	Cases map[string]*Param
}

func (p *Param) String() string {
	text := p.Role.String()
	switch p.Role {
	case FilterRole, OperandRole, SearchRole, PickRole:
		if p.Holder != nil {
			text += " its " + p.Holder.From.String() + "'s"
		}
		text += " " + strings.TrimSuffix(strings.TrimSuffix(p.Term.String(), " ="), "contains")
	case FixedRole:
		if parts := strings.TrimSpace(joinStrings(p.Terms, " and ") + " " + joinStrings(p.Order, ", ")); parts != "" {
			text += " " + parts
		} else {
			text = "lifts the default filter"
		}
	}
	for _, value := range slices.Sorted(maps.Keys(p.Cases)) {
		text += "; " + strconv.Quote(value) + " " + p.Cases[value].String()
	}
	return strings.TrimSpace(text)
}

// A Page is a list as one call sees it.
type Page struct {
	Selection
	List    *List
	Rows    []*Row
	Matches int
	// Unasked holds the terms that apply with no query.
	Unasked []Term
	Shape   Shape
	// Numbered says that the page was asked for by its number.
	Numbered bool
	// All says that the page size was given as "all".
	All bool
}

func (p *Page) more() bool { return p.Offset+len(p.Rows) < p.Matches }

func (p *Page) number() int {
	if p.Limit <= 0 {
		return p.List.FirstPage
	}
	return p.Offset/p.Limit + p.List.FirstPage
}

func (p *Page) count() int {
	if p.Limit <= 0 {
		return min(p.Matches, 1)
	}
	return (p.Matches + p.Limit - 1) / p.Limit
}

// Pairs returns the parameters of a request to the list.
func (l *List) Pairs(request *Request) []evidence.QueryPair {
	if !l.InBody {
		return request.Pairs
	}
	pairs := slices.Clone(request.Pairs)
	for name, v := range request.JSON.Members() {
		if v.Kind() != jsonview.Null {
			pairs = append(pairs, evidence.QueryPair{Name: name, Value: v.Text()})
		}
	}
	return pairs
}

// Page evaluates a request to a list. found holds the rows that the path's parameters name.
func (s *State) Page(l *List, request *Request, found []*Row) *Page {
	q := query{state: s, list: l, limit: unset, page: unset, end: unset}
	for i := range l.Links {
		q.terms = append(q.terms, l.Links[i].term(request, found))
	}
	p := &Page{List: l, Unasked: slices.Concat(q.terms, l.Defaults)}
	q.read(l.Pairs(request))
	p.Selection, p.Shape, p.Numbered, p.All = q.selection(), q.shape, q.page != unset, q.all
	if q.picked != nil {
		p.Rows, p.Matches = q.picked, len(q.picked)
		return p
	}
	if q.after != "" {
		all, _ := s.Select(&Selection{Table: l.Table, Terms: p.Terms, Order: p.Order, Limit: NoLimit})
		p.Offset = slices.IndexFunc(all, func(row *Row) bool { return row.Key == q.after }) + 1
	}
	p.Rows, p.Matches = s.Select(&p.Selection)
	if len(q.terms) == 0 && len(q.lifted) == 0 {
		p.Matches += l.Unseen
	}
	return p
}

// cursorAt returns a token for an offset: the hint, a recorded one, or else a fresh one. The state remembers it.
func (s *State) cursorAt(p *Page, offset int, hint string) string {
	token := cmp.Or(hint, p.List.Tokens[offset])
	if token == "" {
		token = s.draw(p.List.TokenLike)
	}
	if s.cursors == nil {
		s.cursors = map[string]int{}
	}
	if _, known := s.cursors[token]; !known {
		const entry = 128
		s.bytes += entry
	}
	s.cursors[token] = offset
	return token
}

// isPastEnd reports whether the page was asked for by a number that is beyond the last.
func (p *Page) isPastEnd() bool { return p.Numbered && len(p.Rows) == 0 && p.Matches > 0 }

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
