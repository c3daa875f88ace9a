package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// isUnstable reports whether a leaf is of a kind that differs between two runs: an id, a clock, a token or a URL.
func (c *Comparison) isUnstable(f *field, inArray bool, v jsonview.Value) bool {
	switch v.Kind() {
	case jsonview.Number:
		return f.idNamed || f.timeNamed || epochDigits(v.Raw()) > 0 || c.memory.mayRefer(f, inArray)
	case jsonview.String:
		text := v.Text()
		return f.idNamed || mayHoldTime(text) || isURL(text) || holdsNumberedName(text) || holdsRandom(text) || isCounter(text) && c.memory.mayRefer(f, inArray) ||
			c.memory.texts.isRenamed(text)
	}
	return false
}

// mayVary reports whether two elements that differ at this leaf can still be one thing.
func (c *Comparison) mayVary(s *spot) bool {
	if s.live.Kind() != s.env.Kind() || !c.isUnstable(s.field, s.isElement(), s.live) {
		return false
	}
	if !s.field.ownID {
		return true
	}
	known, ok := c.ownSpace(s, idText(s.live)).lookup(c.collection, idText(s.live))
	return !ok || known == idText(s.env)
}

// A likeness is an element's stable leaves, each hashed with its path.
type likeness struct {
	leaves []uint64 // sorted
	whole  uint64
	// firm counts the leaves that are not soft.
	firm int
	id   string
}

// softLeaf marks a leaf that may be a short random id. It can pair elements, but does not count against a pair.
const softLeaf = 1

func (c *Comparison) likenessOf(array *spot, element jsonview.Value, buffer *[]uint64) likeness {
	start := len(*buffer)
	c.collectLeaves(array.field, array.flags&inEntity != 0, true, element, 0, buffer)
	l := likeness{leaves: (*buffer)[start:len(*buffer):len(*buffer)], id: idText(ownIDOf(element))}
	slices.Sort(l.leaves)
	for _, leaf := range l.leaves {
		l.whole += leaf * (leaf>>7 | 1)
		l.firm += int(^leaf & softLeaf)
	}
	return l
}

func (c *Comparison) collectLeaves(f *field, inEntity, inArray bool, v jsonview.Value, path uint64, leaves *[]uint64) {
	switch v.Kind() {
	case jsonview.Array:
		for element := v.First(); element.Exists(); element = element.Next() {
			c.collectLeaves(f, inEntity, true, element, path+1, leaves)
		}
	case jsonview.Object:
		shape := c.memory.childShape(f, inEntity, v)
		inEntity = inEntity || ownIDOf(v).Exists()
		var previous *field
		for member := v.First(); member.Exists(); member = member.Next() {
			if key := member.Key(); every(key, isDigit) || isUUID(key) {
				c.collectLeaves(f, inEntity, true, member, path+2, leaves)
			} else {
				previous = shape.field(key, previous)
				c.collectLeaves(previous, inEntity, false, member, hashKey(path, key), leaves)
			}
		}
	default:
		if !c.isUnstable(f, inArray, v) || f.idNamed && c.isGivenName(v) {
			leaf := (path*0x9e3779b97f4a7c15 ^ v.Hash()) &^ softLeaf
			if text := v.Text(); v.Kind() == jsonview.String && !strings.Contains(text, " ") && looksRandom(text, minShortToken) {
				leaf |= softLeaf
			}
			*leaves = append(*leaves, leaf)
		}
	}
}

// isGivenName reports whether an id is a word that someone chose, and so the same in every run.
func (c *Comparison) isGivenName(id jsonview.Value) bool {
	text := id.Text()
	all, _ := classes(text)
	return id.Kind() == jsonview.String && all&(digitClass|upperClass) == 0 && !c.memory.texts.isRenamed(text)
}

func hashKey(path uint64, key string) uint64 {
	for i := range len(key) {
		path = (path ^ uint64(key[i])) * 0x100000001b3
	}
	return path*31 + 7
}

// widestEntity bounds every search among an object's members, so that a wide one costs no more than its width.
const widestEntity = 256

// ownIDOf returns the member that is an object's own id.
func ownIDOf(object jsonview.Value) jsonview.Value {
	member := object.First()
	for n := 0; n < widestEntity && member.Exists(); n, member = n+1, member.Next() {
		if key := member.Key(); len(key) <= 4 && ownIDNames[key] && idText(member) != "" {
			return member
		}
	}
	return jsonview.Value{}
}

