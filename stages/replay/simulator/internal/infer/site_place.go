package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// locate finds the rows in a route's answers, and returns the member that has their keys.
func (l *learner) locate(r *route, answered []*call) (key string, document bool) {
	examples := sample(filter(answered, func(c *call) bool { return !r.isCut(c) }), 32)
	if len(examples) == 0 {
		return "", false
	}
	if at, field := r.locateItem(examples); field != "" {
		if r.tool.Method == "GET" {
			r.last().field = field
		}
		return r.placeRows(answered, at, field, true), false
	}
	var places ballot[string]
	paths, preferred := map[string]path{}, ""
	for _, c := range examples {
		if at, list := findList(c.body, r.noun()); list.Exists() && (r.handler.Reads || list.First().Exists()) {
			paths[at.Pointer()] = at
			places.add(at.Pointer())
		}
	}
	below := r.collection
	if r.handler.Reads && len(places.choices) > 0 {
		below = r.path // a list's own parameter is no key of its rows
	}
	for item := l.slotAt[below]; item != nil; item = l.slotAt[item.collection+item.segment()] {
		preferred = cmp.Or(item.field, preferred, item.heldBy(examples, r.noun()))
	}
	if place, votes := places.winner(); 2*votes > len(examples) || votes > 0 && r.handler.Reads {
		r.lists = true
		if key = r.placeRows(answered, paths[place], preferred, false); key == "" && r.handler.Reads {
			key = l.keyOfLike(examples)
		}
		if key == "" && r.tool.Method == "GET" && every(examples, func(c *call) bool { return c.at == nil }) && some(examples, func(c *call) bool { return c.payload.First().Exists() }) {
			key = model.HiddenKey
		}
		if r.lists = key != "" || every(examples, func(c *call) bool { return !c.payload.First().Exists() }); r.lists {
			return key, false
		}
	}
	at, _ := unwrap(examples[0].body)
	if key = r.placeRows(answered, at, preferred, false); r.handler.Reads && (r.last() != nil || !idWords.has(key)) {
		key = ""
	}
	for _, c := range answered {
		if key == "" && r.tool.Method != "GET" || c.payload.Kind() != jsonview.Object && r.handler.Reads {
			c.payload = value{}
		}
	}
	return key, key == "" && r.last() == nil
}

// locateItem finds the object that repeats the path's key in most answers, and the member that does.
func (r *route) locateItem(examples []*call) (at path, field string) {
	var echoes ballot[string]
	for _, c := range filter(examples, func(*call) bool { return r.last() != nil }) {
		place, fields := findEcho(c.body, c.Sent.Args[len(c.Args)-1])
		if fields == nil || slices.Contains(place, "0") && (keyRank(fields[0]) == otherRank || r.last().within != "") {
			continue
		}
		if echoes.votes == nil {
			at = place
		}
		for _, field := range fields {
			echoes.add(field)
		}
	}
	if field, votes := echoes.winner(); 2*votes > len(examples) {
		return at, field
	}
	return nil, ""
}

// placeRows gives each call its payload, and returns the rows' key.
func (r *route) placeRows(answered []*call, at path, preferred string, echoed bool) string {
	var keys ballot[string]
	for _, c := range answered {
		c.at = at
		if place, fields := findEcho(c.body, strings.Join(c.Sent.Args[max(len(c.Args)-1, 0):], "")); echoed && fields != nil {
			c.at = place
		} else if !echoed && r.handler.Reads && !at.In(c.body).Exists() || at == nil && r.lists && c.body.Kind() == jsonview.Object {
			if place, list := findList(c.body, r.noun()); list.Exists() {
				c.at = place
			}
		}
		if c.payload = c.at.In(c.body); c.payload.Kind() < jsonview.Array {
			c.payload = value{}
		}
	}
	for _, c := range sample(filter(answered, func(c *call) bool { return c.payload.First().Exists() && !r.isCut(c) }), 8) {
		key := keyOf(sample(objectsIn(c.payload), 64), r.noun(), preferred)
		if echoed && !idWords.has(key) {
			key = preferred
		}
		keys.add(key)
	}
	key, _ := keys.winner()
	return key
}

// envelopeShapers returns the query name whose presence moves the rows, as when only a page has an envelope.
func envelopeShapers(answered []*call) []string {
	calls := sample(filter(answered, func(c *call) bool { return c.payload.Exists() }), 64)
	for _, c := range calls {
		if every(calls, func(other *call) bool { return slices.Equal(other.at, c.at) }) {
			break
		}
		for _, pair := range c.Sent.Pairs {
			if every(calls, func(other *call) bool {
				_, has := other.Sent.Param(pair.Name)
				return has == slices.Equal(other.at, c.at)
			}) {
				return []string{model.AnyValue + pair.Name}
			}
		}
	}
	return nil
}

// heldBy returns the member of some lists' rows that has the parameter's values, or "".
func (s *slot) heldBy(lists []*call, noun string) string {
	var members ballot[string]
	for _, c := range sample(filter(lists, func(*call) bool { return s.field == "" }), 4) {
		_, list := findList(c.body, noun)
		for _, row := range sample(model.Elements(list), 64) {
			for name, v := range row.Members() {
				if isKey(v) && slices.Contains(s.values, v.Text()) && (endsLikeKey(name) || s.format == "") {
					members.add(name)
				}
			}
		}
	}
	member, _ := members.winner()
	return member
}
