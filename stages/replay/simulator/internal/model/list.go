package model

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A List turns a query into a selection.
type List struct {
	Table *Table
	// Links ties the rows to the path's parameters.
	Links []Link
	// Defaults apply unless the query speaks of the same column, as a list shows open issues until ?state= is given.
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
	// Idle holds the parts of queries that are not understood, but were seen to change nothing.
	Idle []string
}

// Pairs returns the parameters of a request to the list.
func (l *List) Pairs(request *Request) []evidence.QueryPair {
	if !l.InBody {
		return Unpack(request.Pairs)
	}
	pairs := slices.Clone(request.Pairs)
	for name, v := range request.JSON.Members() {
		if v.Kind() != jsonview.Null {
			pairs = append(pairs, evidence.QueryPair{Name: name, Value: v.Text()})
		}
	}
	return pairs
}

// A Link ties rows to one of the path's parameters.
//
//	/authors/ann/books has the books whose author_id is the id of the author "ann"
type Link struct {
	// Param is the index of the parameter.
	Param int
	// Child is the path in the rows that repeats a value at the path Parent of the parameter's row. With no Parent, it
	// repeats the parameter itself.
	Child, Parent Path
}

// term returns the test of the link. found holds the rows that the path's parameters name.
func (l *Link) term(request *Request, found []*Row) Term {
	if l.Parent == nil || found[l.Param] == nil {
		return Equals(l.Child, request.Args[l.Param])
	}
	return Equals(l.Child, found[l.Param].Texts(l.Parent)...)
}

// Page evaluates a request to a list. found holds the rows that the path's parameters name.
func (s *State) Page(l *List, request *Request, found []*Row) *Page {
	q := newQuery(s, l)
	for i := range l.Links {
		q.terms = append(q.terms, l.Links[i].term(request, found))
	}
	unasked := slices.Concat(q.terms, l.Defaults)
	q.read(l.Pairs(request))

	p := &Page{Selection: q.selection(), List: l, BaseTerms: unasked, Shape: q.shape, Numbered: q.page != unset, All: q.all}
	p.Unread = slices.DeleteFunc(q.unread, func(part string) bool { return slices.Contains(l.Idle, part) })
	if q.picks.Paths != nil {
		q.pick(p)
		return p
	}
	if q.after != "" {
		all, _ := s.Select(&Selection{Table: p.Table, Terms: p.Terms, Order: p.Order, Limit: NoLimit})
		p.Offset = indexAfter(all, q.after)
	}
	p.Rows, p.Matches = s.Select(&p.Selection)
	if len(q.terms) == 0 && len(q.lifted) == 0 {
		p.Matches += l.Unseen // Nothing is known of those rows, so they count only where nothing filters.
	}
	return p
}

// indexAfter returns the index that follows the row of a key, or zero if there is no such row.
func indexAfter(rows []*Row, key string) int {
	return slices.IndexFunc(rows, func(row *Row) bool { return row.Key == key }) + 1
}

// cursorAt returns a token for an offset: the hint, a recorded one, or else a fresh one. The state remembers it.
func (s *State) cursorAt(l *List, offset int, hint string) string {
	const cursorBytes = 128
	token := cmp.Or(hint, l.Tokens[offset])
	if token == "" {
		token = s.draw(l.TokenLike)
	}
	if _, known := s.cursors[token]; !known {
		s.bytes += cursorBytes
	}
	setEntry(&s.journal, &s.cursors, token, offset)
	return token
}
