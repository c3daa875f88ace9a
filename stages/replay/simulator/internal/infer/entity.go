package infer

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An entity is one thing, across all its sightings in one capture.
type entity struct {
	table   *table
	key     string
	capture int
	// sightings and touches are in order of time.
	sightings []*sighting
	touches   []*touch
	// cells holds what no sighting shows: links to parents, and a key that only a path had.
	cells []model.Cell
	// under holds the parents that paths showed it under.
	under    []*entity
	versions []*version
	// born is the call that made it, or nil if it was there at the start.
	born *call
}

type entityKey struct {
	capture int
	key     string
}

// first returns the earliest value that was seen at a path.
func (e *entity) first(at path) value {
	for _, seen := range e.sightings {
		if v := at.In(seen.object); v.Exists() && !seen.site.implied {
			return v
		}
	}
	return (&model.Row{Cells: e.cells}).At(at)
}

// seenBefore reports whether the entity was shown or written before a time.
func (e *entity) seenBefore(time int) bool {
	return len(e.sightings) > 0 && e.sightings[0].call.time < time || len(e.touches) > 0 && e.touches[0].call.time < time
}

func (t *table) entity(capture int, key string) *entity {
	e := t.byKey[entityKey{capture, key}]
	if e == nil {
		e = &entity{table: t, key: key, capture: capture}
		t.byKey[entityKey{capture, key}], t.entities = e, append(t.entities, e)
	}
	return e
}

func (l *learner) findEntities() {
	for _, t := range l.tables {
		t.identify()
	}
	for _, s := range l.slots {
		l.bind(s)
	}
	for _, c := range l.calls {
		c.resolve()
	}
}

// scope returns the path value of the parent that a sighting is under, or "".
func (s *sighting) scope() string {
	args := s.call.Sent.Args
	if r := s.site.route; r != nil && r.last() != nil && !r.lists {
		args = args[:len(args)-1]
	}
	if s.site.route == nil || len(args) == 0 {
		return ""
	}
	return args[len(args)-1]
}

func (t *table) identify() {
	var all []*sighting
	for _, s := range t.sites {
		all = append(all, s.sightings...)
	}
	slices.SortStableFunc(all, func(a, b *sighting) int { return a.call.time - b.call.time })
	anywhere := map[string]string{}
	t.within = t.scopeMember()
	if t.scoped = !t.Document && (t.within != "" || some(t.sites, (*site).reusesKeys)); t.scoped {
		t.Key = model.HiddenKey
		for _, seen := range all {
			anywhere[seen.key()] = cmp.Or(anywhere[seen.key()], seen.scope())
		}
	}
	t.byKey = make(map[entityKey]*entity, len(t.sites[0].sightings))
	for _, seen := range all {
		key := seen.key()
		if t.scoped {
			key = cmp.Or(seen.object.Get(t.within).Text(), seen.scope(), anywhere[key]) + "/" + key
		}
		seen.entity = t.entity(seen.call.Capture, key)
		seen.entity.sightings = append(seen.entity.sightings, seen)
	}
}

// reusesKeys reports whether one key names different things under different parents.
func (s *site) reusesKeys() bool {
	earlier := map[string]*sighting{}
	return s.route != nil && len(s.route.slots) > 0 && some(s.sightings, func(seen *sighting) bool {
		other := earlier[seen.key()]
		earlier[seen.key()] = seen
		return other != nil && other.call.Capture == seen.call.Capture && other.scope() != seen.scope() &&
			!jsonview.Equal(seen.object, other.object) && (!alike(seen, other) || !idWords.has(s.key))
	})
}

