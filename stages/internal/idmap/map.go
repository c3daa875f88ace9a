// Package idmap holds which live id stands for which of the environment's. Every map here is one-to-one.
//
// [Strict] is one map for a whole probe. [Collections] has one for each kind of entity, and one for all ids and tokens
// that are not small numbers. The package decides what a map takes; what is offered to it is decided elsewhere.
package idmap

import (
	"maps"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Pair says that a live value and a value of the environment name one thing.
// Its exported fields are public API, as those of step.Pair, which documents them.
type Pair struct {
	Live, Env                  string
	Shown, Unverified          int32
	Short, Confirmed, SentBack bool

	revoked, secret bool
	// entity is the environment's object whose own id this is. It is absent if only references have shown the pair.
	entity jsonview.Value
	// scope is the collection that the entity was listed in, if it was the call's own.
	scope string
}

// SomeEntity stands for an entity of which only the id was shown.
var SomeEntity, _ = jsonview.Parse("{}")

// IsEntity reports whether an entity has shown the pair as its own id.
func (p *Pair) IsEntity() bool { return p.entity.Exists() }

// IsDoubtful reports whether p is a short token that only a path may confirm: a body may hold its value by chance.
func (p *Pair) IsDoubtful() bool { return p.Short && !p.Confirmed && !p.IsEntity() }

// IsInUse reports whether the pair maps a value to another one, and has not been revoked.
func (p *Pair) IsInUse() bool { return p.Live != p.Env && !p.revoked }

// IsSecret reports whether the values are credentials.
func (p *Pair) IsSecret() bool { return p.secret }

// SetSecret says whether the values are credentials.
func (p *Pair) SetSecret(secret bool) { p.secret = secret }

// Shift returns how far a counter moved.
func (p *Pair) Shift() int {
	live, _ := strconv.Atoi(p.Live)
	env, _ := strconv.Atoi(p.Env)
	return env - live
}

// DistinctiveWeight is what pairs must weigh together before a collection is believed to explain them.
// Small numbers coincide by chance: 7 and 9 weigh 1, and 12 and 40 weigh 3.
const DistinctiveWeight = 3

// Weight says how unlikely two counters are to be a pair by chance: the number of their digits, less one.
func Weight(live, env string) int { return len(live) + len(env) - 1 }

// A Map is a one-to-one map. The zero Map is empty.
type Map struct {
	// Name is what the report calls it.
	Name string
	// Pairs are in the order they were put, the revoked ones too.
	Pairs []*Pair

	byLive, byEnv map[string]*Pair
}

// ByLive returns the pair that has a live value, or nil.
func (m *Map) ByLive(live string) *Pair { return m.byLive[live] }

// ByEnv returns the pair that has a value of the environment, or nil.
func (m *Map) ByEnv(env string) *Pair { return m.byEnv[env] }

// Find returns the pair of just these two. If there is none, clash is one that holds either.
func (m *Map) Find(live, env string) (same, clash *Pair) {
	p := m.byLive[live]
	switch {
	case p == nil:
		return nil, m.byEnv[env]
	case p.Env == env:
		return p, nil
	}
	return nil, p
}

// IsFree reports whether neither value has a partner.
func (m *Map) IsFree(live, env string) bool { return m.byLive[live] == nil && m.byEnv[env] == nil }

// Put adds a pair of free values, and returns it.
func (m *Map) Put(p *Pair) *Pair {
	if m.byLive == nil {
		m.byLive, m.byEnv = map[string]*Pair{}, map[string]*Pair{}
	}
	m.byLive[p.Live], m.byEnv[p.Env] = p, p
	m.Pairs = append(m.Pairs, p)
	return p
}

// holders returns the pairs that have either value.
func (m *Map) holders(live, env string) []*Pair {
	return slices.DeleteFunc([]*Pair{m.byLive[live], m.byEnv[env]}, func(p *Pair) bool { return p == nil })
}

// drop revokes a pair, and frees its values.
func (m *Map) drop(p *Pair) {
	delete(m.byLive, p.Live)
	delete(m.byEnv, p.Env)
	p.revoked = true
}

func sortedByName[T any](byName map[string]T) []T {
	var values []T
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		values = append(values, byName[name])
	}
	return values
}
