package tables

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// locate finds the rows in a route's answers, and returns the member that has their keys.
func locate(app *facts.App, r *facts.Route, answered []*facts.Call) (key string, document bool) {
	examples := pick.Sample(pick.Filter(answered, func(c *facts.Call) bool { return !r.IsCut(c) }), 32)
	if len(examples) == 0 {
		return "", false
	}
	if at, field := locateItem(r, examples); field != "" {
		if r.Intent == protocol.Read {
			r.LastParam().Field = field
		}
		return placeRows(r, answered, at, field, true), false
	}
	var places pick.Ballot[string]
	paths, preferred := map[string]model.Path{}, ""
	for _, c := range examples {
		if at, list := layout.FindList(c.Body, r.Noun()); list.Exists() && (r.Handler.Reads || list.First().Exists()) {
			paths[at.Pointer()] = at
			places.Add(at.Pointer())
		}
	}
	below := r.Collection
	if r.Handler.Reads && len(places.Choices) > 0 {
		below = r.Path // a list's own parameter is no key of its rows
	}
	for item := app.ParamAfter[below]; item != nil; item = app.ParamAfter[item.Collection+item.Segment()] {
		preferred = cmp.Or(item.Field, preferred, heldBy(item, examples, r.Noun()))
	}
	if place, votes := places.Winner(); 2*votes > len(examples) || votes > 0 && r.Handler.Reads {
		r.Lists = true
		if key = placeRows(r, answered, paths[place], preferred, false); key == "" && r.Handler.Reads {
			key = keyOfLike(app, examples)
		}
		if key == "" && r.Intent == protocol.Read && pick.Every(examples, func(c *facts.Call) bool { return c.At == nil }) && pick.Some(examples, func(c *facts.Call) bool { return c.Payload.First().Exists() }) {
			key = model.HiddenKey
		}
		if r.Lists = key != "" || pick.Every(examples, func(c *facts.Call) bool { return !c.Payload.First().Exists() }); r.Lists {
			return key, false
		}
	}
	at, _ := layout.Unwrap(examples[0].Body)
	if key = placeRows(r, answered, at, preferred, false); r.Handler.Reads && (r.LastParam() != nil || !words.IDs.Has(key)) {
		key = ""
	}
	for _, c := range answered {
		if key == "" && r.Intent != protocol.Read || c.Payload.Kind() != jsonview.Object && r.Handler.Reads {
			c.Payload = jsonview.Value{}
		}
	}
	return key, key == "" && r.LastParam() == nil
}

// locateItem finds the object that repeats the path's key in most answers, and the member that does.
func locateItem(r *facts.Route, examples []*facts.Call) (at model.Path, field string) {
	var echoes pick.Ballot[string]
	for _, c := range pick.Filter(examples, func(*facts.Call) bool { return r.LastParam() != nil }) {
		place, fields := layout.FindEcho(c.Body, c.Sent.Args[len(c.Args)-1])
		if fields == nil || slices.Contains(place, "0") && (words.KeyRank(fields[0]) == words.OtherRank || r.LastParam().Within != "") {
			continue
		}
		if echoes.Votes == nil {
			at = place
		}
		for _, field := range fields {
			echoes.Add(field)
		}
	}
	if field, votes := echoes.Winner(); 2*votes > len(examples) {
		return at, field
	}
	return nil, ""
}

// placeRows gives each call its payload, and returns the rows' key.
func placeRows(r *facts.Route, answered []*facts.Call, at model.Path, preferred string, echoed bool) string {
	var keys pick.Ballot[string]
	for _, c := range answered {
		c.At = at
		if place, fields := layout.FindEcho(c.Body, strings.Join(c.Sent.Args[max(len(c.Args)-1, 0):], "")); echoed && fields != nil {
			c.At = place
		} else if !echoed && r.Handler.Reads && !at.In(c.Body).Exists() || at == nil && r.Lists && c.Body.Kind() == jsonview.Object {
			if place, list := layout.FindList(c.Body, r.Noun()); list.Exists() {
				c.At = place
			}
		}
		if c.Payload = c.At.In(c.Body); c.Payload.Kind() < jsonview.Array {
			c.Payload = jsonview.Value{}
		}
	}
	for _, c := range pick.Sample(pick.Filter(answered, func(c *facts.Call) bool { return c.Payload.First().Exists() && !r.IsCut(c) }), 8) {
		key := layout.KeyOf(pick.Sample(layout.ObjectsIn(c.Payload), 64), r.Noun(), preferred)
		if echoed && !words.IDs.Has(key) {
			key = preferred
		}
		keys.Add(key)
	}
	key, _ := keys.Winner()
	return key
}

// envelopeShapers returns the query name whose presence moves the rows, as when only a page has an envelope.
func envelopeShapers(answered []*facts.Call) []string {
	calls := pick.Sample(pick.Filter(answered, func(c *facts.Call) bool { return c.Payload.Exists() }), 64)
	for _, c := range calls {
		if pick.Every(calls, func(other *facts.Call) bool { return slices.Equal(other.At, c.At) }) {
			break
		}
		for _, pair := range c.Sent.Pairs {
			if pick.Every(calls, func(other *facts.Call) bool {
				_, has := other.Sent.Param(pair.Name)
				return has == slices.Equal(other.At, c.At)
			}) {
				return []string{model.AnyValue + pair.Name}
			}
		}
	}
	return nil
}

// heldBy returns the member of some lists' rows that has the parameter's values, or "".
func heldBy(s *facts.PathParam, lists []*facts.Call, noun string) string {
	var members pick.Ballot[string]
	for _, c := range pick.Sample(pick.Filter(lists, func(*facts.Call) bool { return s.Field == "" }), 4) {
		_, list := layout.FindList(c.Body, noun)
		for _, row := range pick.Sample(model.Elements(list), 64) {
			for name, v := range row.Members() {
				if layout.IsKey(v) && slices.Contains(s.Values, v.Text()) && (words.EndsLikeKey(name) || s.Format == "") {
					members.Add(name)
				}
			}
		}
	}
	member, _ := members.Winner()
	return member
}
