package judge

import (
	"slices"

	"github.com/fidelity/fidelity/stages/report"
)

// A verdict is the end of a trial, from worst to best.
type verdict uint8

const (
	undecided verdict = iota
	rejected
	unverified
	verified
)

func verdictOf(holds bool, ifSo verdict) verdict {
	if holds {
		return ifSo
	}
	return rejected
}

// A trial decides an excuse once the whole probe has been seen.
type trial func() verdict

// A Trial is an excuse that was given before its evidence could be known, such as a reference before its target.
type Trial struct {
	trials     []trial
	by         string
	class      valueClass
	unverified bool
	named      bool
	token      *link
}

// Recurs reports whether the values on trial name something that comes back, so that there is something to map.
func (t *Trial) Recurs() bool { return t.named || t.token != nil && t.token.shown > 1 }

// Settle ends the probe. Call it once, before Upholds.
func (m *Memory) Settle() {
	m.settled = true
	for _, s := range m.allSpaces() {
		if s != m.texts && !s.hasEntities() && s.targets == nil && len(s.links) > 0 {
			m.fitsTargets(s, s.links[0].live, s.links[0].env)
		}
		for _, l := range s.links {
			if l.uses > 0 && !s.isConfirmed(l) {
				m.tally.Unverified += int(l.uses)
			}
		}
	}
	m.settleTokens()
}

// Upholds decides a trial, and counts the excuse if it holds.
func (m *Memory) Upholds(t *Trial) bool {
	worst := verified
	for _, trial := range t.trials {
		worst = min(worst, trial())
	}
	if worst > rejected {
		m.tally.count(t.by, t.class, t.unverified || worst == unverified)
	}
	return worst > rejected
}

// Tally returns the counts so far.
func (m *Memory) Tally() Tally { return m.tally }

// CountStatusOnly notes a step whose bodies were not compared, because one was large or else not recorded.
func (m *Memory) CountStatusOnly(large bool) {
	if large {
		m.tally.LargeBodies++
	} else {
		m.tally.UnobservedBodies++
	}
}

func (m *Memory) allSpaces() []*space {
	spaces := []*space{m.texts}
	for _, s := range m.order {
		if s.merged == nil {
			spaces = append(spaces, s)
			spaces = append(spaces, sortedSpaces(s.apart)...)
		}
	}
	return spaces
}

// Mapped returns the number of ids that differ and are mapped, and the number of pairs that contradicted the map.
func (m *Memory) Mapped() (ids, conflicts int) {
	for _, s := range append(m.allSpaces(), &m.spec.space) {
		for _, l := range s.links {
			if l.live != l.env && !l.contested && (s == &m.spec.space || l.entity.Exists() || l.uses > 0) {
				ids++
			}
		}
	}
	return ids, m.conflicts + m.spec.conflicts
}

// Pairs lists the ids and tokens that differ and are mapped. mask gives what is shown of each value.
func (m *Memory) Pairs(mask func(value string, isSecret bool) string) []report.IDPair {
	var pairs []report.IDPair
	for _, s := range slices.Concat([]*space{&m.spec.space}, sortedSpaces(m.spec.collections), m.allSpaces()) {
		for _, l := range s.links {
			if l.live != l.env && !l.contested {
				pairs = append(pairs, report.IDPair{Collection: s.name, Live: mask(l.live, l.secret), Env: mask(l.env, l.secret)})
			}
		}
	}
	return pairs
}
