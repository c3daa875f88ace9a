package times

import (
	"slices"
	"time"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/step"
)

const (
	day = 24 * time.Hour
	// mostSkew is how far a server's clock may be from its recorder's, and how much longer before one run than before the
	// other an application may have been seeded. The smallest mistake of a zone is three times that.
	mostSkew = 10 * time.Minute
	// slack is how far two shifts may be apart and still be one: calls take time, and times are rounded.
	slack = 30 * time.Second
	// longestRun is how long ago a time may be, and still be of this run.
	longestRun = time.Hour
	// beforeRun is how long before the first call a time must be to have been seeded, on a clock that is a little slow.
	beforeRun = 5 * time.Second
	// mostShifts caps the different shifts that are kept.
	mostShifts = 64
	// roundShift is the unit of the mistakes that programs make with zones and days. Two seedings are not so regular.
	roundShift = 15 * time.Minute
)

// clocks holds what a probe has shown of how much later the environment's clock is than the live one.
type clocks struct {
	// start is each side's first now. least and most bound the gap between their nows, which varies with their paces.
	start       pair
	least, most time.Duration
	// shifts holds those of the recent times, which have the servers' skew and the lead of the seeding in them.
	shifts []time.Duration
	// skewed holds those of the fields that keep up with a clock which is more than mostSkew out, and seedings those of the
	// times that may have been seeded.
	skewed, seedings []time.Duration
	// keepTime says that some time was each side's now, so that neither server's clock is out.
	keepTime bool
}

// add notes each side's now at a call that took some time.
func (c *clocks) add(now pair, took time.Duration) {
	gap := now.shift()
	if c.start.live.IsZero() {
		c.start, c.least, c.most = now, gap, gap
	}
	c.least, c.most = min(c.least, gap-took), max(c.most, gap+took)
}

func (c *clocks) isGap(shift, within time.Duration) bool {
	return shift >= c.least-within && shift <= c.most+within
}

func withShift(shifts []time.Duration, shift time.Duration) []time.Duration {
	if len(shifts) >= mostShifts || hasShift(shifts, shift, slack/2) {
		return shifts
	}
	return append(shifts, shift)
}

func hasShift(shifts []time.Duration, shift, within time.Duration) bool {
	return slices.ContainsFunc(shifts, func(known time.Duration) bool { return (known - shift).Abs() <= within })
}

// isRecent reports whether two times are each from the last day, on clocks that may be skewed.
func (l *ledger) isRecent(t pair) bool {
	return t.live.Sub(l.now.live.Time) < mostSkew && t.live.After(l.start.live.Add(-day)) && l.isGap(t.shift(), mostSkew)
}

// holdToSkew rejects a recent time that is yet to come on one side, if the probe shows that no skew can explain it.
//
//	"issued" is now on both sides, and "lapses" is in five minutes on one and now on the other
func (l *ledger) holdToSkew(p *step.Place, t pair) {
	liveLead, envLead := t.live.Sub(l.now.live.Time), t.env.Sub(l.now.env.Time)
	if max(liveLead.Abs(), envLead.Abs()) <= beforeRun {
		l.keepTime = true
	}
	if max(liveLead, envLead) > slack && !l.isGap(t.shift(), slack+min(t.precision(), time.Minute)) && !l.explainsDates(t) {
		p.Defer(func() step.Verdict { return step.Verified.If(!l.keepTime) })
	}
}

// expiryWords name the end of a lifetime. However near that is, it does not show the server's clock.
var expiryWords = names.SetOf("exp expire expires expiry expiration until")

// holdExpiry holds the end of a lifetime that a write gave. No skew excuses one that has passed on one side only, unless
// another time shows that skew.
//
//	a code expires in five minutes on one side, and expired two minutes ago on the other
func (l *ledger) holdExpiry(p *step.Place, field *fieldTimes, t pair) bool {
	if !p.Is(step.InWrite) {
		return l.isRecent(t) || l.holdShift(p, field, t) // It may have been given before the run.
	}
	shift, passedOnOneSide := t.shift(), t.live.After(l.now.live.Time) != t.env.After(l.now.env.Time)
	if passedOnOneSide && !l.isGap(shift, slack) && !l.explainsDates(t) {
		p.Defer(func() step.Verdict { return step.Verified.If(hasShift(l.shifts, shift, slack)) })
		return true
	}
	return l.holdShift(p, field, t)
}

// holdShift holds two times to the same relation to each side's now, or to what each client sent.
func (l *ledger) holdShift(p *step.Place, field *fieldTimes, t pair) bool {
	shift := t.shift()
	if l.isGap(shift, slack+min(t.precision(), time.Minute)) || l.explainsDates(t) {
		return true
	}
	isSeeded := l.mayBeSeeded(t)
	if isSeeded {
		field.noteSeeded(t)
		l.seedings = withShift(l.seedings, shift)
	}
	isToCome := min(t.live.Sub(l.now.live.Time), t.env.Sub(l.now.env.Time)) > mostSkew
	wasEqual := p.Watch()
	p.Defer(func() step.Verdict {
		switch {
		case hasShift(l.shifts, shift, slack):
			return step.Verified // An expiry has the skew of the time that it was counted from.
		case wasEqual():
			return step.Rejected // The field's times are fixed, and this one is not.
		case len(l.shifts) == 0 && l.isGap(shift, mostSkew):
			return step.Unverified // Nothing shows what the skew is.
		case len(l.shifts) == 0 && hasShift(l.skewed, shift, slack+l.most-l.least):
			return step.Unverified // The skew is large, and steady.
		}
		// A seeding also makes times that are to come.
		isOfSeeding := isSeeded || isToCome && hasShift(l.seedings, shift, slack)
		return step.Unverified.If(isOfSeeding && field.isShiftedAsOne(shift, l.now.shift()))
	})
	return true
}

// mayBeSeeded reports whether two times may each have been stored before its run, the later run's later.
func (l *ledger) mayBeSeeded(t pair) bool {
	const firstRealYear = 1971 // Earlier times are zeros that were written as times.
	if t.live.Year() < firstRealYear || t.env.Year() < firstRealYear {
		return false
	}
	// A time just before the first call may be that call's own, rounded down.
	wasBefore := l.start.live.Sub(t.live.Time) > t.live.Precision() && l.start.env.Sub(t.env.Time) > t.env.Precision()
	return wasBefore && (t.shift() > 0) == (l.now.shift() > 0)
}

// noteSeeded adds a pair that may be seeded to those of its field.
func (f *fieldTimes) noteSeeded(t pair) {
	if f.seeded.live.IsZero() {
		f.seeded = t
		return
	}
	f.seededTwice = f.seededTwice || !f.seeded.live.Equal(t.live.Time)
	f.seededUnevenly = f.seededUnevenly || (f.seeded.shift()-t.shift()).Abs() > mostSkew
}

// isShiftedAsOne reports whether a field's seeded times all have one shift that a new seeding would give.
func (f *fieldTimes) isShiftedAsOne(shift, gap time.Duration) bool {
	if f.seededUnevenly || f.followsRun {
		return false
	}
	beyondGap := shift - gap
	if hours := beyondGap.Round(time.Hour); hours != 0 && (beyondGap-hours).Abs() < slack {
		return false // It follows the run, but for a mistake of whole hours or days.
	}
	if shift%roundShift != 0 {
		return true
	}
	// Whole hours or days are what a mistake gives too. So it takes several times, and runs that are about as far apart.
	mayBeZone := shift.Abs() < day && gap.Abs() > 2*shift.Abs()
	return f.seededTwice && gap.Abs() >= shift.Abs()/2 && !mayBeZone
}
