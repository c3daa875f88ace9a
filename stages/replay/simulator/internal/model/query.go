package model

import (
	"math"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence"
)

// unset is a number of a query that the request did not give.
const unset = math.MinInt32

// A query gathers what a request's parameters ask of a list.
type query struct {
	state *State
	list  *List

	terms []Term
	// lifted holds the columns whose default terms do not apply.
	lifted []string
	// picks holds the keys of the rows that were named, in order. It has no path unless the request picks rows.
	picks Term

	order []SortKey
	// descending holds the directions that were given apart from the order, one for each key.
	descending []bool
	reverse    bool

	limit, offset, page, end int
	// all says that the limit was given as "all", and after is the key of the row before the page.
	all   bool
	after string

	shape Shape
	// unread holds the parts of the request that were not understood.
	unread []string
}

func newQuery(s *State, l *List) query {
	return query{state: s, list: l, limit: unset, page: unset, end: unset}
}

// read takes in a request's parameters. One that the list does not know changes nothing.
func (q *query) read(pairs []evidence.QueryPair) {
	q.readNested(pairs)
	for i, pair := range pairs {
		p := q.list.Params[pair.Name]
		if member, inQuery := SplitPacked(pair.Name); p == nil && member != inQuery {
			q.cannotRead("parameter", pair.Name) // No report would tell of it, since the tool takes the value that holds it.
		}
		if p == nil || p.Nested {
			continue
		}
		p = p.forValue(pair.Value)
		if !p.takesAlternatives() {
			q.apply(p, pair.Value)
		} else if indexOfPair(pairs, pair.Name) == i {
			q.filter(p, filledValues(pairs, pair.Name)) // The first of a name speaks for all.
		}
	}
}

// cannotRead notes a part of the request that is not understood, such as the "colour" of an "order".
func (q *query) cannotRead(kind, name string) {
	q.unread = append(q.unread, "the "+kind+" "+strconv.Quote(name))
}

// filledValues returns the values of a name that are not empty.
func filledValues(pairs []evidence.QueryPair, name string) []string {
	var values []string
	for _, pair := range pairs {
		if pair.Name == name && pair.Value != "" {
			values = append(values, pair.Value)
		}
	}
	return values
}

// apply takes in one parameter.
func (q *query) apply(p *Param, value string) {
	switch p.Role {
	case FilterRole:
		if value != "" {
			q.filter(p, []string{value})
		}
	case OperandRole:
		q.addFor(p, parseOperand(Attribute{p.Term.Paths[0], p.Kind}, value))
	case SearchRole, WhereRole:
		if p.Role == WhereRole && (p.Via != nil || p.Into != "") {
			q.whereRelated(p, value)
		} else {
			q.where(p, value)
		}
	case FixedRole:
		q.fixed(p)
	case PickRole:
		q.picks.Paths, q.picks.Values = p.Term.Paths, append(q.picks.Values, Names(value)...)
	case ListedByRole:
		referrer := q.state.Row(p.Via.Child, value)
		q.add(Equals(p.Via.To, referrer.Texts(p.Via.From)...))
	case SortRole:
		q.sort(value, p.Descending)
	case DirectionRole:
		for _, word := range Names(value) {
			q.descending = append(q.descending, isDescending(word))
		}
	case ReverseRole:
		q.reverse, _ = parseBool(value)
	case LimitRole, OffsetRole, EndRole, PageRole, AfterRole, CursorRole:
		q.placePage(p.Role, value)
	case KeepRole:
		q.shape.keep(value, p.Extra)
	case ExpandRole:
		q.shape.expand(value, p.Into)
	}
}

// fixed takes in a parameter whose value does not matter.
func (q *query) fixed(p *Param) {
	if len(p.Terms) > 0 || len(p.Order) > 0 {
		q.add(p.Terms...)
		q.order = append(q.order, p.Order...)
		return
	}
	for _, term := range q.list.Defaults {
		q.lifted = append(q.lifted, term.column())
	}
}

// pick fills a page with the rows that were named and that meet the query's own terms. The list's defaults do not apply.
func (q *query) pick(p *Page) {
	asked := p.Terms[:len(q.terms)]
	rows := make([]*Row, 0, len(q.picks.Values))
	for _, key := range q.picks.Values {
		if row := q.state.Find(p.Table, q.picks.Paths[0], key, asked...); row != nil {
			rows = append(rows, row)
		}
	}
	if len(q.order) > 0 {
		rows = sortRows(rows, p.Order)
	}
	if q.after != "" {
		p.Offset = indexAfter(rows, q.after)
	}
	if q.limit == unset && q.page == unset && q.end == unset {
		p.Limit = NoLimit // The usual page size is one of the defaults.
	}
	p.Terms = append(asked, q.picks) // A write to the list, or a count of its matches, selects by these.
	p.Rows, p.Matches = window(rows, &p.Selection), len(rows)
}

// add narrows the query.
func (q *query) add(terms ...Term) {
	q.terms = append(q.terms, terms...)
	q.liftDefaults(terms)
}

// liftDefaults notes the columns that some terms test for equality: ?state=closed overrides the default state = open.
func (q *query) liftDefaults(terms []Term) {
	for _, term := range terms {
		q.liftDefaults(term.Terms)
		if term.Op == Eq && len(term.Paths) == 1 {
			q.lifted = append(q.lifted, term.column())
		}
	}
}

// selection returns all that the query asks, with the list's defaults where it is silent.
func (q *query) selection() Selection {
	terms := q.terms
	for _, term := range q.list.Defaults {
		if !slices.Contains(q.lifted, term.column()) {
			terms = append(terms, term)
		}
	}
	for i := range terms {
		terms[i] = q.testOriginal(terms[i])
	}
	offset, limit := q.window(terms)
	return Selection{Table: q.list.Table, Terms: terms, Order: q.sortKeys(), Offset: offset, Limit: limit}
}

// testOriginal makes a test of an embedded copy look at the row itself, which may have changed since it was copied.
//
//	author.name = Ann becomes author.id = 3, once some author has been renamed
func (q *query) testOriginal(term Term) Term {
	if term.Not || term.Op.testsPresence() || term.Op.joinsTerms() {
		return term
	}
	if len(term.Paths) != 1 || len(term.Paths[0]) < 2 {
		return term // It does not look inside one column.
	}
	name, inside := term.column(), term.Paths[0][1:]
	column := q.list.Table.Column(name)
	if column == nil || column.Embeds == nil {
		return term // The column holds no copies.
	}
	if inside[0] == column.Embeds.Key {
		return term // A copy's key is never out of date.
	}
	r := q.list.Table.Reference(name)
	if r == nil || q.state.changes(r.Parent) == nil || r.Parent.Column(inside[0]) == nil {
		return term // There is no original that could differ.
	}
	term.Paths = []Path{inside}
	return q.parentMeets(r, []Term{term})
}

// parentMeets returns the term that a row's parent meets some terms.
func (q *query) parentMeets(r *Relation, terms []Term) Term {
	var keys []string
	for _, parent := range q.state.Where(r.Parent, terms) {
		keys = append(keys, parent.Texts(r.To)...)
	}
	return Equals(r.From, keys...)
}

// shapeOf returns what a request's parameters do to the row of a call that lists nothing.
func (s *State) shapeOf(l *List, request *Request) Shape {
	q := newQuery(s, l)
	q.read(Unpack(request.Pairs))
	return q.shape
}
