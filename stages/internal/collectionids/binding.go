package collectionids

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/stages/internal/sent"

	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/walk"
)

// A doubt is a pair that a field was allowed by its name, and that no entity had shown by then.
type doubt struct {
	pair *idmap.Pair
	ids  *idmap.Collection
	// isStored says that it is a member of an entity, and is not named as the id of a call.
	isStored bool
}

// acceptUnseen puts such a pair on trial. It holds, unverified, unless the rest of the probe speaks against it.
func (m *mode) acceptUnseen(p *judge.Place, ids *idmap.Collection, pair *idmap.Pair) {
	d := doubt{pair: pair, ids: ids, isStored: p.Is(walk.InEntity) && !names.Traces.HasAny(p.Field.Words)}
	if ids == m.ids.Texts && m.Memory.Writes > 0 {
		d.isStored = false // A write may draw a random id, even where everything else is counted alike.
	}
	p.Defer(func() judge.Verdict {
		if ids.Explains(pair) {
			return judge.Verified
		}
		return judge.Unverified.If(!m.differsAlone(d) && !m.isMisdirected(ids, pair))
	})
}

// differsAlone reports whether a reference differs though every entity has one id on both sides, and no client used it.
//
//	all ids are equal, but "tenant_id" is 1 and 2
func (m *mode) differsAlone(d doubt) bool {
	sawIDs := m.ids.SawNumbered || m.ids.SawTextIDs && d.ids == m.ids.Texts
	return d.isStored && sawIDs && !m.ids.SawShifted && !m.ids.SawRenamed && !m.Memory.WasSent(d.pair.Live, d.pair.Env)
}

// isMisdirected reports whether a map of references belongs, by its values, to a collection that pairs one otherwise.
// Ask only at the end of the probe.
//
//	users 1→11 and 2→12, and "owner_id" 1→12 and 2→11
func (m *mode) isMisdirected(ids *idmap.Collection, pair *idmap.Pair) bool {
	ids = ids.Resolve()
	if ids == m.ids.Texts || ids.HasEntities() || m.Memory.Routes.HasNoun(ids.Name) {
		return false // It stands for itself.
	}
	if !ids.Weighed {
		ids.Weighed, ids.Likely = true, m.likelyTarget(ids)
	}
	return ids.Likely != nil && ids.Likely.ByLive(pair.Live) != nil && !ids.Likely.Confirms(pair.Live, pair.Env)
}

// likelyTarget returns the collection that a map of references is drawn from, or nil if there is none or if one
// explains it whole.
func (m *mode) likelyTarget(references *idmap.Collection) (likely *idmap.Collection) {
	pairs := references.Pairs[:min(len(references.Pairs), maxPairs)]
	for _, candidate := range m.ids.Oldest() {
		if candidate.IsMerged() || !candidate.HasEntities() {
			continue
		}
		o := overlapOf(pairs, candidate)
		if o.confirmed == len(pairs) {
			return nil
		}
		if likely == nil && (o.isMostlyConfirmed() || o.isDrawnFrom(len(pairs)) && isNoAccident(references, pairs, candidate)) {
			likely = candidate
		}
	}
	return likely
}

// An overlap counts how some pairs stand to a collection.
type overlap struct {
	// confirmed pairs are the collection's own, and weigh this much.
	confirmed, weight int
	// contradicted pairs have the live id of one of its entities, and another partner. crossed counts those whose
	// partner is the id of another of them.
	contradicted, crossed int
}

func overlapOf(pairs []*idmap.Pair, c *idmap.Collection) (o overlap) {
	isEntity := func(p *idmap.Pair) bool { return p != nil && p.IsEntity() }
	for _, pair := range pairs {
		switch {
		case c.Confirms(pair.Live, pair.Env):
			o.confirmed++
			o.weight += idmap.Weight(pair.Live, pair.Env)
		case isEntity(c.ByLive(pair.Live)):
			o.contradicted++
			if isEntity(c.ByEnv(pair.Env)) {
				o.crossed++
			}
		}
	}
	return o
}

func (o overlap) isMostlyConfirmed() bool {
	return o.contradicted > 0 && o.confirmed > o.contradicted && o.weight >= idmap.DistinctiveWeight
}

// isDrawnFrom reports whether each side's values are all ids of the collection. One may lie past its end, as the last
// does when all are off by one.
func (o overlap) isDrawnFrom(pairs int) bool {
	return o.confirmed+o.contradicted == pairs && o.crossed >= max(1, o.contradicted-1)
}

// people are the collections that an owner or an author is usually in.
var people = names.SetOf("user person employee staff")

// farApart is how many times its own size a collection must have moved, for a table that was never shown to be unlikely
// to fall inside it on both sides.
const farApart = 3

// isNoAccident reports whether there is a sign that references do not lie among a collection's ids by chance: their
// name, an order that no counter gives, or ids that are far apart.
func isNoAccident(references *idmap.Collection, pairs []*idmap.Pair, c *idmap.Collection) bool {
	if people[c.Name] && references.NamesPerson {
		return true
	}
	sorted := slices.SortedFunc(slices.Values(pairs), func(a, b *idmap.Pair) int { return compareCounters(a.Live, b.Live) })
	if !slices.IsSortedFunc(sorted, func(a, b *idmap.Pair) int { return compareCounters(a.Env, b.Env) }) {
		return true
	}
	shift := c.ByLive(pairs[0].Live).Shift()
	return max(shift, -shift) >= farApart*len(c.Pairs)
}

func compareCounters(a, b string) int {
	x, _ := strconv.Atoi(a)
	y, _ := strconv.Atoi(b)
	return cmp.Compare(x, y)
}

// isOffByOne reports whether a pair is what the commonest fault of a number gives, so that it suggests no id.
func isOffByOne(pair *idmap.Pair) bool { return pair.Shift() == 1 || pair.Shift() == -1 }

// wasSentHere reports whether the two requests of the step in flight have a pair in one place.
func (m *mode) wasSentHere(pair *idmap.Pair) (found bool) {
	if m.Translated == nil {
		return false
	}
	sent.Each(m.Request, m.Translated, func(v *sent.Value) { found = found || v.Live == pair.Live && v.Env == pair.Env })
	return found
}
