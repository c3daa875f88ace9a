package model

// A Page is a list as one call sees it.
type Page struct {
	Selection
	List *List
	// Rows holds the rows on the page, and Matches counts those on all pages.
	Rows    []*Row
	Matches int
	// BaseTerms holds the terms that apply with no query.
	BaseTerms []Term
	Shape     Shape
	// Numbered says that the page was asked for by its number.
	Numbered bool
	// All says that the page size was given as "all".
	All bool
	// Unread holds the parts of the query that were not understood, and that no recorded call shows to change nothing.
	Unread []string
}

// end returns the offset of the row after the page's last.
func (p *Page) end() int { return p.Offset + len(p.Rows) }

func (p *Page) hasNext() bool     { return p.end() < p.Matches }
func (p *Page) hasPrevious() bool { return p.Offset > 0 }

// isPastEnd reports whether the page was asked for by a number that is beyond the last.
func (p *Page) isPastEnd() bool { return p.Numbered && len(p.Rows) == 0 && p.Matches > 0 }

// size returns the page size, or 1 where there is none, so that it can divide.
func (p *Page) size() int { return max(p.Limit, 1) }

func (p *Page) number() int {
	if p.Limit <= 0 {
		return p.List.FirstPage
	}
	return p.Offset/p.Limit + p.List.FirstPage
}

func (p *Page) pageCount() int {
	if p.Limit <= 0 {
		return min(p.Matches, 1)
	}
	return (p.Matches + p.Limit - 1) / p.Limit
}

// keyAt returns the key of one of the page's rows, or null if it has none.
func (p *Page) keyAt(i int) Value {
	if len(p.Rows) == 0 {
		return Null
	}
	return p.Rows[i].Get(p.Table.Key)
}

func (p *Page) lastKey() Value { return p.keyAt(len(p.Rows) - 1) }
