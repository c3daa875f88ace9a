package idmap

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
)

// Caps on work, so that a step's cost does not grow with the probe. What lies beyond one counts as unknown.
const (
	maxRecent        = 48
	maxOldest        = 512
	maxPairsCompared = 64
)

// urlPrefix starts the name of a collection whose ids were seen only inside URLs. It excuses no field.
const urlPrefix = "url:"

// Collections is a map for each kind of entity, by its noun.
type Collections struct {
	// Texts maps the ids and tokens that are not counters. They do not clash between kinds, so one map serves all.
	Texts *Collection
	// Conflicts counts the pairs that contradicted a map.
	Conflicts int
	// SawNumbered says that some entity had a counter for its id, and SawShifted that one differed between the sides.
	// SawTextIDs and SawRenamed say the same of the other kinds of id.
	SawNumbered, SawShifted, SawTextIDs, SawRenamed bool

	routes *resource.Routes
	byName map[string]*Collection
	order  []*Collection
}

// NewCollections returns maps that know no id.
func NewCollections(routes *resource.Routes) *Collections {
	return &Collections{Texts: &Collection{}, routes: routes, byName: map[string]*Collection{}}
}

// Existing returns the collection of a noun, or nil.
func (m *Collections) Existing(noun string) *Collection { return m.byName[noun].Resolve() }

// Of returns the collection of a noun, and makes it if need be.
func (m *Collections) Of(noun string) *Collection {
	c := m.byName[noun]
	if c == nil {
		c = &Collection{Map: Map{Name: noun}}
		m.byName[noun], m.order = c, append(m.order, c)
	}
	return c.Resolve()
}

// FieldNoun names the series of numbers that is a field's own, such as an issue's number beside its id.
func FieldNoun(noun, field string) string { return noun + "#" + field }

// InURLs returns the map of a noun's ids that only URLs have shown.
func (m *Collections) InURLs(noun string) *Collection { return m.Of(urlPrefix + noun) }

// Recent returns the newest collections, merged ones too.
func (m *Collections) Recent() []*Collection { return m.order[max(0, len(m.order)-maxRecent):] }

// Oldest returns the first collections, merged ones too.
func (m *Collections) Oldest() []*Collection { return m.order[:min(len(m.order), maxOldest)] }

// All returns every map in use, in a fixed order.
func (m *Collections) All() []*Collection {
	all := []*Collection{m.Texts}
	for _, c := range m.order {
		if !c.IsMerged() {
			all = append(append(all, c), sortedByName(c.apart)...)
		}
	}
	return all
}

// IsEmpty reports whether nothing has been learned.
func (m *Collections) IsEmpty() bool { return len(m.Texts.Pairs)+len(m.order) == 0 }

// IsCollection reports whether a noun names entities, and not only a route such as /balance.
func (m *Collections) IsCollection(noun string) bool {
	return m.routes.HasItems(noun) || m.byName[noun].HasEntities()
}

// NounOf returns the noun that some words name: all of them or else the last, if routes or entities have shown it.
//
//	parent, comment gives "comment", unless there is a /parent-comments
func (m *Collections) NounOf(words []string) (noun string, known bool) {
	isKnown := func(noun string) bool { return m.routes.HasNoun(noun) || m.byName[noun].HasEntities() }
	whole := names.Stem(words)
	if isKnown(whole) {
		return whole, true
	}
	if len(words) > 1 {
		if last := names.Stem(words[len(words)-1:]); isKnown(last) {
			return last, true
		}
	}
	return whole, false
}

// LookupNamed looks a counter up under a noun, among the ids of fields and then those of URLs.
func (m *Collections) LookupNamed(noun, scope, live string) (env string, ok bool) {
	if env, ok := m.Existing(noun).Lookup(scope, live); ok {
		return env, true
	}
	return m.Existing(urlPrefix+noun).Lookup(scope, live)
}

