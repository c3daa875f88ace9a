package tables

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var rowRepeatsKey = rowRule{
	Rule: decide.Rule{
		Name:    "row-repeats-key",
		Doc:     "the row is the object that repeats the key at the end of the address, in most answers",
		Example: `GET /books/7 => {"data": {"id": 7}}`,
	},
	find: func(a *answers) (rowShape, bool) {
		usual, echo := a.findEcho()
		if echo == "" {
			return rowShape{}, false
		}
		for _, c := range a.all {
			if at, members := layout.FindEcho(c.Body, lastArg(c)); members != nil {
				setPayload(c, at)
			} else {
				setPayload(c, usual)
			}
		}
		key := a.voteOnKey(func(rows []jsonview.Value) string {
			if key := layout.KeyOf(rows, a.route.Noun(), echo); words.IDs.Has(key) {
				return key // An id outlasts a name in the address, which may be changed.
			}
			return echo
		})
		return rowShape{key: key, echo: echo}, true
	},
}

// findEcho returns the member that repeats the route's last parameter in most answers, or "", and the place of the
// first object that repeats it.
func (a *answers) findEcho() (at model.Path, member string) {
	param := a.route.LastParam()
	if param == nil {
		return nil, ""
	}
	var echoes pick.Ballot[string]
	for _, c := range a.examples {
		place, members := layout.FindEcho(c.Body, lastArg(c))
		if members == nil {
			continue
		}
		inList := slices.Contains(place, "0")
		if inList && (!words.SuggestsKey(members[0]) || param.Within != "") {
			continue // It is a list that the parameter selects, which happens to have one row.
		}
		if len(echoes.Choices) == 0 {
			at = place
		}
		for _, name := range members {
			echoes.Add(name)
		}
	}
	member, votes := echoes.Winner()
	if !isMost(votes, len(a.examples)) {
		return nil, ""
	}
	return at, member
}

var oneObject = rowRule{
	Rule: decide.Rule{
		Name:    "one-object",
		Doc:     "any other answer is one row, perhaps in a wrapper; with no key in it or in the address, it is a document",
		Example: `POST /books => {"id": 8}, or GET /settings => {"theme": "dark"}`,
	},
	find: func(a *answers) (rowShape, bool) {
		r := a.route
		preferred := a.lists().preferredKey
		at, _ := layout.Unwrap(a.examples[0].Body)
		for _, c := range a.all {
			a.setPayloadOrList(c, at, r.Handler.Reads && !at.In(c.Body).Exists())
		}
		key := a.keyOfPayloads(preferred)
		if r.Handler.Reads && (r.LastParam() != nil || !words.IDs.Has(key)) {
			key = "" // The address tells which row is read, unless it has no key and the row has a plain id.
		}
		if key == "" && r.Intent != protocol.Read {
			return rowShape{}, false // It is a message, such as {"ok": true}.
		}
		for _, c := range a.all {
			if r.Handler.Reads && c.Payload.Kind() != jsonview.Object {
				c.Payload = jsonview.Value{}
			}
		}
		return rowShape{key: key, document: key == "" && r.LastParam() == nil}, true
	},
}
