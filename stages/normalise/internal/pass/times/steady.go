package times

import (
	"time"

	"github.com/fidelity/fidelity/stages/step"
)

const (
	// jitter is how much the lead of a time that is read from the clock may vary, beyond the length of its call.
	jitter = 2 * time.Second
	// leastDrift is how much it must vary for the time to be taken for something else.
	leastDrift = 10 * time.Second
)

// A reading is a pair of times, with each side's now at the step that first showed it.
type reading struct {
	pair
	now   pair
	took  time.Duration
	write bool
	step  *step.Learned
}

// leads returns how far each side's time is ahead of its now.
func (r reading) leads() (live, env time.Duration) {
	return r.live.Sub(r.now.live.Time), r.env.Sub(r.now.env.Time)
}

// stamped reports whether each side's time is that of a write itself. A query is often posted as a write is, and shows
// earlier times.
func (r reading) stamped() (live, env bool) {
	liveLead, envLead := r.leads()
	rounding := min(r.precision(), time.Second)
	return r.write && liveLead > -rounding, r.write && envLead > -rounding
}

// driftsOnOneSide reports whether a field's new times keep up with the clock on one side, and not on the other. A read
// may show an older time on a slower client's side, so there only a time that stands still counts.
//
//	two notes are created a minute apart, and one side gives both the same created_at
func (l *ledger) driftsOnOneSide(p *step.Place, field *fieldTimes, t pair) bool {
	s, before := p.Step(), field.newest
	if !l.isNew(s, t) || before.step == s || p.Is(step.Unrelated|step.Ambiguous) {
		return false
	}
	r := reading{t, l.now, max(s.Record.Duration, s.Answer.Duration), p.Is(step.InWrite), s}
	field.newest = r
	if before.step == nil {
		return false
	}
	liveLead, envLead := r.leads()
	liveBefore, envBefore := before.leads()
	liveDrift, envDrift := (liveLead - liveBefore).Abs(), (envLead - envBefore).Abs()
	liveMoved, envMoved := !t.live.Equal(before.live.Time), !t.env.Equal(before.env.Time)
	took := max(r.took, before.took)
	keepsUp := func(moved bool, lead, drift time.Duration) bool {
		return moved && lead > -beforeRun && drift <= jitter+took
	}
	liveStamped, envStamped := r.stamped()
	liveStampedBefore, envStampedBefore := before.stamped()
	drifts := func(moved, otherStamps bool, drift time.Duration) bool {
		return (!moved || otherStamps) && drift > leastDrift+took+min(t.precision(), before.precision())
	}
	if liveMoved && envMoved && max(liveDrift, envDrift) <= jitter+took {
		l.noteSkew(t, liveLead, envLead)
	}
	return keepsUp(liveMoved, liveLead, liveDrift) && drifts(envMoved, liveStamped && liveStampedBefore, envDrift) ||
		keepsUp(envMoved, envLead, envDrift) && drifts(liveMoved, envStamped && envStampedBefore, liveDrift)
}

// isNew reports whether no earlier step has shown a pair.
func (l *ledger) isNew(s *step.Learned, t pair) bool {
	if l.firstShown == nil {
		l.firstShown = map[[2]int64]*step.Learned{}
	}
	key := [2]int64{t.live.UnixNano(), t.env.UnixNano()}
	if first := l.firstShown[key]; first != nil {
		return first == s
	}
	l.firstShown[key] = s
	return true
}

// noteSkew takes a field that keeps up with both clocks, and is one side's now, for the other side's now on a clock that
// is far out. A skew that is round is more likely a mistake of zones.
func (l *ledger) noteSkew(t pair, liveLead, envLead time.Duration) {
	skew := envLead - liveLead
	isRound := (skew - skew.Round(roundShift)).Abs() < slack
	if min(liveLead.Abs(), envLead.Abs()) <= mostSkew && skew.Abs() < day && !isRound {
		l.skewed = withShift(l.skewed, t.shift())
	}
}
