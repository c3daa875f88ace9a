package idmap

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
)

// A Sighting is an entity's own id on the two sides.
type Sighting struct {
	Live, Env string
	// Entity is the environment's object.
	Entity jsonview.Value
	// Scope is the path of the collection that listed it, if it was the call's own.
	Scope string
}

// youngCollection is how many entities a collection may have while it is still checked for being another one.
const youngCollection = 4

// Teach offers a collection an entity's ids, and reports whether nothing contradicted them.
func (m *Collections) Teach(c *Collection, s Sighting) bool {
	agrees := m.teach(c, s)
	if !agrees {
		m.Conflicts++
	}
	return agrees
}

func (m *Collections) teach(c *Collection, s Sighting) bool {
	if apart := c.apartFor(s); apart != nil {
		same, clash := apart.Find(s.Live, s.Env)
		if same != nil {
			return true
		}
		if clash != nil && apart.Name != "" {
			return false
		}
	}
	same, clash := c.Find(s.Live, s.Env)
	if same != nil && same.IsEntity() {
		return true
	}
	// References may have been accepted on trial that their target contradicts. The entity is the better witness.
	overruled := false
	for clash != nil && !clash.IsEntity() {
		c.drop(clash)
		overruled = true
		_, clash = c.Find(s.Live, s.Env)
	}
	home := m.homeFor(c, s, clash != nil)
	if home == nil {
		if overruled {
			m.Conflicts++ // Both the references and another entity were contradicted.
		}
		return false
	}
	m.record(home, s)
	return !overruled
}

// homeFor returns the map that takes a new entity, or nil if another entity contradicts it.
func (m *Collections) homeFor(c *Collection, s Sighting, clashes bool) *Collection {
	if !clashes {
		if c != m.Texts && c.entities < youngCollection && !m.mergeWithTwin(c, s) {
			return nil
		}
		return c.Resolve()
	}
	if c == m.Texts || !c.namesOtherThings(s) {
		return nil
	}
	apart := c.setApart(s.Scope + c.otherKind(s))
	if apart.Contradicts(s.Live, s.Env) {
		return nil
	}
	return apart
}

func (m *Collections) record(c *Collection, s Sighting) {
	p, _ := c.Find(s.Live, s.Env)
	if p == nil {
		p = c.Put(&Pair{Live: s.Live, Env: s.Env})
	}
	p.entity, p.scope = s.Entity, s.Scope
	c.entities++
	if !c.sample.Exists() {
		c.sample, c.firstScope, c.targets = s.Entity, s.Scope, nil
	}
	c.flat = c.flat || s.Scope != c.firstScope && !resource.Siblings(s.Scope, c.firstScope)
	if c == m.Texts {
		m.SawTextIDs, m.SawRenamed = true, m.SawRenamed || s.Live != s.Env
		return
	}
	m.SawNumbered, m.SawShifted = true, m.SawShifted || s.Live != s.Env
}

// namesOtherThings reports whether a clash is only one of names: the entities that hold either id are plainly not
// this one, and are either another kind of object or another parent's children.
//
//	sensor 61 of /beds/1/sensors, and sensor 61 of /beds/2/sensors
func (c *Collection) namesOtherThings(s Sighting) bool {
	if c.otherKind(s) != "" || c.isOfOtherHost(s) {
		return true
	}
	if holder := c.byEnv[s.Env]; holder != nil {
		if r := entity.Resemble(holder.entity, s.Entity); r.Differing == 0 && !r.Disjoint() {
			return false // It may be this very entity.
		}
	}
	for _, holder := range c.holders(s.Live, s.Env) {
		hasOtherParent := !c.flat && resource.Siblings(holder.scope, s.Scope)
		if !hasOtherParent && !entity.Resemble(holder.entity, s.Entity).OtherKind() {
			return false
		}
	}
	return true
}

// isOfOtherHost reports whether the entities that hold either id are another service's.
func (c *Collection) isOfOtherHost(s Sighting) bool {
	sharesHost := func(holder *Pair) bool { return resource.HostOf(holder.scope) == resource.HostOf(s.Scope) }
	return s.Scope != "" && !slices.ContainsFunc(c.holders(s.Live, s.Env), sharesHost)
}

// otherKind returns an entity's kind if those that hold either of its ids say that they are of others, and else "".
//
//	search results: {"type": "book", "id": 1} and {"type": "writer", "id": 1}
func (c *Collection) otherKind(s Sighting) string {
	kind := entity.KindTag(s.Entity)
	for _, holder := range c.holders(s.Live, s.Env) {
		if held := entity.KindTag(holder.entity); held == "" || held == kind {
			return ""
		}
	}
	return kind
}

// apartFor returns the map that has been set apart for an entity's kind or its parent, or nil.
func (c *Collection) apartFor(s Sighting) *Collection {
	if c.apart == nil {
		return nil
	}
	return cmp.Or(c.apart[s.Scope+entity.KindTag(s.Entity)], c.apart[s.Scope])
}

func (c *Collection) setApart(name string) *Collection {
	if c.apart == nil {
		c.apart = map[string]*Collection{}
	}
	if c.apart[name] == nil {
		c.apart[name] = &Collection{Map: Map{Name: name}}
	}
	return c.apart[name]
}

// mergeWithTwin looks for this very entity under another name, and makes the two collections one.
// It reports false if the entity had another live id there.
//
//	an "assignee" that is a copy of a "user"
func (m *Collections) mergeWithTwin(c *Collection, s Sighting) bool {
	for _, other := range m.Recent() {
		twin := other.byEnv[s.Env]
		if twin == nil || other == c || other.IsMerged() || !entity.Resemble(twin.entity, s.Entity).SameEntity() {
			continue
		}
		if twin.Live != s.Live {
			return false
		}
		c.mergeInto(other)
		break
	}
	return true
}

// mergeInto does nothing if the two disagree on any pair.
func (c *Collection) mergeInto(other *Collection) {
	if slices.ContainsFunc(c.Pairs, func(p *Pair) bool { return !p.revoked && other.Contradicts(p.Live, p.Env) }) {
		return
	}
	for _, p := range c.Pairs {
		if same, _ := other.Find(p.Live, p.Env); same == nil && !p.revoked {
			other.Put(p)
		}
	}
	c.mergedInto, other.flat = other, true
}
