package model

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Figure is a fact about the page being shown.
type Figure uint8

// The figures. Page numbers count as the list's parameter does.
const (
	Matches Figure = iota
	Shown
	Skipped
	PageSize
	PageNumber
	PageCount
	PageCountOrOne
	NextPage
	PreviousPage
	NextOffset
	FirstPosition
	LastPosition
	Remaining
	HasMore
	HasPrevious
	IsLast
	IsFirst
	FirstKey
	LastKey
	// Figures is the number of figures.
	Figures
)

func (f Figure) String() string {
	return [...]string{
		"the number of matches", "the number listed", "the offset", "the page size", "the page number",
		"the number of pages", "the number of pages, at least 1", "the next page's number", "the previous page's number",
		"the next offset", "the first position", "the last position", "the number left", "whether more follow",
		"whether some come before", "whether the page is last", "whether the page is first", "the first key", "the last key",
	}[f]
}

// Eval returns the figure. One about a page that is not there is null.
func (f Figure) Eval(e *Env) Value {
	p := e.Page
	if p == nil {
		return Value{}
	}
	more, previous := p.more(), p.Offset > 0
	switch f {
	case HasMore, IsLast:
		return Bool(more == (f == HasMore))
	case HasPrevious, IsFirst:
		return Bool(previous == (f == HasPrevious))
	case FirstKey, LastKey:
		if len(p.Rows) == 0 {
			return Null
		}
		return p.Rows[int(f-FirstKey)*(len(p.Rows)-1)].Get(p.Table.Key)
	}
	if (f == NextPage || f == NextOffset) && !more || f == PreviousPage && !previous || f == PageSize && p.Limit < 0 {
		return Null
	}
	end := p.Offset + len(p.Rows)
	return Int(int64([...]int{
		p.Matches, len(p.Rows), p.Offset, p.Limit, p.number(), p.count(), max(p.count(), 1), p.number() + 1, p.number() - 1,
		end, p.Offset + 1, end, max(p.Matches-end, 0),
	}[f]))
}

// A Range says which rows a Count starts from.
type Range uint8

// The ranges.
const (
	WholeTable Range = iota
	// WholeList is the page's list before any query, and Matching is after it.
	WholeList
	Matching
)

// Count is the number of rows that meet some terms.
type Count struct {
	Table *Table
	Range Range
	Terms []Term
}

// Eval counts the rows.
func (c Count) Eval(e *Env) Value {
	terms := c.Terms
	switch {
	case c.Range == WholeTable:
	case e.Page == nil:
		return Value{}
	case c.Range == WholeList:
		terms = slices.Concat(e.Page.Unasked, terms)
	default:
		terms = slices.Concat(e.Page.Terms, terms)
	}
	return Int(int64(e.State.Count(c.Table, terms)))
}

func (c Count) String() string {
	text := "the number of " + [...]string{"", "listable ", "matching "}[c.Range] + c.Table.Name
	if len(c.Terms) > 0 {
		text += " where " + joinStrings(c.Terms, " and ")
	}
	return text
}

// Values is an array of some fixed values and then those that a table's rows have at a path.
type Values struct {
	Table *Table
	Path  Path
	Fixed []Value
	// Distinct gives each string once, sorted. Otherwise each row gives one value, in order of insertion.
	Distinct bool
}

// Eval collects the values.
func (x Values) Eval(e *Env) Value {
	return Build(func(b *jsonview.Builder) {
		b.BeginArray()
		for _, v := range x.Fixed {
			b.Value(v)
		}
		if x.Distinct {
			for _, text := range e.State.distinct(x.Table, x.Path) {
				b.String(text)
			}
		} else {
			for _, row := range e.State.Rows(x.Table) {
				b.Value(row.At(x.Path))
			}
		}
		b.End()
	})
}

func (x Values) String() string { return "every " + x.Path.String() + " of " + x.Table.Name }

// NextCursor is the token that asks for the page after this one, or null on the last.
type NextCursor struct{}

