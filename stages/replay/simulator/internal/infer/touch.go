package infer

import (
	"slices"
	"sort"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An effect is what a call did to an entity.
type effect uint8

const (
	updated effect = iota
	created
	deleted
)

// A touch is one call's write to one entity.
type touch struct {
	call   *call
	entity *entity
	effect effect
	sent   value
	// before and after are the entity's versions around the call.
	before, after *version
}

func (c *call) touch(e *entity, did effect, sent value) {
	if e == nil {
		return
	}
	t := &touch{call: c, entity: e, effect: did, sent: sent}
	at := sort.Search(len(e.touches), func(i int) bool { return e.touches[i].call.time > c.time })
	c.touches, e.touches, e.table.touches = append(c.touches, t), slices.Insert(e.touches, at, t), append(e.table.touches, t)
	if did == created && at == 0 && !e.seenBefore(c.time) {
		e.born = c
	}
}

// touchRows finds what one successful write did to which entities.
func (l *learner) touchRows(c *call, w *writing) {
	w.Raw = w.target == model.PathRow && some(sample(c.route.ok, 8), (*call).sendsText)
	t, sent := w.table, w.Sent(c.Sent)
	change := func(e *entity) {
		if e != nil && w.Delete && !l.outlives(e, c) {
			c.touch(e, deleted, value{})
		} else {
			c.touch(e, updated, sent)
		}
	}
	switch {
	case w.Members != nil:
		c.touch(c.named[w.Members.Step], updated, value{})
	case w.target == model.PathRow:
		if e := c.named[len(c.named)-1]; e != nil && !w.Delete && !w.action && l.wasAbsent(e, c) {
			c.touch(e, created, sent)
		} else {
			change(e)
		}
	case w.target == model.DocumentRow:
		c.touch(t.entity(c.Capture, model.DocumentKey(c.Sent.Args)), updated, sent)
	case w.target == model.FixedRow:
		change(t.byKey[entityKey{c.Capture, c.route.handler.Fixed}])
	case w.target == model.NamedRows:
		for _, key := range w.Key.In(c.Sent.JSON).Elements() {
			change(t.byKey[entityKey{c.Capture, key.Text()}])
		}
	case w.target == model.Holders:
		for _, e := range filter(t.entities, func(e *entity) bool { return e.capture == c.Capture && e.held(w.By, c) }) {
			c.touch(e, updated, value{})
		}
	case w.target == model.BodyRows:
		l.touchDescribed(c, w)
	case w.target == model.Listed:
		for _, seen := range c.shown {
			change(seen.entity)
		}
	}
}

func (l *learner) touchDescribed(c *call, w *writing) {
	for i, sent := range w.parts(c) {
		switch e := w.described(c, i, sent); {
		case e == nil:
		case !e.seenBefore(c.time) || e.isDead():
			e.placeUnder(c.named)
			c.touch(e, created, sent)
		default:
			if member := w.keyMember(e, sent); member != "" {
				w.Key, w.By = path{member}, path{member}
			}
			did := updated
			for name, v := range sent.Members() {
				if v.Raw() == "true" && removeWords.inside(name) && !l.outlives(e, c) {
					did, w.DeleteFlag = deleted, name
				}
			}
			c.touch(e, did, sent)
		}
	}
}

func (w *writing) parts(c *call) []value { return objectsIn(w.At.In(c.Sent.JSON)) }

// keyMember returns the member of what was sent that names an entity.
func (w *writing) keyMember(e *entity, sent value) string {
	for name, v := range sent.Members() {
		if isKey(v) && (idWords.has(name) || name == w.table.sites[0].key) && e.first(path{name}).Text() == v.Text() {
			return name
		}
	}
	return ""
}

// described returns the entity that a part of a body is about: the one that the answer or the part names, or else
// the first new one afterwards that has what was sent.
func (w *writing) described(c *call, i int, sent value) *entity {
	const lookAhead = 64
	t := w.table
	if len(c.shown) == len(w.parts(c)) && c.shown[i].entity.table == t {
		return c.shown[i].entity
	}
	keys := []string{sent.Get(t.Key).Text(), c.Response.JSON.Text()}
	for _, header := range filter(c.Headers, func(h evidence.Header) bool { return strings.EqualFold(h.Name, "Location") }) {
		keys = append(keys, header.Value[strings.LastIndexByte(header.Value, '/')+1:])
	}
	for _, key := range keys {
		if e := t.byKey[entityKey{c.Capture, key}]; e != nil {
			return e
		}
	}
	at := sort.Search(len(t.entities), func(i int) bool {
		return len(t.entities[i].sightings) == 0 || t.entities[i].sightings[0].call.time > c.time
	})
	return first(t.entities[at:min(at+lookAhead, len(t.entities))], func(e *entity) bool {
		balance := 0
		for name, v := range sent.Members() {
			if held := e.first(path{name}); held.IsScalar() && held.Text() == v.Text() && isDistinctive(v) {
				balance++
			} else if held.IsScalar() && v.IsScalar() && held.Text() != v.Text() {
				balance--
			}
		}
		return e.born == nil && e.capture == c.Capture && balance > 0
	})
}

func (e *entity) isDead() bool { return e.changed() && e.touches[len(e.touches)-1].effect == deleted }

func (e *entity) changed() bool { return len(e.touches) > 0 }

// lastTouch returns the latest write to the entity at or before a time, or nil.
func (e *entity) lastTouch(time int) *touch {
	if at := sort.Search(len(e.touches), func(i int) bool { return e.touches[i].call.time > time }); at > 0 {
		return e.touches[at-1]
	}
	return nil
}

// held reports whether an array had a call's last path value, when last seen before the call.
func (e *entity) held(at path, c *call) bool {
	var last value
	for _, seen := range e.sightings {
		if v := at.In(seen.object); seen.call.time < c.time && v.Exists() {
			last = v
		}
	}
	return path(nil).Any(last, func(v value) bool { return v.Text() == c.Sent.Args[len(c.Args)-1] })
}

// outlives reports whether an entity is read after a call, with no write that could have made it anew.
func (l *learner) outlives(e *entity, c *call) bool {
	next := first(e.sightings, func(s *sighting) bool { return s.call.time > c.time && s.site.route != nil })
	return next != nil && !some(l.calls[c.time+1:next.call.time+1], func(between *call) bool {
		w := between.route.write
		if !between.wrote() || w == nil || w.table != e.table || w.Delete || w.action || w.Members != nil {
			return false
		}
		return between.Request.Method == "PUT" && slices.Contains(between.named, e) ||
			w.target == model.BodyRows && (between == next.call || w.keyMember(e, w.At.In(between.Sent.JSON)) != "")
	})
}

// wasAbsent reports whether a write to a key made its entity: it was deleted, or the answer says so, or nothing else
// makes such entities.
func (l *learner) wasAbsent(e *entity, c *call) bool {
	if e.isDead() || e.seenBefore(c.time) || c.Request.Method == "PATCH" {
		return e.isDead()
	}
	return c.Status == 201 || c.route.last().format != "numeric" && l.sibling(c.route.collection, "POST") == nil
}

// findVanished dates the end of entities that a list stopped showing, with no call that named them.
func (l *learner) findVanished(writes []*route) {
	var deletes []*call
	for _, r := range filter(writes, func(r *route) bool { return r.tool.Method == "DELETE" || r.write != nil && r.write.Delete }) {
		deletes = append(deletes, r.ok...)
	}
	slices.SortFunc(deletes, func(a, b *call) int { return a.time - b.time })
	for _, r := range filter(l.routes, func(r *route) bool { return r.lists && r.tool.Method == "GET" && len(deletes) > 0 }) {
		earlier := map[string]*call{}
		for _, c := range r.ok {
			before := earlier[c.Sent.Line()]
			if earlier[c.Sent.Line()] = c; before != nil && before.Capture == c.Capture && len(c.shown) < len(before.shown) {
				for _, seen := range before.shown {
					l.vanish(seen.entity, c, deletes)
				}
			}
		}
	}
}

func (l *learner) vanish(e *entity, missed *call, deletes []*call) {
	last := e.sightings[len(e.sightings)-1].call.time
	if last >= missed.time || e.isDead() || e.changed() && e.touches[len(e.touches)-1].call.time > last {
		return
	}
	from := sort.Search(len(deletes), func(i int) bool { return deletes[i].time > last })
	var cause *call
	best := 0
	for _, c := range deletes[from:min(len(deletes), from+64)] {
		if score := l.mayHaveDeleted(c, e); score > best && c.time < missed.time {
			cause, best = c, score
		}
	}
	if cause != nil {
		cause.touch(e, deleted, value{})
	}
}

// mayHaveDeleted scores a delete as the cause of an entity's end: it has no rows of its own and mentions the entity,
// or it deleted something that the entity names.
func (l *learner) mayHaveDeleted(c *call, e *entity) int {
	object := e.sightings[len(e.sightings)-1].object
	if w := c.route.write; w == nil || w.target == model.Listed {
		if some(c.Sent.Pairs, func(pair evidence.QueryPair) bool {
			return strings.Contains(strings.ToLower(object.Raw()), strings.ToLower(pair.Value[strings.LastIndexAny(pair.Value, ":.=")+1:]))
		}) {
			return 3
		}
		if slices.Contains(l.near(c.route), e.table) {
			return 1
		}
	}
	for _, t := range filter(c.touches, func(t *touch) bool { return t.effect == deleted }) {
		for name, v := range object.Members() {
			key := keysOf(v, t.entity.table.Key).Text()
			if key == t.entity.key && (l.goesBy(t.entity.table, name) || looksRandom(key)) || slices.Contains(e.under, t.entity) {
				return 2
			}
		}
	}
	return 0
}

// sendsText reports whether a call's body is one value, rather than members.
func (c *call) sendsText() bool {
	return c.Sent.Broken() || c.Sent.JSON.IsScalar() || c.Sent.Form && !strings.Contains(c.Request.Body.Text, "=")
}