// pairByLikeness pairs elements by their stable leaves. Pairing excuses nothing: pairs are still compared.
// In turn, it joins:
//
//  1. elements that are alike in every leaf, those whose ids are known to match first;
//  2. elements whose ids are known to match;
//  3. elements that share a rare leaf, the most alike first;
//  4. elements left at one position of equally long arrays.
//
// A pair that shares under half of its firm leaves teaches nothing.
func (c *Comparison) pairByLikeness(array *spot, liveValues, envValues []jsonview.Value) []pair {
	var buffer []uint64
	live, env := make([]likeness, len(liveValues)), make([]likeness, len(envValues))
	for i, v := range liveValues {
		live[i] = c.likenessOf(array, v, &buffer)
	}
	byID := make(map[string]int, len(env)) // -1 for an id that several have
	for j, v := range envValues {
		env[j] = c.likenessOf(array, v, &buffer)
		if _, repeated := byID[env[j].id]; repeated {
			byID[env[j].id] = -1
		} else {
			byID[env[j].id] = j
		}
	}
	m, collection := newMatching(len(live), len(env)), c.memory.existingSpace(c.shapeOf(array).noun)
	joinKnown := func(accept func(i, j int) bool) {
		for i := range live {
			ids := collection
			if !isCounter(live[i].id) {
				ids = c.memory.texts
			}
			if id, ok := ids.lookup(c.collection, live[i].id); ok {
				if j, ok := byID[id]; ok && j >= 0 && m.free(i, j) && accept(i, j) {
					m.join(i, j, 0)
				}
			}
		}
	}
	joinKnown(func(i, j int) bool { return live[i].whole == env[j].whole })
	joinAlike(m, live, env, sortedByRandomID(array.live, false))
	joinKnown(func(int, int) bool { return true })
	joinSimilar(m, live, env)
	for i := range live {
		if len(live) == len(env) && m.free(i, i) {
			m.join(i, i, weakness(live[i], env[i]))
		}
	}
	return m.pairs()
}

// joinAlike joins elements that are alike in every leaf, in place if it can. Where several are alike and their order
// is that of random ids, which is which is a guess.
func joinAlike(m *matching, live, env []likeness, randomOrder bool) {
	waiting, alike := make(map[uint64][]int, len(env)), make(map[uint64]int, len(env))
	for j := range env {
		if m.owner[j] < 0 {
			alike[env[j].whole]++
		}
	}
	join := func(i, j int) {
		if m.join(i, j, 0); randomOrder && alike[env[j].whole] > 1 {
			m.flags[i] = guessed
		}
	}
	for j := range env {
		if len(live) == len(env) && m.free(j, j) && live[j].whole == env[j].whole {
			join(j, j)
		} else if m.owner[j] < 0 {
			waiting[env[j].whole] = append(waiting[env[j].whole], j)
		}
	}
	for i := range live {
		if queue := waiting[live[i].whole]; m.partner[i] < 0 && len(queue) > 0 {
			join(i, queue[0])
			waiting[live[i].whole] = queue[1:]
		}
	}
}

// rareLeaf is the most elements that may share a leaf for it to propose pairs. It keeps pairing near-linear.
const rareLeaf = 8

func joinSimilar(m *matching, live, env []likeness) {
	holders := map[uint64][]int{}
	for j := range env {
		for _, leaf := range env[j].leaves {
			if m.owner[j] < 0 && len(holders[leaf]) <= rareLeaf {
				holders[leaf] = append(holders[leaf], j)
			}
		}
	}
	type candidate struct{ live, env, shared int }
	var candidates []candidate
	proposed := make([]int, len(env))
	for i := range live {
		for _, leaf := range live[i].leaves {
			if m.partner[i] >= 0 || len(holders[leaf]) > rareLeaf {
				continue
			}
			for _, j := range holders[leaf] {
				if proposed[j] != i+1 {
					proposed[j] = i + 1
					candidates = append(candidates, candidate{i, j, sharedLeaves(live[i], env[j])})
				}
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(b.shared-a.shared, max(a.live-a.env, a.env-a.live)-max(b.live-b.env, b.env-b.live))
	})
	for _, c := range candidates {
		if m.free(c.live, c.env) && weakness(live[c.live], env[c.env]) == 0 {
			m.join(c.live, c.env, 0)
		}
	}
}

func sharedLeaves(a, b likeness) int {
	shared := 0
	for i, j := 0, 0; i < len(a.leaves) && j < len(b.leaves); {
		order := cmp.Compare(a.leaves[i], b.leaves[j])
		if order == 0 {
			shared++
		}
		if order <= 0 {
			i++
		}
		if order >= 0 {
			j++
		}
	}
	return shared
}

func weakness(a, b likeness) spotFlags {
	if 2*sharedLeaves(a, b) < min(a.firm, b.firm) {
		return blind
	}
	return 0
}
