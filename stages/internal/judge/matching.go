package judge

// A matching is a pairing of two lists in the making.
type matching struct {
	partner []int // of each live element, or -1
	owner   []int // of each of the environment's, or -1
	flags   []spotFlags
}

func newMatching(live, env int) *matching {
	m := &matching{make([]int, live), make([]int, env), make([]spotFlags, live)}
	for i := range m.partner {
		m.partner[i] = -1
	}
	for j := range m.owner {
		m.owner[j] = -1
	}
	return m
}

func (m *matching) join(i, j int, flags spotFlags) {
	m.partner[i], m.owner[j], m.flags[i] = j, i, flags
}

func (m *matching) free(i, j int) bool { return m.partner[i] < 0 && m.owner[j] < 0 }

// pairs returns the pairs in live order.
func (m *matching) pairs() []pair {
	pairs := make([]pair, 0, len(m.partner))
	for i, j := range m.partner {
		if j >= 0 {
			pairs = append(pairs, pair{i, j, m.flags[i]})
		}
	}
	return pairs
}

// byKey joins free elements that have one key, in order.
func (m *matching) byKey(liveKey func(int) (string, bool), envKey func(int) string) {
	waiting := map[string][]int{}
	for j, owner := range m.owner {
		if owner < 0 {
			key := envKey(j)
			waiting[key] = append(waiting[key], j)
		}
	}
	for i, partner := range m.partner {
		if partner >= 0 {
			continue
		}
		if key, ok := liveKey(i); ok && len(waiting[key]) > 0 {
			m.join(i, waiting[key][0], 0)
			waiting[key] = waiting[key][1:]
		}
	}
}

func (m *matching) restInOrder(flags spotFlags) {
	for i, j := 0, 0; i < len(m.partner) && j < len(m.owner); {
		switch {
		case m.partner[i] >= 0:
			i++
		case m.owner[j] >= 0:
			j++
		default:
			m.join(i, j, flags)
		}
	}
}

// augment joins each live element to one of its choices, moving earlier ones aside where that matches more.
func (m *matching) augment(choices [][2][]int) {
	taken := map[*int]int{} // how many of a list of choices are known to be taken, by its first
	tried := make([]int, len(m.owner))
	budget := 64 * (len(m.partner) + 16) // keeps lists of many repeats near-linear
	var place func(i, round int) bool
	place = func(i, round int) bool {
		for _, list := range choices[i] {
			for len(list) > 0 && taken[&list[0]] < len(list) {
				j := list[taken[&list[0]]]
				if taken[&list[0]]++; m.owner[j] < 0 {
					m.join(i, j, mapped)
					return true
				}
			}
		}
		for _, list := range choices[i] {
			for _, j := range list {
				if budget--; budget < 0 {
					return false
				}
				if tried[j] != round {
					if tried[j] = round; place(m.owner[j], round) {
						m.join(i, j, mapped)
						return true
					}
				}
			}
		}
		return false
	}
	for i := range m.partner {
		place(i, i+1)
	}
}
