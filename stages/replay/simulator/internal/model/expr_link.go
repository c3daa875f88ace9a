package model

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// NextCursor is the token that asks for the page after this one, or null on the last.
type NextCursor struct{}

// Eval returns the token, and remembers what it stands for.
func (NextCursor) Eval(e *Env) Value {
	if e.Page == nil || !e.Page.more() {
		return Null
	}
	return Str(e.State.cursorAt(e.Page, e.Page.Offset+len(e.Page.Rows), hintedToken(e.Hint, "")))
}

// hintedToken returns the token that a recording has: the whole string, or one parameter of a URL.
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
	case role == CursorRole:
		set(u.Param, e.State.cursorAt(p, offset, hintedToken(e.Hint, u.Param)))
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
	// Elsewhere leaves out the first and the last page when that is this one.
	Elsewhere bool
}

// Eval builds the header's value.
func (l PageLinks) Eval(e *Env) Value {
	if e.Page == nil || e.Page.Offset == 0 && !e.Page.more() {
		return Value{}
	}
	var links []string
	for _, u := range l.URLs {
		if l.Elsewhere && (u.Turn == ToFirst && e.Page.Offset == 0 || u.Turn == ToLast && !e.Page.more()) {
			continue
		}
		if v := u.Eval(e); v.Kind() == jsonview.String {
			links = append(links, "<"+v.Text()+`>; rel="`+u.Turn.String()+`"`)
		}
	}
	return Str(strings.Join(links, l.Separator))
}

func (PageLinks) String() string { return "links to other pages" }

// Turns lists every turn.
var Turns = []Turn{ToNext, ToPrevious, ToFirst, ToLast, ToSame}