// Eval returns the token, and remembers what it stands for.
func (NextCursor) Eval(e *Env) Value {
	if e.Page == nil || !e.Page.more() {
		return Null
	}
	if e.Hint.Kind() == jsonview.String {
		return e.Hint
	}
	return Str(e.State.cursorAt(e.Page, e.Page.Offset+len(e.Page.Rows)))
}

func (NextCursor) String() string { return "the next page's token" }

// A Turn is a move to another page.
type Turn uint8

// The turns.
const (
	ToNext Turn = iota
	ToPrevious
	ToFirst
	ToLast
	ToSame
)

func (t Turn) String() string { return [...]string{"next", "prev", "first", "last", "self"}[t] }

// PageURL is the request's own URL, turned to another page. It is null if there is no such page.
type PageURL struct {
	Turn Turn
	// Prefix goes before the path, and Param is the name that is moved.
	Prefix, Param string
	// Size names the page size, if the URL has it even when the request did not.
	Size string
	// Sorted orders the query by name. Bare leaves Param out on the first page.
	Sorted, Bare bool
}

// Eval builds the URL.
func (u PageURL) Eval(e *Env) Value {
	p := e.Page
	if p == nil || p.List.Params[u.Param] == nil || u.Turn == ToNext && !p.more() || u.Turn == ToPrevious && p.Offset == 0 {
		return Null
	}
	size := max(p.Limit, 1)
	offset := [...]int{p.Offset + len(p.Rows), max(p.Offset-size, 0), 0, max(p.count()-1, 0) * size, p.Offset}[u.Turn]
	pairs := slices.Clone(e.Request.Pairs)
	set := func(name, value string) {
		pair := evidence.QueryPair{Name: name, Raw: url.QueryEscape(name) + "=" + url.QueryEscape(value)}
		if at := slices.IndexFunc(pairs, func(p evidence.QueryPair) bool { return p.Name == name }); at >= 0 {
			pairs[at] = pair
		} else {
			pairs = append(pairs, pair)
		}
	}
	if u.Size != "" {
		set(u.Size, strconv.Itoa(size))
	}
	switch role := p.List.Params[u.Param].Role; {
	case u.Bare && offset == 0:
		pairs = slices.DeleteFunc(pairs, func(p evidence.QueryPair) bool { return p.Name == u.Param })
	case role == PageRole:
		set(u.Param, strconv.Itoa(offset/size+p.List.FirstPage))
	case role == CursorRole && strings.Contains(e.Hint.Text(), u.Param+"="):
		_, hinted, _ := strings.Cut(e.Hint.Text(), "?")
		token, _ := (&Request{Pairs: evidence.ParseQuery(hinted)}).Param(u.Param)
		set(u.Param, token)
	case role == CursorRole:
		set(u.Param, e.State.cursorAt(p, offset))
	case role == AfterRole:
		set(u.Param, LastKey.Eval(e).Text())
	default:
		set(u.Param, strconv.Itoa(offset))
	}
	if u.Sorted {
		slices.SortStableFunc(pairs, func(a, b evidence.QueryPair) int { return strings.Compare(a.Name, b.Name) })
	}
	text, separator := u.Prefix+e.Request.Path, "?"
	for _, pair := range pairs {
		text, separator = text+separator+pair.Raw, "&"
	}
	return Str(text)
}

func (u PageURL) String() string { return "the URL of the " + u.Turn.String() + " page" }

// PageLinks is a Link header for those of its pages that there are. It is absent if all fits on one page.
type PageLinks struct {
	URLs      []PageURL
	Separator string
}

// Eval builds the header's value.
func (l PageLinks) Eval(e *Env) Value {
	if e.Page == nil || e.Page.Offset == 0 && !e.Page.more() {
		return Value{}
	}
	var links []string
	for _, u := range l.URLs {
		if v := u.Eval(e); v.Kind() == jsonview.String {
			links = append(links, "<"+v.Text()+`>; rel="`+u.Turn.String()+`"`)
		}
	}
	return Str(strings.Join(links, l.Separator))
}

func (PageLinks) String() string { return "links to other pages" }
