package graph

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A List says how a field's arguments choose among its rows. An argument that it does not mention has its usual meaning.
type List struct {
	// Many says that the field shows any number of rows, rather than one.
	Many bool
	// Meanings holds what was learned of single arguments.
	Meanings map[string]Meaning
	// Orders holds what the names of orders such as NEWEST stand for.
	Orders map[string][]model.SortKey
	// Default picks the rows that are listed unless an argument tests the same column.
	Default *model.Term
	// Order is the default order, which with BreaksTies also follows any other. Collation has the flags of every sort key.
	Order      []model.SortKey
	BreaksTies bool
	Collation  model.SortKey
	// Limit is the default page size, and MaxLimit the largest. Zero is none.
	Limit, MaxLimit int
	// ZeroIsAll says that a page size of 0 asks for every row, and FromZero that pages count from 0.
	ZeroIsAll, FromZero bool
	// Unseen is how many rows it counts that no recording showed.
	Unseen int
	// Unexplained says that no rule gives its rows.
	Unexplained bool
	Cursors     *Cursors
	// Owners holds the rows whose whole list was shown. It is nil if some root shows all the rows that the field may list.
	Owners map[string]bool
}

// A Meaning is what an argument does. The zero value says that no rule gives that.
type Meaning struct {
	// Test is applied with the argument's value.
	Test *model.Term
	// Harmless holds the values with which it was seen to change nothing.
	Harmless []string
}

// A Role is what an argument usually does, by its name.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	Filters
	Sorts
	Directs
	Limits
	LimitsFromEnd
	Skips
	Numbers
	StartsAfter
	EndsBefore
	// Holds is an object of further arguments, such as "pagination".
	Holds
)

var roleNames = [...]string{
	Filters:       "where filter filters condition conditions criteria by pkcolumns",
	Sorts:         "orderby order sort sortby sorting sortfield sortkey ordering orderfield",
	Directs:       "direction orderdirection orderbydirection sortdirection sortorder sortdir dir reverse",
	Limits:        "first take limit pagesize perpage size top count max",
	LimitsFromEnd: "last",
	Skips:         "skip offset start",
	Numbers:       "page pagenumber",
	StartsAfter:   "after cursor nexttoken pagetoken",
	EndsBefore:    "before",
	Holds:         "pagination paging paginate options input params args query page slice",
}

// RoleOf returns the usual role of an argument that has some value.
func RoleOf(name string, v Value) Role {
	if member, isMember := FilterMember(name); isMember && isOneOf(member, "orderby") {
		return Sorts
	} else if isMember {
		return NoRole
	}
	if v.Kind() == jsonview.Object && isOneOf(name, roleNames[Holds]) {
		return Holds
	}
	if _, isDirection := direction(v.Text()); isDirection && v.IsScalar() && isOneOf(name, roleNames[Sorts]) {
		return Directs
	}
	for role := Filters; role < Holds; role++ {
		if isOneOf(name, roleNames[role]) && (role != Filters || !v.IsScalar()) {
			return role
		}
	}
	return NoRole
}

// Flatten returns a field's arguments, with those of any holder in its place, and each member of a filter as one of its
// own. It leaves out the others that are null.
//
//	{page: {size: 5}, where: {year: 1990}} has size and where.year
func Flatten(arguments Value) (flat Object) {
	for name, v := range arguments.Members() {
		switch role := RoleOf(name, v); {
		case role == Holds:
			flat = append(flat, Flatten(v)...)
		case role == Filters && v.Kind() == jsonview.Object:
			for member, operand := range v.Members() {
				flat = append(flat, model.Cell{Column: name + "." + member, Value: operand})
			}
		case v.Kind() != jsonview.Null:
			flat = append(flat, model.Cell{Column: name, Value: v})
		}
	}
	return flat
}

// FilterMember returns the last part of a name that [Flatten] gave, and whether that was a member of a filter.
func FilterMember(name string) (member string, is bool) {
	at := strings.IndexByte(name, '.')
	return name[at+1:], at >= 0
}

