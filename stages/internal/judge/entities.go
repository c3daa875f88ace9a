package judge

import (
	"path"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// ownSpace returns the map of the entity whose own id is at s.
func (c *Comparison) ownSpace(s *spot, id string) *space {
	if !isCounter(id) {
		return c.memory.texts
	}
	f := s.field
	if f.owner.typed && s.parent >= 0 {
		if name := DeclaredType(c.frames[s.parent].live); name != "" {
			return c.memory.space(stem(words(name)))
		}
	}
	if f.space == nil && (f.name == "uid" || f.name == "gid") && f.owner.fields["id"] != nil {
		f.space = c.memory.space(f.owner.noun + "#" + f.name) // another series of numbers than the id's
	} else if f.space == nil {
		f.space = c.memory.space(f.owner.noun)
	}
	return f.space.resolve()
}

// learnEntity learns an entity's own id.
func (c *Comparison) learnEntity(s *spot) {
	if s.kind > scalars || !c.isOwnID(s) {
		return
	}
	live, env := idText(s.live), idText(s.env)
	if live == "" || env == "" || s.live.Kind() != s.env.Kind() || !areOneKindOfID(live, env) {
		return
	}
	entity, scope := someEntity, ""
	if s.field.ownID {
		frame := &c.frames[s.parent]
		if entity = frame.env; frame.flags&inEntity == 0 {
			scope = c.collection
		}
	} else if s.flags&ownID != 0 {
		scope = c.collection
	}
	ids := c.ownSpace(s, live)
	if live != env && scope != "" && c.bothAskedFor(s, live) {
		s.flags |= clashed
	} else if s.flags&(blind|guessed) == 0 {
		s.flags |= c.memory.teach(ids, live, env, entity, scope)
	} else if known, ok := ids.lookup(c.collection, live); ok && known == env {
		s.flags |= mapped
	} else if ids.contradicts(live, env) {
		s.flags |= clashed
	} else if s.flags&blind == 0 {
		s.flags |= mapped
	}
}

// bothAskedFor reports whether both sides' paths end in the live id at s, which the environment's entity has in no field.
func (c *Comparison) bothAskedFor(s *spot, id string) bool {
	if s.parent < 0 || c.Translated == nil || path.Base(c.Request.Path) != id || path.Base(c.Translated.Path) != id {
		return false
	}
	entity := &c.frames[s.parent]
	for _, member := range entity.env.Members() {
		if member.Text() == id || idText(ownIDOf(member)) == id {
			return false
		}
	}
	return !entity.isElement() && entity.flags&keyed == 0 && (s.flags&ownID != 0 || entity.parent < 0)
}

// isOwnID reports whether s is an entity's id. Under a name that the strict rules do not take for one, two
// different values must look machine-made, so that a changed word stays a difference.
func (c *Comparison) isOwnID(s *spot) bool {
	if s.isElement() || s.flags&keyed != 0 {
		return false
	}
	if s.flags&ownID != 0 || s.field.ownID && (s.field.identifier || s.kind == equalScalars) {
		return true
	}
	if s.kind == equalScalars {
		return false
	}
	live, env := s.live.Text(), s.env.Text()
	if s.field.ownID {
		return isCounter(live) || looksRandom(live, 6) || looksRandom(env, 6)
	}
	m := c.memory
	return m.holds != nil && s.env.Kind() == jsonview.String && m.routes.keys[[2]string{s.field.owner.noun, s.field.name}] &&
		!isCounter(live) && areFreshTokens(live, env, 6) && m.holds(env)
}

// learnKey learns the keys of two entries that paired.
func (c *Comparison) learnKey(s *spot) {
	live, env, ids := s.live.Key(), s.env.Key(), c.memory.texts
	if isCounter(live) {
		ids = c.memory.space(c.shapeOf(s).noun)
	}
	if s.flags&blind == 0 && areOneKindOfID(live, env) {
		c.memory.teach(ids, live, env, s.env, "")
	}
}

// teach offers a collection an entity's two ids, and returns mapped or clashed.
func (m *Memory) teach(ids *space, live, env string, entity jsonview.Value, scope string) spotFlags {
	if apart := ids.apartFor(scope, entity); apart != nil {
		if same, _ := apart.find(live, env); same != nil {
			return mapped
		} else if apart.contradicts(live, env) && apart.name != "" {
			m.conflicts++
			return clashed
		}
	}
	l, clash := ids.find(live, env)
	if l != nil && l.entity.Exists() {
		return mapped
	}
	result := mapped
	if clash != nil && !clash.entity.Exists() {
		// References were accepted on trial, and their target contradicts them. The entity is the better witness.
		for ; clash != nil && !clash.entity.Exists(); _, clash = ids.find(live, env) {
			ids.drop(clash)
		}
		m.conflicts, result = m.conflicts+1, clashed
	}
	if clash != nil {
		if ids == m.texts || !ids.namesOtherThings(live, env, entity, scope) {
			m.conflicts++
			return clashed
		}
		if ids = ids.setApart(scope + ids.otherKind(live, env, entity)); ids.contradicts(live, env) {
			m.conflicts++
			return clashed
		}
	} else if ids != m.texts && ids.entities < 4 && !m.mergeWithTwin(ids, live, env, entity) {
		m.conflicts++
		return clashed
	}
	ids = ids.resolve()
	if l, _ = ids.find(live, env); l == nil {
		l = ids.put(m.newLink(live, env))
	}
	l.entity, l.scope = entity, scope
	if ids.entities++; !ids.sample.Exists() {
		ids.sample, ids.family, ids.targets = entity, scope, nil
	}
	ids.flat = ids.flat || scope != ids.family && !siblings(scope, ids.family)
	if ids != m.texts {
		m.sawNumbered, m.sawShifted = true, m.sawShifted || live != env
	} else {
		m.sawTextIDs = true
	}
	return result
}

// namesOtherThings reports whether a clash is only one of names: the entities that hold either id are plainly not
// this one, and are either another parent's children or another kind of object.
func (s *space) namesOtherThings(live, env string, entity jsonview.Value, scope string) bool {
	if s.otherKind(live, env, entity) != "" {
		return true
	}
	if holder := s.byEnv[env]; holder != nil {
		if r := resemble(holder.entity, entity); r.differing == 0 && !r.disjoint() {
			return false
		}
	}
	for _, holder := range []*link{s.byLive[live], s.byEnv[env]} {
		if holder == nil {
			continue
		}
		r := resemble(holder.entity, entity)
		if otherKind := !r.sameKind() && r.differing+r.equal == 0 || r.disjoint(); !otherKind && (s.flat || !siblings(holder.scope, scope)) {
			return false
		}
	}
	return true
}

// mergeWithTwin looks for this very entity under another name, and makes the two collections one.
// It reports false if the entity had another live id there.
func (m *Memory) mergeWithTwin(ids *space, live, env string, entity jsonview.Value) bool {
	for _, other := range m.recentSpaces() {
		l := other.byEnv[env]
		if other == ids || other.merged != nil || l == nil || !resemble(l.entity, entity).sameEntity() {
			continue
		}
		if l.live != live {
			return false
		}
		for _, own := range ids.links {
			if other.contradicts(own.live, own.env) && !own.contested {
				return true
			}
		}
		for _, own := range ids.links {
			if same, _ := other.find(own.live, own.env); same == nil && !own.contested {
				other.put(own)
			}
		}
		ids.merged, other.flat = other, true
		break
	}
	return true
}
