package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A site is one place where rows are shown: a route's answers, or a member of another table's rows.
type site struct {
	route   *route
	variant string
	// owner and member place an embedded site, which has no route.
	owner  *table
	member string
	// key is the member that has each row's key, or "" if only the path has it.
	key       string
	sightings []*sighting
	// keysOnly says that the objects name rows but do not show them: they are cut, or a write's receipts.
	keysOnly bool
	// implied says that the objects were not recorded, but follow from what was.
	implied bool
	// document says that the objects have no key of their own.
	document bool
	merged   *site
	table    *table
	// names holds the members in order, shown how many surveyed objects had each, and column the column of each.
	names  []string
	shown  map[string]int
	column map[string]string
	view   *model.View
}

// A sighting is one object in one answer.
type sighting struct {
	site   *site
	call   *call
	object value
	entity *entity
}

func (s *site) add(c *call, object value) *sighting {
	seen := &sighting{site: s, call: c, object: object}
	s.sightings = append(s.sightings, seen)
	return seen
}

func (s *sighting) key() string {
	switch {
	case s.site.document:
		return model.DocumentKey(s.call.Sent.Args)
	case s.site.key == model.HiddenKey:
		return fmt.Sprintf("%032x", s.object.Hash()) // a row with no key is known by all that it holds
	case s.site.key == "":
		return s.call.Sent.Args[len(s.call.Args)-1]
	}
	return s.object.Get(s.site.key).Text()
}

func (s *site) reads() bool { return s.route != nil && s.route.handler.Reads }

// surveyed is how many of a site's objects say which members it always has.
const surveyed = 256

// survey notes which members the site's objects have.
func (s *site) survey() {
	const mostNames = 1024
	s.names, s.shown = nil, map[string]int{}
	for i, seen := range s.sightings {
		if i >= surveyed && sameNames(s.sightings[i-1].object, seen.object) {
			continue
		}
		for name := range seen.object.Members() {
			if _, known := s.shown[name]; !known && len(s.names) < mostNames {
				s.names, s.shown[name] = append(s.names, name), 0
			}
			if i < surveyed {
				s.shown[name]++
			}
		}
	}
}

func sameNames(a, b value) bool {
	x, y := a.First(), b.First()
	for x.Exists() && y.Exists() && x.Key() == y.Key() {
		x, y = x.Next(), y.Next()
	}
	return !x.Exists() && !y.Exists()
}

func (l *learner) findSites() {
	routes := slices.Clone(l.routes)
	slices.SortStableFunc(routes, func(a, b *route) int { return len(b.parts) - len(a.parts) })
	for _, r := range preferring(routes, func(r *route) bool { return r.last() != nil }) {
		answered := filter(r.ok, func(c *call) bool { return c.Response.JSON.Kind() >= jsonview.Array })
		if len(answered) == 0 || r.isRPC() || r.tool.Method == "HEAD" || r.tool.Method == "OPTIONS" {
			continue
		}
		key, document := l.locate(r, answered)
		r.handler.Shapers = r.findShapers(answered, key)
		for _, c := range answered {
			if !c.payload.Exists() || document && len(c.Sent.Pairs) > 0 {
				continue
			}
			s := r.siteFor(c, key, document)
			for _, object := range objectsIn(c.payload) {
				if object.Kind() == jsonview.Object && (key == "" && !r.lists || key == model.HiddenKey || isKey(object.Get(key)) || object.Get(key).Raw() == `""`) {
					c.shown = append(c.shown, s.add(c, object))
				}
			}
		}
	}
}

func objectsIn(payload value) []value {
	if payload.Kind() == jsonview.Array {
		return model.Elements(payload)
	}
	return []value{payload}
}

func (r *route) siteFor(c *call, key string, document bool) *site {
	variant, cut := model.Variant(r.handler.Shapers, c.Sent.Pairs), r.isCut(c)
	s := first(r.sites, func(s *site) bool { return s.variant == variant && s.keysOnly == cut })
	if s == nil {
		s = &site{route: r, variant: variant, key: key, keysOnly: cut, document: document}
		r.sites = append(r.sites, s)
	}
	return s
}

