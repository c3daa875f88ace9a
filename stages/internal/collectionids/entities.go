// Package collectionids is the way that the references pass maps ids: a map for each collection, taught by entities'
// own ids. A field of any name that refers to one is bound to that map, and the elements of arrays pair by likeness.
package collectionids

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/fields"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/walk"
)

type mode struct {
	*judge.Turn
	ids    *idmap.Collections
	fields *fields.Catalog
	// paired counts the arrays around the walk's place that had to be paired by likeness.
	paired int
	asked  requestValues
}

// New returns the mode for a turn.
func New(t *judge.Turn) judge.Mode {
	return &mode{Turn: t, ids: t.Memory.Collections, fields: t.Memory.Fields}
}

// Begin keeps the places in which two paths that both succeeded differ: they are keys, whatever field has them.
// A success and an error are about different things, so they teach nothing.
func (m *mode) Begin() bool {
	delivered := func(status int) bool { return protocol.Delivered(m.Request, status, evidence.Body{}) }
	if m.Translated != nil && delivered(m.LiveStatus) && delivered(m.EnvStatus) {
		m.Memory.NoteRequests(m.Request, m.Translated)
		for _, key := range resource.DifferingKeys(m.Request, m.Translated) {
			m.Memory.Asked[[2]string{key.Live, key.Env}] = key.Noun
		}
	}
	return m.Teaches && protocol.EndedAlike(m.LiveStatus, m.EnvStatus)
}

func (m *mode) Learn(n *walk.Node) {
	if n.Kind == walk.KeyPair {
		m.learnKey(n)
	} else if n.HasScalars() {
		m.learnOwnID(n)
	}
}

// learnKey learns the keys of two entries that paired.
func (m *mode) learnKey(n *walk.Node) {
	live, env, ids := n.Live.Key(), n.Env.Key(), m.ids.Texts
	if scalar.IsCounter(live) {
		ids = m.ids.Of(m.Walker.ObjectAt(n).Noun)
	}
	if !n.Is(walk.NoLearn) && scalar.OneKindOfID(live, env) {
		m.ids.Teach(ids, idmap.Sighting{Live: live, Env: env, Entity: n.Env})
	}
}

// learnOwnID learns an entity's own id, and flags the node as mapped or clashed.
func (m *mode) learnOwnID(n *walk.Node) {
	if !m.isOwnID(n) {
		return
	}
	s := m.sightingAt(n)
	if s.Live == "" || s.Env == "" || n.Live.Kind() != n.Env.Kind() || !scalar.OneKindOfID(s.Live, s.Env) {
		return
	}
	if scalar.IsBlankID(s.Live) != scalar.IsBlankID(s.Env) {
		return // It is what a program writes when it has no id.
	}
	n.Flags |= m.offer(n, m.ownCollection(n, s.Live), s)
}

func (m *mode) sightingAt(n *walk.Node) idmap.Sighting {
	s, isCallsOwn := idmap.Sighting{Entity: idmap.SomeEntity}, n.Is(walk.OwnID)
	s.Live, s.Env = n.IDs()
	if n.Field.OwnID || m.isKindKey(n) {
		owner := m.Walker.Parent(n)
		s.Entity, isCallsOwn = owner.Env, !owner.Is(walk.InEntity)
	}
	if isCallsOwn {
		s.Scope = m.Collection
	}
	return s
}

func (m *mode) offer(n *walk.Node, ids *idmap.Collection, s idmap.Sighting) walk.Flags {
	if s.Live != s.Env && s.Scope != "" && m.bothAskedFor(n, s.Live) {
		return walk.Clashed
	}
	if !n.Is(walk.NoLearn | walk.Ambiguous) {
		if m.ids.Teach(ids, s) {
			return walk.Mapped
		}
		return walk.Clashed
	}
	// The two may be different entities, so they are only held to what is known.
	switch known, ok := ids.Lookup(m.Collection, s.Live); {
	case ok && known == s.Env:
		return walk.Mapped
	case ids.Contradicts(s.Live, s.Env):
		return walk.Clashed
	case n.Is(walk.NoLearn):
		return 0
	}
	return walk.Mapped
}

