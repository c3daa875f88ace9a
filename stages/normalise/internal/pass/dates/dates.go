// Package dates is the pass for the times that the strict rules do not know.
package dates

import (
	"math/bits"
	"strconv"
	"time"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/normalise/internal/timefield"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass accepts fractions whose trailing zeros were dropped, epochs in other spellings, and times inside text.
//
//	"Sent Fri, 25 Dec 2026 11:27:42 GMT" and "Sent Sat, 2 Jan 2027 09:00:01 GMT"
var Pass = step.Pass{
	Name:   "dates",
	Doc:    "times in other formats or inside text, and fractions that drop trailing zeros",
	Excuse: excuse,
	Spans:  []step.SpanRule{{Rank: 20, Explain: epochInText}, {Rank: 20, Explain: dateInText}},
	Claims: claims,
}

func excuse(p *step.Place) bool {
	if p.Category() == report.ClockFormat {
		live, env, ok := timefield.At(p)
		return ok && trimmedAlike(p, live, env) && p.Accept(step.TimeValue)
	}
	if live, env := p.Values(); !p.Is(step.Changed) || live.Kind() != env.Kind() {
		return false
	}
	if holdsEpochs(p) {
		return p.Accept(step.TimeValue)
	}
	return p.Explained()
}

// claims keeps times from being mapped as ids.
func claims(p *step.Place, q step.Question) bool {
	switch q {
	case step.AnyReference:
		return holdsEpochs(p)
	case step.UnknownID:
		s := p.Mismatch()
		same, _ := p.Memory().Find(s.Live, s.Env)
		return same == nil && dateInText(&s) != step.Extent{}
	}
	return false
}

// usualTrim is how many zeros a fraction often ends in: one in a hundred has two.
const usualTrim = 2

// trimmedAlike puts on trial that two fractions differ in width only because zeros are dropped. A wider gap than the
// usual, or a whole fraction, needs the shorter side to have shown other widths in this field.
//
//	…:43.07Z and …:14.575Z
func trimmedAlike(p *step.Place, live, env scalar.Timestamp) bool {
	if !timefield.DifferOnlyInWidth(live, env) {
		return false
	}
	w := step.FieldState[timefield.Widths](p)
	shorter, gap := &w.Live, env.Digits-live.Digits
	if gap < 0 {
		shorter, gap = &w.Env, -gap
	}
	isUsual := gap <= usualTrim && live.Digits > 0 && env.Digits > 0
	p.Defer(func() step.Verdict { return step.Verified.If(!w.Padded && (isUsual || bits.OnesCount16(*shorter) > 1)) })
	return true
}

// holdsEpochs reports whether a place's two values are times since 1970, in one unit: under a time's name or, in a
// field that is no reference, about the time of the call or as far apart as the calls.
//
//	"exp": 1798198418 and 1798199999
func holdsEpochs(p *step.Place) bool {
	live, env := p.Values()
	if n := scalar.EpochDigits(live.Text()); n == 0 || n != scalar.EpochDigits(env.Text()) || p.Is(step.IDName) {
		return false
	}
	if !p.Is(step.Element) && (p.Is(step.TimeName) || names.Times.HasAny(p.Words())) {
		return true
	}
	if !isAboutNow(p, live.Text()) && !followRuns(p, live.Text(), env.Text()) {
		return false
	}
	_, mayRefer := p.Reference()
	return !mayRefer
}

// isAboutNow reports whether an epoch is within a day of the live call, and is no id: some are made from the clock.
func isAboutNow(p *step.Place, epoch string) bool {
	const day = 24 * 60 * 60
	seconds, _ := strconv.ParseInt(epoch[:scalar.SecondsDigits], 10, 64)
	gap := seconds - p.Step().Record.Start.Unix()
	return max(gap, -gap) <= day && !p.Memory().KnowsLive(epoch)
}

// followRuns reports whether two epochs are within some years of their calls, and as far apart as those are.
//
//	"trial_end" is a fortnight after each side's call
func followRuns(p *step.Place, liveEpoch, envEpoch string) bool {
	const farthest, slack = 5 * 365 * 24 * time.Hour, 30 * time.Second
	s := p.Step()
	live, _ := scalar.ReadInstant(liveEpoch) // What is no time is too far from now.
	env, _ := scalar.ReadInstant(envEpoch)
	gap := s.Answer.Start.Sub(s.Record.Start)
	isNear := live.Sub(s.Record.Start).Abs() < farthest
	return isNear && gap.Abs() > slack && (env.Sub(live.Time)-gap).Abs() <= slack && !p.Memory().KnowsLive(liveEpoch)
}
