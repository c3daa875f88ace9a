package infer

import (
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
	// lifted says that the objects have hidden members.
	lifted bool
	merged *site
	table  *table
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
				s.names, s.shown[name], s.lifted = append(s.names, name), 0, s.lifted || isLifted(name)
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
		answered := filter(r.ok, func(c *call) bool { return c.body.Kind() >= jsonview.Array })
		if len(answered) == 0 || r.isRPC() || r.tool.Method == "HEAD" || r.tool.Method == "OPTIONS" {
			continue
		}
		key, document := l.locate(r, answered)
		r.handler.Shapers = append(r.findShapers(answered, key), envelopeShapers(answered)...)
		for _, c := range answered {
			rows := c.payload
			if !rows.Exists() {
				continue
			}
			if c.payload = c.at.In(c.Response.JSON); document && len(c.Sent.Pairs) > 0 {
				continue
			}
			s := r.siteFor(c, key, document)
			for _, object := range objectsIn(rows) {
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