// isOwnID reports whether a node is an entity's id. Under a name that the strict rules do not take for one, two
// different values must look machine-made, so that a changed word stays a difference.
func (m *mode) isOwnID(n *walk.Node) bool {
	f := n.Field
	switch {
	case n.IsListed() || f.NamesCall:
		return false
	case m.isKindKey(n):
		return true
	case n.Is(walk.OwnID) || f.OwnID && f.StrictID:
		return true
	case n.Kind == walk.Equal:
		return f.OwnID
	case f.OwnID:
		return scalar.IsCounter(n.Live.Text()) || eitherLooksRandom(n.Live.Text(), n.Env.Text())
	}
	return m.isRandomKey(n)
}

// isKindKey reports whether a node is an id that is named for the kind of its own object, which has no other.
//
//	{"hostid": "7", "name": "web"} from host.get; {"groupid": "3", …} from hostgroup.get
func (m *mode) isKindKey(n *walk.Node) bool {
	f := n.Field
	if !f.IsKindKey || n.IsRoot() || n.IsListed() {
		return false
	}
	m.fields.Bind(f, false)
	return !entity.OwnID(m.Walker.Parent(n).Live).Exists()
}

func eitherLooksRandom(a, b string) bool {
	return scalar.LooksRandom(a, scalar.MinShortToken) || scalar.LooksRandom(b, scalar.MinShortToken)
}

// isRandomKey reports whether a node is a random key that some route uses, and that the environment's state holds.
//
//	"code": "aB3dE9", where there is a /links/{code}
func (m *mode) isRandomKey(n *walk.Node) bool {
	if m.Memory.Holds == nil || n.Env.Kind() != jsonview.String || !m.Memory.Routes.IsKey(n.Field.Owner.Noun, n.Field.Name) {
		return false
	}
	live, env := n.Live.Text(), n.Env.Text()
	return !scalar.IsCounter(live) && scalar.FreshDraws(live, env, scalar.MinShortToken) && m.Memory.Holds(env)
}

// ownCollection returns the map of the entity whose own id is at a node.
func (m *mode) ownCollection(n *walk.Node, id string) *idmap.Collection {
	if !scalar.IsCounter(id) {
		return m.ids.Texts
	}
	f := n.Field
	if f.Owner.MayDeclareType && !n.IsRoot() {
		if name := entity.DeclaredType(m.Walker.Parent(n).Live); name != "" {
			return m.ids.Of(names.StemOf(name))
		}
	}
	if f.Target == nil {
		noun := f.Owner.Noun
		if (f.Name == "uid" || f.Name == "gid") && m.fields.Seen(noun, "id") != nil {
			noun = idmap.FieldNoun(noun, f.Name) // {"id": 5, "uid": 1000} has two series of numbers.
		}
		f.Target = m.ids.Of(noun)
	}
	return f.Target.Resolve()
}

// bothAskedFor reports whether both sides asked for the live id at a node, and the environment gave an entity that
// has it in no field.
//
//	GET /books/7 on both sides, answered with {"id": 7} and {"id": 9}
func (m *mode) bothAskedFor(n *walk.Node, id string) bool {
	if n.IsRoot() || m.Translated == nil || !resource.AsksFor(m.Request, id) || !resource.AsksFor(m.Translated, id) {
		return false
	}
	owner := m.Walker.Parent(n)
	for _, member := range owner.Env.Members() {
		if member.Text() == id || entity.IDOf(member) == id {
			return false
		}
	}
	return !owner.IsListed() && (n.Is(walk.OwnID) || owner.IsRoot())
}

func (m *mode) Identify(p *judge.Place, noun string) bool {
	live, env := p.IDs()
	ids := m.Memory.CollectionFor(noun, live)
	if scalar.IsCounter(live) {
		p.Field.BindTo(ids)
	}
	if p.Is(walk.NoLearn) {
		return ids.Confirms(live, env)
	}
	return m.ids.Teach(ids, idmap.Sighting{Live: live, Env: env, Entity: idmap.SomeEntity})
}