// isCut reports whether a call asks for only some fields.
func (r *route) isCut(c *call) bool {
	list := model.List{InBody: r.handler.Reads}
	return some(list.Pairs(c.Sent), func(pair evidence.QueryPair) bool { return roleOf(pair.Name) == model.KeepRole })
}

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
		if at, list := findList(c.Response.JSON, r.noun()); list.Exists() && (r.handler.Reads || list.First().Exists()) {
			paths[at.Pointer()] = at
			places.add(at.Pointer())
		}
	}
	for item := l.slotAt[r.collection]; item != nil; item = l.slotAt[item.collection+item.segment()] {
		preferred = cmp.Or(item.field, preferred)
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
	at, _ := unwrap(examples[0].Response.JSON)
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
		place, fields := findEcho(c.Response.JSON, c.Sent.Args[len(c.Args)-1])
		if fields == nil || slices.Contains(place, "0") && keyRank(fields[0]) == otherRank {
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
		if place, fields := findEcho(c.Response.JSON, strings.Join(c.Sent.Args[max(len(c.Args)-1, 0):], "")); echoed && fields != nil {
			c.at = place
		} else if !echoed && r.handler.Reads && !at.In(c.Response.JSON).Exists() || at == nil && r.lists && c.Response.JSON.Kind() == jsonview.Object {
			if place, list := findList(c.Response.JSON, r.noun()); list.Exists() {
				c.at = place
			}
		}
		if c.payload = c.at.In(c.Response.JSON); c.payload.Kind() < jsonview.Array {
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

// findShapers returns the query names that change which members the rows have, or what a delete does.
func (r *route) findShapers(answered []*call, key string) (shapers []string) {
	plainest := map[string]sighting{}
	calls := slices.Clone(sample(filter(answered, func(c *call) bool { return !r.isCut(c) }), 64))
	slices.SortStableFunc(calls, func(a, b *call) int { return len(a.Sent.Pairs) - len(b.Sent.Pairs) })
	for _, c := range calls {
		for _, pair := range c.Sent.Pairs {
			if roleOf(pair.Name) == model.ExpandRole && strings.Trim(pair.Value, "0123456789,") != "" || r.tool.Method == "DELETE" && pair.Value == "true" {
				shapers = appendNew(shapers, pair.Name)
			}
		}
		for _, object := range sample(objectsIn(c.payload), 32) {
			plain, known := plainest[object.Get(key).Text()]
			if !known {
				plainest[object.Get(key).Text()] = sighting{call: c, object: object}
			} else if key != "" && r.handler.Reads && !sameNames(object, plain.object) && (object.Len() != plain.object.Len() || sharedNames(object, plain.object) != object.Len()) {
				extra := filter(c.Sent.Pairs, func(pair evidence.QueryPair) bool {
					held, _ := plain.call.Sent.Param(pair.Name)
					return held != pair.Value && roleOf(pair.Name) == model.InertRole && !object.Get(pair.Name).Exists()
				})
				if len(extra) == 1 {
					shapers = appendNew(shapers, extra[0].Name)
				}
			}
		}
	}
	return shapers
}

// keyOfLike returns the key of an item that has the same members as some lists' rows, or "".
func (l *learner) keyOfLike(lists []*call) string {
	c := first(lists, func(c *call) bool { return c.payload.First().Exists() })
	for _, r := range filter(sample(l.routes, 256), func(r *route) bool {
		return c != nil && len(r.sites) > 0 && r.sites[0].isItem() && len(r.sites[0].sightings) > 0
	}) {
		if item, row := r.sites[0].sightings[0].object, c.payload.First(); row.Get(r.sites[0].key).Exists() && 5*sharedNames(row, item) >= 4*row.Len() {
			return r.sites[0].key
		}
	}
	return ""
}
