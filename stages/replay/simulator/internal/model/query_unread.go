package model

import (
	"slices"
	"strconv"
	"strings"
)

// unreadQuery says why the page cannot be trusted, or returns "". Rows that were chosen without a part of the query
// would pass for its answer.
func (c *call) unreadQuery() string {
	if c.Page == nil || len(c.Page.Unread) == 0 || c.event != nil || c.isPinned() {
		return ""
	}
	if c.State.Count(c.Page.Table, nil) == 0 {
		return "" // No query finds anything in an empty table.
	}
	return c.Page.Unread[0] + notUnderstood
}

const notUnderstood = " is not understood, and no recorded call shows what it does"

// RefusesIgnored says why a list cannot be answered without some name that its tool does not take, or returns "".
func (h *Handler) RefusesIgnored(request *Request) string {
	if h.Target != Listed {
		return ""
	}
	at := slices.IndexFunc(request.Ignored, h.List.mayChooseRows)
	if at < 0 {
		return ""
	}
	return "the parameter " + strconv.Quote(request.Ignored[at]) + notUnderstood
}

// isPinned reports whether the call gets the rows that it was recorded with.
func (c *call) isPinned() bool {
	r := c.handler.sameCall(c.Request, 0)
	return r != nil && r.PinnedKeys != nil
}

// choosingWords start the name of a filter, a search or an order.
var choosingWords = strings.Fields("filter filters where q search sort sortby order orderby ordering")

// mayChooseRows reports whether a name that the list has no meaning for seems to filter or to order it.
//
//	sort, filter[colour], year and published_after do, and _, locale and api_key do not
func (l *List) mayChooseRows(name string) bool {
	words := splitAtAny(name, "$_-.[]")
	if len(words) == 0 || l.Params[name] != nil {
		return false // A name that the list knows is left out by a manifest, whose tools stand as they are.
	}
	if _, isField := l.Table.Attribute(name); isField || slices.Contains(choosingWords, Fold(words[0])) {
		return true
	}
	bounds := func(word string) bool {
		test, isOperator := Operator(word)
		return isOperator && test.Op.IsRange()
	}
	first, last := words[0], words[len(words)-1]
	if bounds(first) || bounds(last) {
		return true
	}
	_, endsInOperator := Operator(last)
	_, startsWithField := l.Table.Attribute(strings.Join(words[:len(words)-1], ""))
	return endsInOperator && startsWithField
}
