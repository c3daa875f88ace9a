package graph

import (
	"errors"
	"fmt"
	"math"
	"slices"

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
	// Default is a filter that applies unless an argument tests the same column, such as "archived is false".
	Default *model.Term
	// Order is the default order. With BreaksTies, it also orders the ties of any other. Collation holds only the
	// flags, such as Cased, that every sort key gets.
	Order      []model.SortKey
	BreaksTies bool
	Collation  model.SortKey
	// Limit is the default page size, and MaxLimit the largest. Zero is none.
	Limit, MaxLimit int
	// ZeroIsAll says that a page size of 0 asks for every row, and FromZero that pages count from 0.
	ZeroIsAll, FromZero bool
	// Unseen is how many rows its total includes that no recording showed.
	Unseen int
	// Unexplained says that no rule gives its rows.
	Unexplained bool
	Cursors     *Cursors
	// Owners holds the rows whose whole list was shown. It is nil if some root shows all the rows that the field may list.
	Owners map[string]bool
}

// A Meaning is what an argument does. The zero value says that this is not known.
type Meaning struct {
	// Test is applied with the argument's value.
	Test *model.Term
	// Harmless holds the values with which it was seen to change nothing.
	Harmless []string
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
	// given holds the other arguments, by role.
	given [Holds]Value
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

// key returns the key that a query asks for, if that is its only test. A lookup then need not scan the table.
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

// takes reports whether lists take an argument: some list was sent it, or it is a usual name for a role that no recorded
// argument has.
//
//	"skip" is taken though it was never sent, unless "offset" was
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

// cut applies a query's page size, offset, page number and cursors to the matches.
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
