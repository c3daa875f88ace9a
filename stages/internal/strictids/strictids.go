// Package strictids is the way that the strict rules map ids: one map for the whole probe, taught by fields with an
// id's name, with the elements of arrays paired by a natural key.
package strictids

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/fields"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/pairing"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/walk"
)

type mode struct {
	*judge.Turn
	ids *idmap.Strict
}

// New returns the mode for a turn.
func New(t *judge.Turn) judge.Mode { return &mode{t, &t.Memory.Strict} }

func (m *mode) Begin() bool { return m.Teaches }

// Learn takes the keys of two entries that paired, an own id, a field with an id's name, and a string that the
// environment's state holds as an id.
func (m *mode) Learn(n *walk.Node) {
	if n.Is(walk.NoLearn) || n.IsElement() {
		return
	}
	if n.Kind == walk.KeyPair {
		m.ids.Learn(n.Live.Key(), n.Env.Key())
		return
	}
	live, env := n.IDs()
	if !n.HasScalars() || live == "" || env == "" {
		return
	}
	switch {
	case n.Is(walk.OwnID):
		m.ids.LearnOwn(m.Collection, live, env)
	case n.IsRoot() || n.Is(walk.Keyed): // It has no name of its own.
	case n.Field.StrictID:
		m.ids.Learn(live, env)
	case m.isHeld(n, env):
		m.ids.LearnHeld(n.Field.Name, live, env)
	}
}

func (m *mode) isHeld(n *walk.Node, env string) bool {
	areStrings := n.Live.Kind() == jsonview.String && n.Env.Kind() == jsonview.String
	return areStrings && m.Memory.Holds != nil && m.Memory.Holds(env)
}

// Contradicts holds only an answer's own ids to the map: with 7→9, an entity that is 7 on both sides is another one.
func (m *mode) Contradicts(p *judge.Place) bool {
	if !p.Is(walk.OwnID) {
		return false
	}
	id := scalar.IDText(p.Live)
	mapped, ok := m.ids.LookupIn(m.Collection, id)
	return ok && mapped != id
}

func (m *mode) SameEntity(p *judge.Place) bool {
	live, env := p.IDs()
	mapped, ok := "", false
	switch {
	case p.Is(walk.OwnID):
		mapped, ok = m.ids.LookupIn(m.Collection, live)
	case p.IsListed(): // List has paired those that are ids.
	case p.Field.StrictID || m.ids.IsHeld(p.Field.Name, live):
		mapped, ok = m.ids.Lookup(live)
	}
	return ok && mapped == env
}

func (m *mode) Identify(p *judge.Place, _ string) bool {
	live, env := p.IDs()
	if !p.Is(walk.NoLearn) {
		m.ids.Learn(live, env)
	}
	return m.maps(live, env)
}

func (m *mode) maps(live, env string) bool {
	mapped, ok := m.ids.Lookup(live)
	return ok && mapped == env
}

func (m *mode) IsIDAfter(words []string, live, env string) bool {
	_, known := m.Memory.Collections.NounOf(words)
	return known && m.maps(live, env)
}

// Array pairs by a natural key, and else by position. Position teaches only where no key could have been used.
func (m *mode) Array(n walk.Node) {
	e := walk.ElementsOf(&n)
	pairs, hasCandidate := pairing.ByNaturalKey(e.Live, e.Env)
	switch {
	case len(pairs) > 0:
	case hasCandidate || len(e.Live) != len(e.Env):
		pairs = pairing.ByPosition(len(e.Live), len(e.Env), pairing.Weak)
	default:
		pairs = pairing.ByPosition(len(e.Live), len(e.Env), pairing.Sure)
	}
	e.SetPairs(pairs)
	m.Walker.Elements(&n, e)
}

// List pairs ids with their mappings. Other scalars are either the same ones shuffled, or compare by position.
func (m *mode) List(n walk.Node) {
	e := walk.ElementsOf(&n)
	matches := func(live, env jsonview.Value) bool {
		return jsonview.Equal(live, env) || m.maps(scalar.IDText(live), scalar.IDText(env))
	}
	switch areIDs := m.holdsIDs(&n, e.Live); {
	case areIDs && slices.EqualFunc(e.Live, e.Env, matches):
		e.Pairs = pairing.ByPosition(len(e.Live), len(e.Env), pairing.Mapped)
	case areIDs:
		e.Pairs, e.Reordered = pairing.ByID(e.Live, e.Env, m.ids.Lookup)
	case e.AreEqual():
		return
	case pairing.SameValues(e.Live, e.Env):
		m.Walker.Add(&n, walk.Order)
		return
	default:
		e.Pairs = pairing.ByPosition(len(e.Live), len(e.Env), pairing.Sure)
	}
	m.Walker.Elements(&n, e)
}

// holdsIDs reports whether a list is named for ids, or has a value that its name has held as an id before.
func (m *mode) holdsIDs(n *walk.Node, live []jsonview.Value) bool {
	if n.IsListed() {
		return false
	}
	name := n.Field.Name
	isHeld := func(v jsonview.Value) bool {
		_, mapped := m.ids.Lookup(v.Text())
		return mapped && m.ids.IsHeld(name, v.Text())
	}
	return name == "ids" || name == "uuids" || name == "guids" || slices.ContainsFunc(live, isHeld)
}

func (m *mode) PairEntries(_ walk.Node, live, env []jsonview.Value, sameKeys bool) []pairing.Pair {
	if sameKeys {
		return nil
	}
	pairs, _ := pairing.ByNaturalKey(live, env)
	return pairs
}

func (m *mode) KeyMap(walk.Node) walk.KeyMap { return m.ids.Lookup }
func (*mode) AllowsAnyKeys() bool            { return true }

// The strict rules guess nothing from the look of a value, and put nothing on trial.

func (*mode) MayVary(walk.Node) bool                                    { return false }
func (*mode) IsPlain(*fields.Field, jsonview.Value) bool                { return false }
func (*mode) JudgesEqualLists() bool                                    { return false }
func (*mode) IsIDKey(string) bool                                       { return false }
func (*mode) AssumeIDAfter(*judge.Place, []string, string, string) bool { return false }
