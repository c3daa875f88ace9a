package judge

import (
	"cmp"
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
	if f.named && ids.isConfirmed(l) || m.isAskedKey(f, l) {
		return verified
	}
	if f.byCollection == undecided {
		f.byCollection, f.byBehaviour = verdictOf(m.explained(f), verified), verdictOf(m.countsFromElsewhere(f), unverified)
	}
	switch {
	case f.byCollection == verified:
		return verified
	case ids.isOutOfStep(l):
		return rejected
	case f.named:
		// Where every id that showed is text, one changed number is more likely data.
		isLone := m.sawTextIDs && !m.sawNumbered && len(f.pairs) < 2
		return verdictOf(m.mayBeShifted() && !isLone && (len(f.equals) == 0 || f.accepted >= 2 && m.sawShifted), unverified)
	}
	return f.byBehaviour
}

// isAskedKey reports whether a pair is the key by which both sides asked for the field's own entity, and no id is.
func (m *Memory) isAskedKey(f *field, l *link) bool {
	noun, asked := m.asked[[2]string{l.live, l.env}]
	return asked && noun == f.owner.noun && (f.name == "" || !m.existingSpace(noun).confirms(l.live, l.env))
}

// explained reports whether one collection has every pair that the field showed, equal ones too.
// A single pair of small numbers is too easily there by chance.
func (m *Memory) explained(f *field) bool {
	if only := f.pairs[0]; !f.named && len(f.pairs) == 1 && only.weight() < tellingWeight {
		return false
	}
	return slices.ContainsFunc(m.order[:min(len(m.order), 512)], func(s *space) bool {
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
		return l.shift() != first.shift() || max(distance, -distance) > 4*len(f.pairs)+8
	})
}

// isOutOfStep reports, at the end of the probe, whether l is the one pair of five or more that did not move by the
// same amount as those on both sides of it. A counter cannot do that.
func (s *space) isOutOfStep(l *link) bool {
	if !s.stepsChecked {
		s.stepsChecked, s.outOfStep = true, loneStray(s.links)
	}
	return l == s.outOfStep
}

func loneStray(links []*link) *link {
	if len(links) < 5 {
		return nil
	}
	sorted := slices.SortedFunc(slices.Values(links), func(a, b *link) int {
		return cmp.Or(len(a.live)-len(b.live), cmp.Compare(a.live, b.live))
	})
	usual, last := sorted[0].shift(), sorted[len(sorted)-1]
	strays := slices.DeleteFunc(sorted, func(l *link) bool { return l.shift() == usual })
	if len(strays) != 1 || strays[0] == last {
		return nil
	}
	return strays[0]
}
