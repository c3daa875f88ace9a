// Package diverge finds where two runs of an agent first behaved differently.
//
// Tool calls decide, and prose never does: two runs of one task nearly always word things differently. A sub-agent's
// turns stand where it was delegated to. Only the first divergence is reported, since all that follows is its effect.
//
// Compare and CompareSessions compare exactly. A Comparer adds passes and ignore rules, compares many runs or two
// folders, and makes a Report that can be written in several formats.
package diverge

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence/session"
)

// Compare finds the first turn at which two runs differ.
//
// Two turns match if they have as many calls, and each pair, in order, has one name and equal arguments. Arguments are
// equal if they are the same text, or JSON of the same value: key order, spacing and escapes do not count, and numbers
// compare exactly. If a run recorded no arguments at all, only names are compared, and if they match the Result cannot tell.
func Compare(a, b []Turn) Result { return new(Comparer).Compare(a, b) }

// CompareSessions compares the turns of two sessions, and passes on their warnings. If all the turns match
// and either session has a gap, the Result is of KindCannotTell, and is not Identical.
func CompareSessions(a, b *session.Session) Result { return new(Comparer).CompareSessions(a, b) }

// Compare is the package's Compare, with the Comparer's passes and rules.
func (c *Comparer) Compare(a, b []Turn) Result {
	result, _ := c.compare(&run{name: "A", turns: a, equal: map[[2]call]bool{}}, &run{name: "B", turns: b})
	return result
}

// CompareSessions is the package's CompareSessions, with the Comparer's passes and rules.
func (c *Comparer) CompareSessions(a, b *session.Session) Result {
	result, _ := c.compare(newRun("A", a), newRun("B", b))
	return result
}

// A run is a session's turns under a name.
type run struct {
	name    string
	turns   []Turn
	session session.Session
	// equal holds this run's and another's calls whose arguments had to be parsed to be found equal.
	// Trying each pass walks the runs again.
	equal map[[2]call]bool
}

func newRun(name string, s *session.Session) *run {
	r := &run{name: name, turns: TurnsOf(s), equal: map[[2]call]bool{}}
	if s != nil {
		r.session = *s
	}
	return r
}

func (c *Comparer) compare(a, b *run) (Result, *walk) {
	c = c.knowing(a, b)
	w := c.walk(c.side(a), c.side(b))
	result := Result{TurnsA: len(a.turns), TurnsB: len(b.turns), TurnsMatched: w.matched}
	result.Gaps, result.Warnings = c.caveats(w.gaps(), w.a, w.b)
	switch {
	case !w.matchedAll():
		result.WouldMove = c.wouldMove(w)
		result.Divergence = w.divergence()
	case len(result.Gaps) > 0:
		result.Divergence = &Divergence{Kind: KindCannotTell, TurnIndex: len(a.turns), Cause: Cause{Verdict: Unknown}}
	}
	result.Excused = c.excused(w.counts)
	if exact := new(Comparer); !c.isExact() {
		if without := exact.walk(exact.side(a), exact.side(b)); !without.endsLike(w) {
			outcome := without.alternative()
			result.WithoutPasses = &outcome
		}
	}
	return result, w
}

// wouldMove tries each pass that is off, and then all but names-only together, in case it takes several.
func (c *Comparer) wouldMove(w *walk) []Alternative {
	try := func(more ...passID) *walk {
		other := c.with(more...)
		return other.walk(other.side(w.a.run), other.side(w.b.run))
	}
	var found []Alternative
	var together []passID
	tried := []*walk{w}
	for id := range passCount {
		if c.on[id] {
			continue
		}
		other := try(id)
		if !other.endsLike(w) {
			found = append(found, other.alternative(id))
		}
		if id != namesOnly {
			together, tried = append(together, id), append(tried, other)
		}
	}
	if all := try(together...); !slices.ContainsFunc(tried, all.endsLike) {
		needed := slices.DeleteFunc(together, func(id passID) bool { return all.counts[id] == 0 })
		found = append(found, all.alternative(needed...))
	}
	slices.SortStableFunc(found, func(x, y Alternative) int { return cmp.Compare(y.TurnA+y.TurnB, x.TurnA+x.TurnB) })
	return found
}