// OrderOf spells the arguments that set a list's order, and reports whether the others leave it to start at its first row.
func OrderOf(arguments Value) (order string, isFromStart bool) {
	isFromStart = true
	for _, argument := range Flatten(arguments) {
		switch RoleOf(argument.Column, argument.Value) {
		case Sorts, Directs:
			order += string(model.ArrayOf(Each(argument.Value)).AppendCompact(nil, 0))
		case Skips, Numbers, StartsAfter, LimitsFromEnd:
			isFromStart = false
		}
	}
	return order, isFromStart
}

// A Page is the rows that a field shows.
type Page struct {
	Type *Type
	Rows []*model.Row
	// Total counts all the matches, and Offset those before the page. Limit is model.NoLimit if there is none.
	Total, Offset, Limit int
	Arguments            Value
	// Order spells the arguments that set the order.
	Order string

	isList    bool
	firstPage int
	cursors   *Cursors
}

// A query is what some arguments ask of a list.
type query struct {
	tests []test
	// tested holds the columns that the tests are of.
	tested []string
	given  [Holds]Value
}

// Page returns the rows that a field of a row leads to. The row is nil for a root.
func (r *Run) Page(f *Field, parent *model.Row, arguments Value) (*Page, error) {
	if f.Target == nil || f.List.Unexplained {
		return nil, errors.New("no rule gives the field " + f.Name + ", so only its recorded arguments are answered")
	}
	page, err := r.pageOf(f, f.Target, parent, arguments)
	for _, other := range f.Others {
		if err == nil && len(page.Rows) > 0 {
			break
		}
		if found, otherErr := r.pageOf(f, other, parent, arguments); otherErr == nil {
			page, err = found, nil
		}
	}
	return page, err
}

func (r *Run) pageOf(f *Field, t *Type, parent *model.Row, arguments Value) (*Page, error) {
	l := f.List
	q, err := r.read(l, t, arguments)
	if err != nil {
		return nil, err
	}
	rows, err := r.linked(f, t, parent, q.key())
	if err != nil {
		return nil, err
	}
	if l.Default != nil && !slices.Contains(q.tested, l.Default.Paths[0][0]) {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row *model.Row) bool { return !model.Match(row, []model.Term{*l.Default}) })
	}
	matches, err := keep(rows, allOf(q.tests))
	if err != nil {
		return nil, err
	}
	p := &Page{Type: t, Total: len(matches), Arguments: arguments, isList: l.Many, firstPage: 1, cursors: l.Cursors}
	p.Order, _ = OrderOf(arguments)
	order, err := l.order(t, q.given[Sorts], q.given[Directs])
	if err != nil {
		return nil, err
	}
	if err := r.sortRows(t, matches, order); err != nil {
		return nil, err
	}
	if err := p.cut(l, q, matches); err != nil {
		return nil, err
	}
	if len(q.tests) == 0 && l.Unseen > 0 {
		if p.Limit < 0 || len(p.Rows) < p.Limit {
			return nil, fmt.Errorf("the capture does not show %d of the rows of %s", l.Unseen, f.Name)
		}
		p.Total += l.Unseen
	}
	return p, nil
}

// key returns the key that a query asks for, if it does no more. It spares a lookup the other rows.
func (q *query) key() string {
	if len(q.tests) != 1 {
		return ""
	}
	return q.tests[0].key
}

// read sorts a field's arguments by what they do.
func (r *Run) read(l *List, t *Type, arguments Value) (*query, error) {
	q := &query{}
	c := &compiler{Run: r}
	for _, argument := range Flatten(arguments) {
		name, v := argument.Column, argument.Value
		meaning, isLearned := l.Meanings[name]
		role := RoleOf(name, v)
		var one test
		var err error
		switch {
		case slices.Contains(meaning.Harmless, v.Raw()):
			continue
		case meaning.Test != nil:
			one = c.learned(*meaning.Test, v)
		case isLearned:
			return nil, fmt.Errorf("no rule gives what the argument %s does, so only its recorded values are answered", name)
		case arguments.Get(name).Exists() && !r.takes(name, role):
			return nil, fmt.Errorf("the capture does not show what the argument %s does", name)
		case role == Filters:
			one, err = c.filter(t, t.Fields, v)
		case role == NoRole:
			member, _ := FilterMember(name)
			one, err = c.member(t, t.Fields, member, v)
		default:
			q.given[role] = v
			continue
		}
		if err != nil {
			return nil, err
		}
		q.tests = append(q.tests, one)
	}
	q.tested = c.tested
	return q, nil
}

