package collectionids

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/walk"
)

// A doubt is a pair that was accepted because of its field's name, before any entity had shown it.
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
	isSureText := ids == m.ids.Texts && !p.Is(walk.Ambiguous)
	missesRequest := !p.Is(walk.Ambiguous|walk.NoLearn) && m.bothNamed(p.Field.Words, pair)
	p.Defer(func() judge.Verdict {
		if ids.Explains(pair) {
			return judge.Verified
		}
		if missesRequest || isSureText && m.namesOtherEntity(pair.Live, pair.Env) {
			return judge.Rejected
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
	return m.contradictsLikelyTarget(ids, pair)
}

// holdStub puts on trial an object that shows only an id. It was learned as an entity, but is a reference.
//
//	users 1→41 and 2→42, and "lead": {"id": 1} and {"id": 42}
func (m *mode) holdStub(p *judge.Place) {
	live, env := p.IDs()
	target := p.Field.Target
	if p.IsRoot() || target == nil || !scalar.IsCounter(live) || p.Is(walk.Ambiguous) || !entity.IsStub(m.Walker.Parent(&p.Node).Live) {
		return
	}
	target.NamesPerson = target.NamesPerson || names.Persons[p.Field.Owner.Noun]
	p.Defer(func() judge.Verdict {
		ids := target.Resolve()
		standsForItself := m.Memory.Routes.HasNoun(ids.Name) || len(ids.Pairs) == 0
		return judge.Verified.If(standsForItself || !m.contradictsLikelyTarget(ids, &idmap.Pair{Live: live, Env: env}))
	})
}

func (m *mode) contradictsLikelyTarget(ids *idmap.Collection, pair *idmap.Pair) bool {
	if !ids.Weighed {
		ids.Weighed, ids.Likely = true, m.likelyTarget(ids)
	}
	return ids.Likely.Contradicts(pair.Live, pair.Env)
}

// likelyTarget returns the collection that a map of references is drawn from, or nil if there is none or if one
// explains it whole.
func (m *mode) likelyTarget(references *idmap.Collection) (likely *idmap.Collection) {
	pairs := references.Pairs[:min(len(references.Pairs), maxPairs)]
	for _, candidate := range m.ids.Oldest() {
		if candidate == references || candidate.IsMerged() || !candidate.HasEntities() {
			continue
		}
		o := overlapOf(pairs, candidate)
		if o.confirmed == len(pairs) {
			return nil
		}
		if likely == nil && o.suggestsTarget(references) {
			likely = candidate
		}
	}
	return likely
}

// An overlap counts how the pairs of some references stand to a collection.
type overlap struct {
	pairs []*idmap.Pair
	// confirmed pairs are the collection's own, and weigh this much.
	confirmed, weight int
	// crossed pairs have the ids of two of its entities. edge pairs have the id of one, on one side.
	crossed, edge int
	// witness is an entity of a crossed or an edge pair, and of is its collection.
	witness *idmap.Pair
	of      *idmap.Collection
}

func overlapOf(pairs []*idmap.Pair, c *idmap.Collection) overlap {
	o := overlap{pairs: pairs, of: c}
	for _, pair := range pairs {
		byLive, byEnv := c.ByLive(pair.Live), c.ByEnv(pair.Env)
		hasLive, hasEnv := byLive != nil && byLive.IsEntity(), byEnv != nil && byEnv.IsEntity()
		switch {
		case hasLive && byLive == byEnv:
			o.confirmed++
			o.weight += idmap.Weight(pair.Live, pair.Env)
			continue
		case hasLive && hasEnv:
			o.crossed++
		case hasLive || hasEnv:
			o.edge++
		default:
			continue
		}
		o.witness = cmp.Or(byLive, byEnv)
	}
	return o
}

// suggestsTarget reports whether the references are to the collection, though it contradicts some.
func (o overlap) suggestsTarget(references *idmap.Collection) bool {
	if o.witness == nil {
		return false
	}
	if o.confirmed > o.crossed+o.edge && o.weight >= idmap.DistinctiveWeight {
		return true // Most are right.
	}
	shift := o.witness.Shift()
	isFar := max(shift, -shift) >= farApart*len(o.of.Pairs)
	if isFar && o.missesByOne() {
		return true
	}
	// Each side's values are its ids. One may lie past its end, as the last does when all are off by one.
	isDrawnFrom := o.confirmed+o.crossed+o.edge == len(o.pairs) && o.crossed > 0 && o.edge <= 1
	return isDrawnFrom && (isFar || people[o.of.Name] && references.NamesPerson || !keepOrder(o.pairs))
}

// minShiftToMiss is how far ids must have moved before it is unlikely that another table's moved by one more or less.
const minShiftToMiss = 10

// missesByOne reports whether every pair has moved by one more than the collection has, or every pair by one less.
func (o overlap) missesByOne() bool {
	shift, first := o.witness.Shift(), o.pairs[0].Shift()
	movesOtherwise := func(pair *idmap.Pair) bool { return pair.Shift() != first }
	return max(shift, -shift) >= minShiftToMiss && max(first-shift, shift-first) == 1 && !slices.ContainsFunc(o.pairs, movesOtherwise)
}

// people are the collections that an owner or an author is usually in.
var people = names.SetOf("user person employee staff member account")

// farApart is how many times its own size a collection must have moved, for a table that was never shown to be unlikely
// to fall inside it on both sides.
const farApart = 3

// keepOrder reports whether some pairs are in one order on both sides, as those of any counter are.
func keepOrder(pairs []*idmap.Pair) bool {
	sorted := slices.SortedFunc(slices.Values(pairs), func(a, b *idmap.Pair) int { return compareCounters(a.Live, b.Live) })
	return slices.IsSortedFunc(sorted, func(a, b *idmap.Pair) int { return compareCounters(a.Env, b.Env) })
}

func compareCounters(a, b string) int {
	x, _ := strconv.Atoi(a)
	y, _ := strconv.Atoi(b)
	return cmp.Compare(x, y)
}

// isOffByOne reports whether two numbers differ by one. That is the commonest bug in a count, so it suggests no id.
func isOffByOne(pair *idmap.Pair) bool { return pair.Shift() == 1 || pair.Shift() == -1 }
