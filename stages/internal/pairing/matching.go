// Package pairing decides which element of one array stands for which of another: by position, by a key, or by
// likeness. It keeps no state, and excuses nothing: elements that pair are still compared.
package pairing

import "slices"

// A Pair is the positions of two elements that stand for each other.
type Pair struct {
	Live, Env int
	Basis     Basis
}

// A Basis says how far a pair can be relied on.
type Basis uint8

// The bases.
const (
	// Sure elements may teach ids.
	Sure Basis = iota
	// Weak elements share too little for that.
	Weak
	// Ambiguous elements are alike, but so are others, and their order means nothing.
	Ambiguous
	// Mapped elements are ids that the map pairs.
	Mapped
)

// ByPosition pairs the elements at each position that both arrays have.
func ByPosition(live, env int, basis Basis) []Pair {
	pairs := make([]Pair, min(live, env))
	for i := range pairs {
		pairs[i] = Pair{i, i, basis}
	}
	return pairs
}

// Crosses reports whether pairs in live order are in another order in the environment.
func Crosses(pairs []Pair) bool {
	return !slices.IsSortedFunc(pairs, func(a, b Pair) int { return a.Env - b.Env })
}

// none is the partner of a free element.
const none = -1

// A Matching is a pairing of two arrays in the making.
type Matching struct {
	envOf, liveOf []int
	basis         []Basis // by live position
}

// NewMatching returns a matching of two arrays of these lengths, in which every element is free.
func NewMatching(live, env int) *Matching {
	return &Matching{slices.Repeat([]int{none}, live), slices.Repeat([]int{none}, env), make([]Basis, live)}
}

func (m *Matching) join(i, j int, basis Basis) { m.envOf[i], m.liveOf[j], m.basis[i] = j, i, basis }

func (m *Matching) areFree(i, j int) bool { return m.envOf[i] == none && m.liveOf[j] == none }

// Pairs returns the pairs in live order.
func (m *Matching) Pairs() []Pair {
	pairs := make([]Pair, 0, len(m.envOf))
	for i, j := range m.envOf {
		if j != none {
			pairs = append(pairs, Pair{i, j, m.basis[i]})
		}
	}
	return pairs
}

// JoinByKey joins free elements that have one key, in order.
func (m *Matching) JoinByKey(liveKey func(int) (string, bool), envKey func(int) string) {
	waiting := map[string][]int{}
	for j, i := range m.liveOf {
		if i == none {
			key := envKey(j)
			waiting[key] = append(waiting[key], j)
		}
	}
	for i, j := range m.envOf {
		if j != none {
			continue
		}
		if key, ok := liveKey(i); ok && len(waiting[key]) > 0 {
			m.join(i, waiting[key][0], Sure)
			waiting[key] = waiting[key][1:]
		}
	}
}

// JoinRest joins the free elements in order.
func (m *Matching) JoinRest(basis Basis) {
	for i, j := 0, 0; i < len(m.envOf) && j < len(m.liveOf); {
		switch {
		case m.envOf[i] != none:
			i++
		case m.liveOf[j] != none:
			j++
		default:
			m.join(i, j, basis)
		}
	}
}