// takes reports whether lists take an argument: some list was sent it, or it has a usual name for a role that no other has.
func (r *Run) takes(name string, role Role) bool {
	if r.Arguments[name] || role == NoRole {
		return r.Arguments[name]
	}
	for other := range r.Arguments {
		if isOneOf(other, roleNames[role]) {
			return false
		}
	}
	return true
}

// linked returns the rows that a field leads to before its arguments apply. The caller must not change them.
func (r *Run) linked(f *Field, t *Type, parent *model.Row, key string) ([]*model.Row, error) {
	var keys []Value
	switch {
	case f.Link == AllRows && key == "":
		return r.intact(t, r.State.Rows(t.Table)), nil
	case f.Link == AllRows:
		keys = []Value{model.Str(key)}
	case f.Link == FixedRow:
		keys = []Value{model.Str(f.Fixed)}
	case f.Link == Inverse:
		terms := []model.Term{model.Equals(model.Path{f.Column}, parent.Key)}
		rows, _ := r.State.Select(&model.Selection{Table: t.Table, Terms: terms, Limit: model.NoLimit})
		return r.intact(t, rows), nil
	default:
		held, err := r.cell(f, parent)
		if err != nil {
			return nil, err
		}
		keys = Each(held)
	}
	var rows []*model.Row
	for _, key := range keys {
		if row := r.State.Row(t.Table, key.Text()); row != nil {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// intact leaves out the rows that joined one which is gone.
func (r *Run) intact(t *Type, rows []*model.Row) []*model.Row {
	if !t.Joins {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row *model.Row) bool { return r.dangling(t, row.Get) != nil })
}

// dangling returns a link for which some columns name a row that is not there, or nil.
func (r *Run) dangling(t *Type, get func(column string) Value) *Field {
	var first *Field
	for _, f := range t.Columns {
		if f.Target == nil || first != nil && first.Column < f.Column {
			continue
		}
		if slices.ContainsFunc(Each(get(f.Column)), func(key Value) bool { return r.State.Row(f.Target.Table, key.Text()) == nil }) {
			first = f
		}
	}
	return first
}

// cut gives the page the matches that a query's window leaves.
func (p *Page) cut(l *List, q *query, matches []*model.Row) error {
	var n [Holds]int
	for _, role := range []Role{Limits, LimitsFromEnd, Skips, Numbers} {
		v := model.Cast(q.given[role], jsonview.Number)
		given, isInteger := v.Int()
		if role == Limits && given == -1 {
			n[role] = model.NoLimit
			continue
		}
		if v.Exists() && (!isInteger || given < 0 || given > math.MaxInt32) {
			return fmt.Errorf("the capture does not show what %s does as a page's size or place", v.Raw())
		}
		n[role] = int(given)
	}
	p.Limit = model.NoLimit
	if l.Limit > 0 && !q.given[LimitsFromEnd].Exists() {
		p.Limit = l.Limit
	}
	if q.given[Limits].Exists() {
		p.Limit = n[Limits]
	}
	if p.Limit == 0 && l.ZeroIsAll {
		p.Limit = model.NoLimit
	}
	if l.MaxLimit > 0 && p.Limit > l.MaxLimit {
		p.Limit = l.MaxLimit
	}
	if l.FromZero {
		p.firstPage = 0
	}
	from, to, err := p.between(matches, q.given[StartsAfter], q.given[EndsBefore])
	if err != nil {
		return err
	}
	from += n[Skips] + max(n[Numbers]-p.firstPage, 0)*max(p.Limit, 0)
	if p.Limit >= 0 {
		to = min(to, from+p.Limit)
	}
	if q.given[LimitsFromEnd].Exists() {
		from = max(from, to-n[LimitsFromEnd])
	}
	p.Offset, p.Rows = from, matches[min(from, to):to]
	return nil
}
