package model

import (
	"slices"
	"strconv"
	"strings"
)

// unreadQuery says why the page cannot be trusted, or returns "". Rows that were chosen without a part of the query
// would pass for its answer.
func (c *call) unreadQuery() string {
	if c.Page == nil || c.event != nil {
		return ""
	}
	unread := c.Page.Unread
	if at := slices.IndexFunc(c.Request.Ignored, c.Page.List.mayChooseRows); at >= 0 {
		unread = []string{"the parameter " + strconv.Quote(c.Request.Ignored[at])}
	} else if len(unread) == 0 || c.isPinned() {
		return ""
	}
	if c.State.Count(c.Page.Table, nil) == 0 {
		return "" // No query finds anything in an empty table.
	}
	return unread[0] + " is not understood, and no recorded call shows what it does"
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
	_, endsInOperator := Operator(words[len(words)-1])
	_, startsWithField := l.Table.Attribute(strings.Join(words[:len(words)-1], ""))
	return endsInOperator && startsWithField || bounds(words[0]) || bounds(words[len(words)-1])
}
