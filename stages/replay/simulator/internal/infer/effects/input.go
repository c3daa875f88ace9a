package effects

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// wrapperDepth is how deep in an input a row is looked for. It is a cap on work.
const wrapperDepth = 2

// rowPath returns the place in a route's inputs that describes rows of a table.
//
//	{"book": {"title": "Tides"}} has it at book, and {"books": [{"title": "Tides"}]} at books.0
func rowPath(r *facts.Route, t *facts.Table) (at model.Path) {
	c := pick.First(r.Successes, sendsMembers)
	if c == nil {
		return nil
	}
	input := c.Sent.JSON
	best := countColumns(t, input)
	layout.Leaves(input, nil, wrapperDepth, false, func(inner model.Path, v jsonview.Value) {
		columns := countColumns(t, v)
		isOnlyMember := len(inner) == 1 && input.Len() == 1
		isWrapper := isOnlyMember && !v.IsScalar() && words.Stem(inner[0]) == words.Stem(t.Name)
		if (columns > best || isWrapper) && !t.Shows(inner[0]) { // A member that rows have is a column, not a wrapper.
			at = inner
			best = columns
		}
	})
	if wrapsOneRowInArray(r, at) {
		return at.Then("0")
	}
	return at
}

// countColumns returns how many members of an object, or of the first in an array, a table's rows have.
// A member such as "author_id" counts for "author".
func countColumns(t *facts.Table, v jsonview.Value) (n int) {
	if v.Kind() == jsonview.Array {
		v = v.First()
	}
	for name := range v.Members() {
		if t.Shows(name) || t.Shows(strings.TrimSuffix(name, "_id")) {
			n++
		}
	}
	return n
}

// wrapsOneRowInArray reports whether the array at a place in a route's inputs is only a wrapper, and not a batch:
// it always has one element, and either is named for the route or is sent to one row's address.
func wrapsOneRowInArray(r *facts.Route, at model.Path) bool {
	alwaysOne := pick.Every(r.Successes, func(c *facts.Call) bool {
		v := at.In(c.Sent.JSON)
		return v.Kind() == jsonview.Array && v.Len() == 1
	})
	if !alwaysOne {
		return false
	}
	return r.LastParam() != nil || len(at) > 0 && words.Stem(at[0]) == words.Stem(r.Noun())
}

// sentRows returns each part of a call's input that describes a row.
func sentRows(w *facts.WriteTarget, c *facts.Call) []jsonview.Value {
	return layout.ObjectsIn(w.At.In(c.Sent.JSON))
}

// sendsMembers reports whether a call's input is an object or an array with something in it.
func sendsMembers(c *facts.Call) bool { return c.Sent.JSON.First().Exists() }

// sendsText reports whether a call's input is one value, rather than members.
func sendsText(c *facts.Call) bool {
	labelledAsForm := c.Sent.Form && !strings.Contains(c.Request.Body.Text, "=")
	return c.Sent.Broken() || c.Sent.JSON.IsScalar() || labelledAsForm
}
