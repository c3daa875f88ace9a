package pairing

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// ValueKey returns a text that just the equal scalars share.
func ValueKey(v jsonview.Value) string { return string(v.AppendCompact(nil, 0)) }

// SameValues reports whether two lists of scalars hold the same values, as often, in any order.
func SameValues(live, env []jsonview.Value) bool {
	if len(live) != len(env) {
		return false
	}
	counts := make(map[string]int, len(live))
	for _, v := range live {
		counts[ValueKey(v)]++
	}
	for _, v := range env {
		key := ValueKey(v)
		if counts[key] == 0 {
			return false
		}
		counts[key]--
	}
	return true
}

// choices are the positions that a live id may pair with: those of its mapping, and then those of the id itself.
// Ids that are alike share these slices.
type choices [2][]int

// ByID pairs as many ids as it can with their mappings or with themselves, and the rest in order.
//
//	with 1→2, [1, 2] and [2, 1] pair across, since that leaves no id alone
func ByID(live, env []jsonview.Value, lookup func(string) (string, bool)) (pairs []Pair, reordered bool) {
	byText, byValue := map[string][]int{}, map[string][]int{}
	for j, v := range env {
		text, value := scalar.IDText(v), ValueKey(v)
		byText[text], byValue[value] = append(byText[text], j), append(byValue[value], j)
	}
	all := make([]choices, len(live))
	for i, v := range live {
		switch id, mapped := lookup(scalar.IDText(v)); {
		case !mapped:
			all[i] = choices{nil, byValue[ValueKey(v)]}
		case id == scalar.IDText(v):
			all[i] = choices{byText[id], nil}
		default:
			all[i] = choices{byText[id], byValue[ValueKey(v)]}
		}
	}
	m := NewMatching(len(live), len(env))
	m.joinMost(all)
	matched := m.Pairs()
	allMatch := len(live) == len(env) && len(matched) == len(live)
	forced := slices.DeleteFunc(matched, func(p Pair) bool { return len(all[p.Live][0])+len(all[p.Live][1]) != 1 })
	m.JoinRest(Sure)
	return m.Pairs(), allMatch || Crosses(forced)
}

// The search may look at so many choices for each element, and for a few more, which keeps lists of many repeats
// near-linear. An id that it gives up on is reported.
const (
	triesPerElement = 64
	spareElements   = 16
)

// A search looks for augmenting paths.
type search struct {
	*Matching
	choices []choices
	// taken counts how many of a shared slice of choices are known to be taken, by the address of its first.
	taken map[*int]int
	// triedIn holds the last round that tried to move each of the environment's elements.
	triedIn []int
	budget  int
}

// joinMost joins each live element to one of its choices, moving earlier ones aside where that matches more.
func (m *Matching) joinMost(all []choices) {
	s := search{m, all, map[*int]int{}, make([]int, len(m.liveOf)), triesPerElement * (len(all) + spareElements)}
	for i := range all {
		s.place(i, i+1)
	}
}

func (s *search) place(i, round int) bool { return s.takeFree(i) || s.displace(i, round) }

func (s *search) takeFree(i int) bool {
	for _, list := range s.choices[i] {
		for len(list) > 0 && s.taken[&list[0]] < len(list) {
			j := list[s.taken[&list[0]]]
			s.taken[&list[0]]++
			if s.liveOf[j] == none {
				s.join(i, j, Mapped)
				return true
			}
		}
	}
	return false
}

func (s *search) displace(i, round int) bool {
	for _, list := range s.choices[i] {
		for _, j := range list {
			s.budget--
			if s.budget < 0 {
				return false
			}
			if s.triedIn[j] == round {
				continue
			}
			s.triedIn[j] = round
			if s.place(s.liveOf[j], round) {
				s.join(i, j, Mapped)
				return true
			}
		}
	}
	return false
}