// having returns the entities that were ever seen with a text in a member.
func (t *table) having(member, text string) (found []*entity) {
	const mostCaptures = 16
	if member == t.Key {
		for capture := range mostCaptures {
			if e := t.byKey[entityKey{capture, text}]; e != nil {
				found = append(found, e)
			}
		}
		return found
	}
	if t.byField[member] == nil {
		index := map[string][]*entity{}
		for _, e := range t.entities {
			for _, seen := range e.sightings {
				if v := seen.object.Get(member); isKey(v) {
					if held := index[v.Text()]; len(held) == 0 || held[len(held)-1] != e {
						index[v.Text()] = append(held, e)
					}
				}
			}
		}
		if t.byField == nil {
			t.byField = map[string]map[string][]*entity{}
		}
		t.byField[member] = index
	}
	return t.byField[member][text]
}

// resolve finds the entities that a call's path names. A call that succeeded shows that they exist.
func (c *call) resolve() {
	r := c.route
	c.named = make([]*entity, len(r.slots))
	var parents []*entity
	for i, s := range r.slots {
		if s.table == nil {
			continue
		}
		text := c.Sent.Args[i]
		e := s.find(c, text, parents)
		if s == r.last() && !r.lists && len(c.shown) == 1 && c.shown[0].entity.table == s.table && (e == nil || r.handler.Reads) {
			e = c.shown[0].entity
		}
		if e == nil && c.succeeded() && r.tool.Method != "DELETE" && (!r.lists || len(c.shown) > 0) && (s != r.last() || !r.handler.Reads) {
			key := text
			if s.table.scoped && i > 0 {
				key = c.Sent.Args[r.parentStep(i)] + "/" + text
			} else if s.by != s.table.Key {
				key = "?" + text
			}
			e = s.table.entity(c.Capture, key)
			if s.table.within != "" && i > 0 {
				e.hide(s.table.within, model.Str(c.Sent.Args[r.parentStep(i)]))
			}
			e.hide(s.by, model.Cast(model.Str(text), s.table.kindOf(s.by)))
		}
		if c.named[i] = e; e != nil {
			if c.succeeded() {
				e.placeUnder(parents)
			}
			parents = append(parents, e)
		}
	}
	for _, seen := range c.shown {
		seen.entity.placeUnder(parents)
	}
}

func (e *entity) hide(column string, v value) {
	if !some(e.cells, func(c model.Cell) bool { return c.Column == column }) {
		e.cells = append(e.cells, model.Cell{Column: column, Value: v})
	}
}

func (e *entity) placeUnder(parents []*entity) {
	const most = 16
	for _, parent := range parents {
		if parent != nil && parent != e && len(e.under) < most {
			e.under = appendNew(e.under, parent)
		}
	}
}

func (s *slot) find(c *call, text string, parents []*entity) *entity {
	var found []*entity
	for _, member := range append([]string{s.by}, s.also...) {
		found = append(found, filter(s.table.having(member, text), func(e *entity) bool { return e.capture == c.Capture })...)
	}
	if step := slices.Index(c.route.slots, s); s.table.scoped && step > 0 {
		return s.table.byKey[entityKey{c.Capture, c.Sent.Args[c.route.parentStep(step)] + "/" + text}]
	}
	return first(preferring(found, func(e *entity) bool {
		if len(parents) > 0 {
			return slices.Contains(e.under, parents[len(parents)-1])
		}
		return len(e.sightings) > 0 && len(c.Args) > 1 && e.sightings[len(e.sightings)-1].scope() == c.Sent.Args[len(c.Args)-2]
	}), func(*entity) bool { return true })
}

// scopeMember returns the member that repeats the parent's path value in items that are known by a name, or "".
func (t *table) scopeMember() string {
	item := first(t.sites, func(s *site) bool {
		return s.isItem() && len(s.route.slots) > 1 && len(s.sightings) > 0 && !idWords.has(s.key)
	})
	if item == nil {
		return ""
	}
	return first(item.names, func(name string) bool {
		return name != item.key && every(sample(item.sightings, 16), func(seen *sighting) bool { return seen.object.Get(name).Text() == seen.scope() })
	})
}
