package idmap

import "github.com/fidelity/fidelity/stages/internal/scalar"

// A Strict is the map of the strict rules: one for the whole probe, in which the first pair wins, and one for the own
// ids of each collection that a call has named. The zero Strict is empty.
type Strict struct {
	Map
	// Conflicts counts the pairs that contradicted an earlier one.
	Conflicts int

	collections map[string]*Map
	// ownLive and ownEnv are the two sides of every collection.
	ownLive, ownEnv map[string]bool
	// held has the fields and live values at which the environment gave an id that its state holds.
	held map[fieldValue]bool
}

type fieldValue struct{ field, live string }

// Learn offers a pair. If it clashes with an earlier one and either is a pair of equal ids, the earlier one is revoked.
//
//	after 7→7, the offer of 7→9 leaves 7 with no partner; after 7→8, it changes nothing
func (m *Strict) Learn(live, env string) {
	same, clash := m.Find(live, env)
	if same != nil {
		return
	}
	if clash == nil {
		m.Put(&Pair{Live: live, Env: env})
		return
	}
	m.Conflicts++
	for _, old := range m.holders(live, env) {
		old.revoked = old.revoked || live == env || old.Live == old.Env
	}
}

// LearnOwn offers the id of one of an answer's own entities.
func (m *Strict) LearnOwn(collection, live, env string) {
	if m.collections == nil {
		m.collections, m.ownLive, m.ownEnv = map[string]*Map{}, map[string]bool{}, map[string]bool{}
	}
	own := m.collections[collection]
	if own == nil {
		own = &Map{Name: collection}
		m.collections[collection] = own
	}
	same, clash := own.Find(live, env)
	if clash != nil {
		m.Conflicts++
	}
	if same != nil || clash != nil {
		return
	}
	own.Put(&Pair{Live: live, Env: env})
	m.ownLive[live], m.ownEnv[env] = true, true
	if live != env {
		m.Learn(live, env)
	}
}

// LearnHeld offers a string, in a field of any name, that the environment's state holds as an id.
func (m *Strict) LearnHeld(field, live, env string) {
	if m.held == nil {
		m.held = map[fieldValue]bool{}
	}
	m.held[fieldValue{field, live}] = true
	m.Learn(live, env)
}

// IsHeld reports whether LearnHeld has seen a live value in a field.
func (m *Strict) IsHeld(field, live string) bool { return m.held[fieldValue{field, live}] }

// Lookup returns the environment's id for a live one.
func (m *Strict) Lookup(live string) (env string, ok bool) {
	if p := m.byLive[live]; p != nil && !p.revoked {
		return p.Env, true
	}
	return "", false
}

// LookupIn tries a collection's map, and then the probe's.
func (m *Strict) LookupIn(collection, live string) (env string, ok bool) {
	if own := m.collections[collection]; own != nil && own.byLive[live] != nil {
		return own.byLive[live].Env, true
	}
	return m.Lookup(live)
}

// TextID returns the pair of an id that is no counter, as an entity's, or nil.
func (m *Strict) TextID(live string) *Pair {
	p := m.byLive[live]
	if p == nil || p.revoked || scalar.IsCounter(live) {
		return nil
	}
	return &Pair{Live: p.Live, Env: p.Env, entity: SomeEntity}
}

// HasLive reports whether any of the maps has a live id.
func (m *Strict) HasLive(live string) bool { return m.byLive[live] != nil || m.ownLive[live] }

// HasEnv reports whether any of the maps has an id of the environment.
func (m *Strict) HasEnv(env string) bool { return m.byEnv[env] != nil || m.ownEnv[env] }

// IsEmpty reports whether nothing has been learned.
func (m *Strict) IsEmpty() bool { return len(m.Pairs)+len(m.collections) == 0 }

// Maps returns the probe's map, and then the collections' by name.
func (m *Strict) Maps() []*Map { return append([]*Map{&m.Map}, sortedByName(m.collections)...) }