// LookupAnywhere is LookupNamed, and then looks under the other names that the entity may have been seen by. Those
// must agree.
//
//	/users/7, when only an "assignee" has shown 7
func (m *Collections) LookupAnywhere(noun, scope, live string) (env string, ok bool) {
	if env, ok := m.LookupNamed(noun, scope, live); ok {
		return env, true
	}
	named := m.Existing(noun)
	for _, other := range m.Recent() {
		p := other.byLive[live]
		if p == nil || other.IsMerged() || !m.mayBeAlias(other, named, p) {
			continue
		}
		if env != "" && env != p.Env {
			return "", false
		}
		env = p.Env
	}
	return env, env != ""
}

// minDistinctiveDigits is the length from which a number is unlikely to be one of a probe's few ids by chance.
const minDistinctiveDigits = 3

// LookupDistinctive looks up a long counter of which nothing says the kind. All the entities that have it must agree.
//
//	"db_id": 443, where 443 is the id of a database and of nothing else
func (m *Collections) LookupDistinctive(live string) (env string, ok bool) {
	if len(live) < minDistinctiveDigits {
		return "", false
	}
	for _, c := range m.Recent() {
		p := c.byLive[live]
		if p == nil || !p.IsEntity() {
			continue
		}
		if env != "" && env != p.Env {
			return "", false
		}
		env = p.Env
	}
	return env, env != ""
}

// minAliasKeys is how many members two objects must share to be one kind. Any two have an id, a name and a date.
const minAliasKeys = 4

// mayBeAlias reports whether a pair of another collection may be about an entity of the named one, which may be nil.
func (m *Collections) mayBeAlias(other, named *Collection, p *Pair) bool {
	if named != nil && named.byEnv[p.Env] != nil {
		return false // That id is another entity's.
	}
	isUnattached := !m.routes.HasNoun(other.Name) && len(other.targets) == 0 && !strings.HasPrefix(other.Name, urlPrefix)
	if !named.HasEntities() || !p.IsEntity() {
		return isUnattached
	}
	r := entity.Resemble(named.sample, p.entity)
	return r.SameKind() && r.SharedKeys >= minAliasKeys && (isUnattached || r.SameKeys())
}

// FitsTargets narrows the collections that a map of references may stand for, by a new pair. It reports false if they
// all contradict it: once bound, a field never falls back on another.
//
//	"hero" has shown 12→40, which only the writers have, so its next pair must not contradict the writers
func (m *Collections) FitsTargets(c *Collection, live, env string) bool {
	if c.HasEntities() || m.routes.HasNoun(c.Name) {
		return true // It stands for itself.
	}
	if c.keepTargets(func(target *Collection) bool { return target.Confirms(live, env) }) {
		c.weight += Weight(live, env)
		return true
	}
	if c.keepTargets(func(target *Collection) bool { return !target.Contradicts(live, env) }) {
		return true
	}
	if c.weight >= DistinctiveWeight {
		return false
	}
	c.targets = nil
	for _, other := range m.Recent() {
		if !other.IsMerged() && other.Confirms(live, env) && other.agreesWith(c.Pairs) {
			c.targets, c.weight = append(c.targets, other), Weight(live, env)
		}
	}
	return true
}

// keepTargets drops the targets that fail a test, unless all do. It reports whether any passed.
func (c *Collection) keepTargets(keep func(*Collection) bool) bool {
	if !slices.ContainsFunc(c.targets, keep) {
		return false
	}
	c.targets = slices.DeleteFunc(c.targets, func(target *Collection) bool { return !keep(target) })
	return true
}

func (c *Collection) agreesWith(pairs []*Pair) bool {
	contradicts := func(p *Pair) bool { return c.Contradicts(p.Live, p.Env) }
	return !slices.ContainsFunc(pairs[:min(len(pairs), maxPairsCompared)], contradicts)
}

// BindLate seeks targets for a map of references that all came before their entities.
func (m *Collections) BindLate(c *Collection) {
	if c != m.Texts && c.targets == nil && len(c.Pairs) > 0 {
		m.FitsTargets(c, c.Pairs[0].Live, c.Pairs[0].Env)
	}
}
