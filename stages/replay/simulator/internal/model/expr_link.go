package model

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file has the expressions that lead from one page of a list to another.

// NextCursor is the token that asks for the page after this one, or null on the last.
//
//	"b2Zm" in {"items": [...], "next_cursor": "b2Zm"}
type NextCursor struct{}

// Eval returns the token, and remembers what it stands for.
func (NextCursor) Eval(e *Env) Value {
	if e.Page == nil || !e.Page.hasNext() {
		return Null
	}
	return Str(e.State.cursorAt(e.Page.List, e.Page.end(), hintedToken(e.Hint, "")))
}

func (NextCursor) String() string { return "the next page's token" }
func (NextCursor) inner() []Expr  { return nil }

// hintedToken returns the token that a recording has: the whole string, or one parameter of a URL or a Link header.
func hintedToken(hint Value, param string) string {
	if hint.Kind() != jsonview.String {
		return ""
	}
	_, query, isURL := strings.Cut(hint.Text(), "?")
	if param == "" && !isURL {
		return hint.Text()
	}
	query, _, _ = strings.Cut(query, ">")
	values, _ := url.ParseQuery(query)
	return values.Get(param)
}

// A PageMove is a move to another page.
type PageMove uint8

// The moves.
const (
	ToNext PageMove = iota
	ToPrevious
	ToFirst
	ToLast
	ToSame
)

// PageMoves lists every move.
var PageMoves = []PageMove{ToNext, ToPrevious, ToFirst, ToLast, ToSame}

// String returns the move's name in a Link header.
func (t PageMove) String() string {
	return [...]string{ToNext: "next", ToPrevious: "prev", ToFirst: "first", ToLast: "last", ToSame: "self"}[t]
}

// from returns the offset that the move leads to from a page, and whether there is such a page.
func (t PageMove) from(p *Page) (offset int, exists bool) {
	switch t {
	case ToNext:
		return p.end(), p.hasNext()
	case ToPrevious:
		return max(p.Offset-p.size(), 0), p.hasPrevious()
	case ToFirst:
		return 0, true
	case ToLast:
		return max(p.pageCount()-1, 0) * p.size(), true
	}
	return p.Offset, true
}

// PageURL is the request's own URL, turned to another page. It is null if there is no such page.
//
//	"https://example.com/books?genre=poetry&page=3" is the next from /books?genre=poetry&page=2
type PageURL struct {
	Move PageMove
	// Prefix goes before the path, and Param is the name that is moved.
	Prefix, Param string
	// Size names the page size, if the URL has it even when the request did not.
	Size string
	// Sorted orders the query by name. Bare leaves Param out on the first page.
	Sorted, Bare bool
	// Escaped writes the query anew, with "%2C" for a comma that the request had as it is.
	Escaped bool
	// Alone leaves out the rest of the request's query.
	Alone bool
}

// Eval builds the URL.
func (u PageURL) Eval(e *Env) Value {
	p := e.Page
	if p == nil || p.List.Params[u.Param] == nil {
		return Null
	}
	offset, exists := u.Move.from(p)
	if !exists {
		return Null
	}
	pairs := slices.Clone(e.Request.Pairs)
	if u.Alone {
		pairs = nil
	}
	if u.Size != "" {
		pairs = setPair(pairs, u.Size, strconv.Itoa(p.size()))
	}
	if u.Bare && offset == 0 {
		pairs = slices.DeleteFunc(pairs, func(pair evidence.QueryPair) bool { return pair.Name == u.Param })
	} else {
		pairs = setPair(pairs, u.Param, u.position(e, offset))
	}
	if u.Sorted {
		sortPairs(pairs)
	}
	text, separator := u.Prefix+e.Request.Path, "?"
	for _, pair := range pairs {
		if u.Escaped && pair.Name != u.Param && pair.Name != u.Size {
			pair.Raw = url.QueryEscape(pair.Name) + "=" + url.QueryEscape(pair.Value)
		}
		text += separator + pair.Raw
		separator = "&"
	}
	return Str(text)
}

// position returns the value of Param that asks for the page at an offset.
func (u PageURL) position(e *Env, offset int) string {
	p := e.Page
	switch p.List.Params[u.Param].Role {
	case PageRole:
		return strconv.Itoa(offset/p.size() + p.List.FirstPage)
	case CursorRole:
		return e.State.cursorAt(p.List, offset, hintedToken(e.Hint, u.Param))
	case AfterRole:
		return p.lastKey().Text()
	}
	return strconv.Itoa(offset)
}

func (u PageURL) String() string { return "the URL of the " + u.Move.String() + " page" }
func (PageURL) inner() []Expr    { return nil }

// setPair replaces the first pair of a name, or adds one.
func setPair(pairs []evidence.QueryPair, name, value string) []evidence.QueryPair {
	pair := evidence.QueryPair{Name: name, Raw: url.QueryEscape(name) + "=" + url.QueryEscape(value)}
	at := indexOfPair(pairs, name)
	if at < 0 {
		return append(pairs, pair)
	}
	pairs[at] = pair
	return pairs
}

// PageLinks is a Link header for those of its pages that there are. It is absent if all fits on one page.
//
//	</books?page=3>; rel="next", </books?page=1>; rel="prev"
type PageLinks struct {
	URLs      []PageURL
	Separator string
	// Elsewhere leaves out the first and the last page when that is this one.
	Elsewhere bool
}

// Eval builds the header's value.
func (l PageLinks) Eval(e *Env) Value {
	p := e.Page
	if p == nil {
		return Value{}
	}
	isFirst, isLast := p.Offset == 0, !p.hasNext()
	if isFirst && isLast {
		return Value{}
	}
	var links []string
	for _, u := range l.URLs {
		leadsHere := (u.Move == ToFirst && isFirst) || (u.Move == ToLast && isLast)
		if l.Elsewhere && leadsHere {
			continue
		}
		if v := u.Eval(e); v.Kind() == jsonview.String {
			links = append(links, "<"+v.Text()+`>; rel="`+u.Move.String()+`"`)
		}
	}
	if links == nil {
		return Value{}
	}
	return Str(strings.Join(links, l.Separator))
}

func (PageLinks) String() string { return "links to other pages" }

func (l PageLinks) inner() []Expr {
	urls := make([]Expr, len(l.URLs))
	for i, u := range l.URLs {
		urls[i] = u
	}
	return urls
}
