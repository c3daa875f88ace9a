package judge

import (
	"slices"
	"strconv"
)

// mayBeShifted reports whether the two sides may count from different numbers.
func (m *Memory) mayBeShifted() bool { return m.sawShifted || !m.sawNumbered }

// settleNumber decides, at the end of the probe, whether a field that no id name marks was a reference.
func (m *Memory) settleNumber(f *field, ids *space, l *link) verdict {
	if f.literal || slices.Contains(f.equals, l.live) || slices.Contains(f.equals, l.env) {
		return rejected
	}
	if f.named && ids.isConfirmed(l) {
		return verified
	}
	if f.verdicts[0] == undecided {
		f.verdicts = [2]verdict{verdictOf(m.explained(f), verified), verdictOf(m.countsFromElsewhere(f), unverified)}
	}
	switch {
	case f.verdicts[0] == verified:
		return verified
	case f.named:
		return verdictOf(m.mayBeShifted() && (len(f.equals) == 0 || f.accepted >= 2 && m.sawShifted), unverified)
	}
	return f.verdicts[1]
}

// explained reports whether one collection has every pair that the field showed, equal ones too.
// A single pair of small numbers is too easily there by chance.
func (m *Memory) explained(f *field) bool {
	if only := f.pairs[0]; !f.named && len(f.pairs) == 1 && len(only.live)+len(only.env)-1 < tellingWeight {
		return false
	}
	return slices.ContainsFunc(m.order, func(s *space) bool {
		return !slices.ContainsFunc(f.pairs, func(l *link) bool { return !s.confirms(l.live, l.env) }) &&
			!slices.ContainsFunc(f.equals, func(id string) bool { return !s.confirms(id, id) })
	})
}

// countsFromElsewhere reports whether a field behaves like the ids of a table that was never shown: several close
// numbers, some repeated, none equal, all apart by one amount, in a probe whose entities' ids are shifted too.
func (m *Memory) countsFromElsewhere(f *field) bool {
	if !m.sawShifted || len(f.equals) > 0 || len(f.pairs) < 2 || f.accepted <= len(f.pairs) {
		return false
	}
	number := func(s string) int { n, _ := strconv.Atoi(s); return n }
	first := f.pairs[0]
	return !slices.ContainsFunc(f.pairs, func(l *link) bool {
		distance := number(l.live) - number(first.live)
		return distance != number(l.env)-number(first.env) || max(distance, -distance) > 4*len(f.pairs)+8
	})
}
