package idmap

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Collection is the map of one kind of entity. Its lookups accept a nil Collection, which knows nothing.
type Collection struct {
	Map
	// NamesPerson says that it is the map of a field which usually refers to a user.
	NamesPerson bool
	// Likely is, once the probe has ended and Weighed is set, the collection that a map of references seems drawn from.
	Likely  *Collection
	Weighed bool

	// mergedInto is the collection that this one turned out to be, as "assignee" is "user".
	mergedInto *Collection
	// sample is one of its entities, and absent while only references have shown it.
	sample jsonview.Value
	// entities counts the pairs that entities taught, and firstScope is where the first was listed.
	entities   int
	firstScope string
	// flat says that entities came from outside that scope and its siblings, so that parents do not number their own.
	flat bool
	// apart holds the maps of entities that share the name but not the ids, by their scope and kind.
	apart map[string]*Collection

	// targets are, while it has only references, the collections that explain all its pairs.
	targets []*Collection
	// weight is that of the pairs which they explained.
	weight int

	// stray is the result of loneStray, once strayKnown.
	stray      *Pair
	strayKnown bool
}

// Resolve returns the collection that c has been merged into, or c.
func (c *Collection) Resolve() *Collection {
	for c != nil && c.mergedInto != nil {
		c = c.mergedInto
	}
	return c
}

// IsMerged reports whether c has been merged into another.
func (c *Collection) IsMerged() bool { return c.mergedInto != nil }

// HasEntities reports whether any entity has shown its id here.
func (c *Collection) HasEntities() bool { return c != nil && c.Resolve().sample.Exists() }

// Lookup returns the environment's id for a live one, as seen from a scope: the path of a collection, or "".
func (c *Collection) Lookup(scope, live string) (env string, ok bool) {
	c = c.Resolve()
	if c == nil {
		return "", false
	}
	if apart := c.apart[scope]; apart != nil && apart.byLive[live] != nil {
		return apart.byLive[live].Env, true
	}
	if p := c.byLive[live]; p != nil {
		return p.Env, true
	}
	if c.weight < DistinctiveWeight {
		return "", false
	}
	for _, target := range c.targets {
		if p := target.Resolve().byLive[live]; p != nil {
			return p.Env, true
		}
	}
	return "", false
}

// Confirms reports whether an entity has taught just this pair.
func (c *Collection) Confirms(live, env string) bool {
	if c == nil {
		return false
	}
	p := c.Resolve().byLive[live]
	return p != nil && p.Env == env && p.IsEntity()
}

// Explains reports whether an entity has taught a pair here, or in a collection that c stands for.
func (c *Collection) Explains(p *Pair) bool {
	if p.IsEntity() || c.Confirms(p.Live, p.Env) {
		return true
	}
	return slices.ContainsFunc(c.Resolve().targets, func(target *Collection) bool { return target.Confirms(p.Live, p.Env) })
}

// Contradicts reports whether either id has another partner.
func (c *Collection) Contradicts(live, env string) bool {
	if c == nil {
		return false
	}
	_, clash := c.Resolve().Find(live, env)
	return clash != nil
}

// IsRenamed reports whether text is an entity's id, on either side, that the other side spells otherwise.
func (c *Collection) IsRenamed(text string) bool {
	p := c.byLive[text]
	if p == nil {
		p = c.byEnv[text]
	}
	return p != nil && p.Live != p.Env && p.IsEntity()
}

// IsOutOfStep reports whether p is the one pair that did not move by the same amount as those on both sides of it.
// A counter cannot do that. Ask only at the end of the probe.
//
//	4→15 among 1→11, 2→12, 6→16 and 7→17
func (c *Collection) IsOutOfStep(p *Pair) bool {
	if !c.strayKnown {
		c.stray, c.strayKnown = loneStray(c.Pairs), true
	}
	return p == c.stray
}

// minPairsInStep is how many pairs it takes before one of them can be called the odd one out.
const minPairsInStep = 5

func loneStray(pairs []*Pair) *Pair {
	if len(pairs) < minPairsInStep {
		return nil
	}
	sorted := slices.SortedFunc(slices.Values(pairs), func(a, b *Pair) int {
		return cmp.Or(len(a.Live)-len(b.Live), cmp.Compare(a.Live, b.Live))
	})
	usual, last := sorted[0].Shift(), sorted[len(sorted)-1]
	strays := slices.DeleteFunc(sorted, func(p *Pair) bool { return p.Shift() == usual })
	if len(strays) != 1 || strays[0] == last {
		return nil
	}
	return strays[0]
}
