package tables

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on work.
const (
	// answersSearched is how many of a route's answers are searched for rows.
	answersSearched = 32
	// answersKeyed is how many answers vote on the key.
	answersKeyed = 8
	// rowsSearched is how many rows of one answer are searched for it.
	rowsSearched = 64
)

// A rowShape says how a route's answers show rows.
type rowShape struct {
	// key is the member that has a row's key. It is "" if no member does, and model.HiddenKey for rows that are known
	// only by all that they hold.
	key  string
	list bool
	// document says that the answer is one object with no key at all, such as the settings.
	document bool
	// echo is the member that repeats the route's last parameter, or "".
	echo string
}

// A rowRule recognises one way for answers to show rows.
type rowRule struct {
	decide.Rule
	// find reports whether the answers show rows in this way. If so, it leaves each call's At and Payload at them.
	find func(*answers) (rowShape, bool)
}

// rowRules are tried in order. The first that holds decides. The rules for lists share one search, so they stay together.
var rowRules = []rowRule{rowsOfOperation, savedWhole, rowRepeatsKey, listOfKeyedRows, listLikeItem, listWithoutKeys, listAlwaysEmpty, oneObject}

// answers holds the answers of one route, while its rows are looked for.
type answers struct {
	app   *facts.App
	route *facts.Route
	// all holds the calls that were answered with an array or an object.
	all []*facts.Call
	// examples holds some of those that asked for every member.
	examples []*facts.Call
	// searched is the result of searchLists, once a rule has asked for it.
	searched *listSearch
}

// findRows gives each call its payload, and returns the shape of the rows there.
func findRows(app *facts.App, r *facts.Route, answered []*facts.Call) rowShape {
	a := &answers{app: app, route: r, all: answered, examples: pick.Sample(uncut(answered), answersSearched)}
	if len(a.examples) == 0 {
		return rowShape{}
	}
	for _, rule := range rowRules {
		shape, found := rule.find(a)
		if !found {
			continue
		}
		d := decide.Decision{About: decide.Route(r), Question: "rows", By: rule.Rule, Text: shape.String(), Support: a.examples}
		if !decide.Structure(app, d) {
			continue
		}
		r.Lists = shape.list
		if shape.echo != "" && r.Intent == protocol.Read {
			r.LastParam().Field = shape.echo
		}
		return shape
	}
	for _, c := range answered {
		c.Payload = jsonview.Value{}
	}
	return rowShape{}
}

func (s rowShape) String() string {
	shows := "shows one row"
	if s.list {
		shows = "shows a list of rows"
	}
	switch {
	case s.document:
		return "shows a document"
	case s.key == "" || s.key == model.HiddenKey:
		return shows + " with no member for a key"
	}
	return shows + " keyed by " + s.key
}

// isRow reports whether a value in a payload is a row that can be told from others.
func (s rowShape) isRow(v jsonview.Value) bool {
	if v.Kind() != jsonview.Object {
		return false
	}
	if s.key == model.HiddenKey || s.key == "" && !s.list {
		return true // It needs no member for its key.
	}
	key := v.Get(s.key)
	return layout.IsKey(key) || key.Raw() == `""`
}

// setPayload says where a call's rows are. There are none in a scalar.
func setPayload(c *facts.Call, at model.Path) {
	c.At = at
	c.Payload = at.In(c.Body)
	if !layout.IsContainer(c.Payload.Kind()) {
		c.Payload = jsonview.Value{}
	}
}

// voteOnKey returns the key that most payloads suggest, or "". keyOf gives the vote of one payload's rows.
func (a *answers) voteOnKey(keyOf func(rows []jsonview.Value) string) string {
	var keys pick.Ballot[string]
	for _, c := range pick.Sample(uncut(pick.Filter(a.all, hasPayload)), answersKeyed) {
		keys.Add(keyOf(pick.Sample(layout.ObjectsIn(c.Payload), rowsSearched)))
	}
	key, _ := keys.Winner()
	return key
}

// hasPayload reports whether a call's payload has anything in it.
func hasPayload(c *facts.Call) bool { return c.Payload.First().Exists() }

// uncut returns the calls that did not ask for only some members.
func uncut(calls []*facts.Call) []*facts.Call {
	return pick.Filter(calls, func(c *facts.Call) bool { return !c.Route.IsCut(c) })
}
