package pairing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// A Path is the hash of where a leaf is in its element. The zero Path is the element itself.
type Path uint64

// Multipliers that spread the bits of a hash: FNV's prime, and 2⁶⁴ over the golden ratio.
const (
	fnvPrime = 0x100000001b3
	golden   = 0x9e3779b97f4a7c15
)

// Element returns the path of any element of the array at p.
func (p Path) Element() Path { return p + 1 }

// Entry returns the path of any entry of the object at p, whose keys are ids.
func (p Path) Entry() Path { return p + 2 }

// Member returns the path of a member of the object at p.
func (p Path) Member(key string) Path {
	for i := range len(key) {
		p = (p ^ Path(key[i])) * fnvPrime
	}
	return p*31 + 7
}

// A Leaf is the hash of a scalar with its path.
type Leaf uint64

// soft marks a leaf that may be a short random id. It can pair elements, but does not count against a pair.
const soft Leaf = 1

// Leaf returns the leaf of a scalar at p.
func (p Path) Leaf(v jsonview.Value) Leaf {
	leaf := Leaf(uint64(p)*golden^v.Hash()) &^ soft
	if v.Kind() != jsonview.String {
		return leaf
	}
	if text := v.Text(); !strings.Contains(text, " ") && scalar.LooksRandom(text, scalar.MinShortToken) {
		return leaf | soft
	}
	return leaf
}

// A Fingerprint is an element's id, and those of its leaves that do not change from run to run.
type Fingerprint struct {
	id     string
	leaves []Leaf // sorted
	whole  Leaf
	firm   int // the leaves that are not soft
}

// NewFingerprint sorts the leaves, and keeps them.
func NewFingerprint(id string, leaves []Leaf) Fingerprint {
	slices.Sort(leaves)
	f := Fingerprint{id: id, leaves: leaves}
	for _, leaf := range leaves {
		f.whole += leaf * (leaf>>7 | 1)
		if leaf&soft == 0 {
			f.firm++
		}
	}
	return f
}

// ByLikeness pairs elements by their fingerprints. In turn, it joins:
//
//  1. elements that are alike in every leaf, first those whose ids lookup pairs;
//  2. elements whose ids it pairs;
//  3. elements that share a rare leaf, the most alike first;
//  4. elements left at one position of equally long arrays.
//
// randomOrder says that the arrays are in the order of random ids, so that position means nothing.
func ByLikeness(live, env []Fingerprint, lookup func(string) (string, bool), randomOrder bool) []Pair {
	m, known := NewMatching(len(live), len(env)), knownPartners(live, env, lookup)
	for i, j := range known {
		if j != none && m.areFree(i, j) && live[i].whole == env[j].whole {
			m.join(i, j, Sure)
		}
	}
	m.joinAlike(live, env, randomOrder)
	for i, j := range known {
		if j != none && m.areFree(i, j) {
			m.join(i, j, Sure)
		}
	}
	m.joinSimilar(live, env)
	for i := range live {
		if len(live) == len(env) && m.areFree(i, i) {
			m.join(i, i, basisOf(live[i], env[i]))
		}
	}
	return m.Pairs()
}

// knownPartners returns, for each live element, the position of the only one that has its id's mapping, or none.
func knownPartners(live, env []Fingerprint, lookup func(string) (string, bool)) []int {
	byID := make(map[string]int, len(env))
	for j := range env {
		if _, repeated := byID[env[j].id]; repeated {
			byID[env[j].id] = none
		} else {
			byID[env[j].id] = j
		}
	}
	partners := slices.Repeat([]int{none}, len(live))
	for i := range live {
		id, mapped := lookup(live[i].id)
		if j, present := byID[id]; mapped && present {
			partners[i] = j
		}
	}
	return partners
}

// joinAlike joins elements that are alike in every leaf, in place if it can.
func (m *Matching) joinAlike(live, env []Fingerprint, randomOrder bool) {
	waiting, alike := make(map[Leaf][]int, len(env)), make(map[Leaf]int, len(env))
	for j := range env {
		if m.liveOf[j] == none {
			alike[env[j].whole]++
		}
	}
	join := func(i, j int) {
		if randomOrder && alike[env[j].whole] > 1 {
			m.join(i, j, Ambiguous)
		} else {
			m.join(i, j, Sure)
		}
	}
	for j := range env {
		if len(live) == len(env) && m.areFree(j, j) && live[j].whole == env[j].whole {
			join(j, j)
		} else if m.liveOf[j] == none {
			waiting[env[j].whole] = append(waiting[env[j].whole], j)
		}
	}
	for i := range live {
		if queue := waiting[live[i].whole]; m.envOf[i] == none && len(queue) > 0 {
			join(i, queue[0])
			waiting[live[i].whole] = queue[1:]
		}
	}
}

// rareLeaf is the most elements that may share a leaf for it to propose pairs. It keeps pairing near-linear.
const rareLeaf = 8

type candidate struct{ live, env, shared int }

func (c candidate) distance() int { return max(c.live-c.env, c.env-c.live) }

func (m *Matching) joinSimilar(live, env []Fingerprint) {
	candidates := m.sharingRareLeaves(live, env)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(b.shared-a.shared, a.distance()-b.distance()) })
	for _, c := range candidates {
		if m.areFree(c.live, c.env) && basisOf(live[c.live], env[c.env]) == Sure {
			m.join(c.live, c.env, Sure)
		}
	}
}

func (m *Matching) sharingRareLeaves(live, env []Fingerprint) []candidate {
	holders := map[Leaf][]int{}
	for j := range env {
		for _, leaf := range env[j].leaves {
			if m.liveOf[j] == none && len(holders[leaf]) <= rareLeaf {
				holders[leaf] = append(holders[leaf], j)
			}
		}
	}
	var candidates []candidate
	proposedTo := slices.Repeat([]int{none}, len(env))
	for i := range live {
		for _, leaf := range live[i].leaves {
			if m.envOf[i] != none || len(holders[leaf]) > rareLeaf {
				continue
			}
			for _, j := range holders[leaf] {
				if proposedTo[j] != i {
					proposedTo[j] = i
					candidates = append(candidates, candidate{i, j, sharedLeaves(live[i], env[j])})
				}
			}
		}
	}
	return candidates
}

func sharedLeaves(a, b Fingerprint) int {
	shared := 0
	for i, j := 0, 0; i < len(a.leaves) && j < len(b.leaves); {
		switch {
		case a.leaves[i] < b.leaves[j]:
			i++
		case a.leaves[i] > b.leaves[j]:
			j++
		default:
			i, j, shared = i+1, j+1, shared+1
		}
	}
	return shared
}

// minSharedPart is how much of the smaller element two must share to be one thing with changes, and not two things.
const minSharedPart = 0.5

func basisOf(a, b Fingerprint) Basis {
	if float64(sharedLeaves(a, b)) < minSharedPart*float64(min(a.firm, b.firm)) {
		return Weak
	}
	return Sure
}
