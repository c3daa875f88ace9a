package model

import (
	"slices"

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
	// NextKey is the last key if more follow.
	NextKey
	// Figures is the number of figures.
	Figures
)

func (f Figure) String() string {
	return [...]string{
		"the number of matches", "the number listed", "the offset", "the page size", "the page number",
		"the number of pages", "the number of pages, at least 1", "the next page's number", "the previous page's number",
		"the next offset", "the first position", "the last position", "the number left", "whether more follow",
		"whether some come before", "whether the page is last", "whether the page is first", "the first key", "the last key",
		"the key that the next page follows",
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
	case NextKey:
		if !more {
			return Null
		}
		return LastKey.Eval(e)
	case PageSize:
		if p.All {
			return Str("all")
		}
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
