// Package times is the pass that holds two times to the instants which they name.
//
// The earlier passes accept any two times of one format. This one watches what they accept, and takes the excuse back
// unless something in the recordings explains the difference on both sides. In order:
//
//  1. Both must be times that the calendar has.
//  2. If one side gives back a time that its client sent, so must the other (sent.go).
//  3. Two times of one answer must not have changed order, and a field must not move on one side only (movement.go).
//  4. A field that keeps up with the clock on one side must do so on the other (steady.go).
//  5. They must stand in the same relation to each side's now, by the clock or the calendar, or be seeded and shifted
//     by one amount (shift.go, calendar.go).
//
// A side's "now" is when it made the call. Rules 3 to 5 need both; without them the times count as unverified.
//
// It also accepts, by the same rules, the times that no earlier pass knows: dates alone, times written in parts, and
// ages in words.
package times

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass holds each pair of times to an explanation, and translates a time that a later request sends back.
//
//	both clients send "due": "2031-09-01T00:00:00Z", and one side answers "2031-08-31T00:00:00Z"
var Pass = step.Pass{
	Name:    "times",
	Doc:     "two times must be equally far from when each call was made, or from a time that was sent",
	Prepare: prepare,
	Excuse:  excuse,
	Spans:   []step.SpanRule{{Rank: 25, Explain: dateInText}, {Rank: 26, Explain: digitsInText}},
	Observe: observe,
	Claims:  claims,
	Rewrite: rewrite,
}

// A pair is one time on the two sides.
type pair struct{ live, env scalar.Instant }

// shift returns how much later the environment's is.
func (t pair) shift() time.Duration { return t.env.Sub(t.live.Time) }

// precision returns the smallest step that both may have been rounded to.
func (t pair) precision() time.Duration { return min(t.live.Precision(), t.env.Precision()) }

// A ledger is what one probe has shown of its times.
type ledger struct {
	// now is each side's time at the step in flight. timed says that both sides gave one.
	now   pair
	timed bool

	clocks
	sent     sentTimes
	siblings siblings
	shown    shownTimes
	// firstShown holds the step that first showed each pair, by its nanoseconds since 1970.
	firstShown map[[2]int64]*step.Learned
	// byName holds the history of each field name, for the entities whose ids are no counters.
	byName map[string]history
}

func ledgerAt(p *step.Place) *ledger { return step.State[ledger](p.Step().Probe) }

// prepare notes each side's now, and the times that its client sent.
func prepare(s *step.Replayed) bool {
	l := step.State[ledger](s.Probe)
	l.now = pair{scalar.Instant{Time: s.Record.Start}, scalar.Instant{Time: s.Answer.Start}}
	l.timed = !s.Record.Start.IsZero() && !s.Answer.Start.IsZero()
	if l.timed {
		l.add(l.now, max(s.Record.Duration, s.Answer.Duration))
	}
	l.sent.add(s)
	return false
}

// excuse accepts a date alone, an age or a part of a time, and then holds it to the rules.
func excuse(p *step.Place) bool {
	if !p.Is(step.Changed) {
		return false
	}
	if t, ok := timeInParts(p); ok {
		return ledgerAt(p).timed && hold(p, t, nil) && p.Accept(step.TimeValue)
	}
	if areDigitsOfTimes(p) {
		return p.Accept(step.OtherValue)
	}
	if areOneAge(p) {
		p.Doubt()
		return p.Accept(step.TimeValue)
	}
	return p.Explained() && holdAll(p)
}

// claims keeps an hour or a second from being put on trial as a reference.
func claims(p *step.Place, q step.Question) bool {
	if q == step.UnknownID {
		s := p.Mismatch()
		return digitsInText(&s) != step.Extent{}
	}
	if q != step.AnyReference {
		return false
	}
	_, isPart := timeInParts(p)
	return isPart || areDigitsOfTimes(p)
}

// dateInText finds two dates with no time of day at the mismatch.
//
//	"Due 2026-03-02." and "Due 2026-03-05."
func dateInText(s *step.Span) step.Extent {
	const longestDate = len("Wednesday, September 30, 2026")
	for start := max(0, s.At-longestDate); start <= s.At && start < min(len(s.Live), len(s.Env)); start++ {
		if !scalar.StartsWord(s.Live, start) {
			continue
		}
		live, isDate := dateAt(s.Live[start:])
		if !isDate || start+len(live.Text) <= s.At {
			continue
		}
		l := ledgerAt(s.Place)
		if env, isDate := dateAt(s.Env[start:]); isDate && l.explainsDates(l.likelierReading(pair{live, env})) {
			return step.Extent{LiveEnd: start + len(live.Text), EnvEnd: start + len(env.Text), Kind: step.TimeValue}
		}
	}
	return step.Extent{}
}

func dateAt(text string) (scalar.Instant, bool) {
	t, ok := scalar.InstantAt(text)
	return t, ok && t.Precision() == day && !scalar.MayHoldTime(t.Text)
}

// observe puts on trial the times inside a value that an earlier pass accepted.
func observe(p *step.Place) {
	if p.Is(step.Changed) && !holdAll(p) {
		p.Defer(func() step.Verdict { return step.Rejected })
	}
}

// holdAll holds each pair of times at a place to the rules, and reports false if one fails at once.
func holdAll(p *step.Place) bool {
	liveValue, envValue := p.Values()
	live, env := liveValue.Text(), envValue.Text()
	if p.Accepted() == step.TimeValue {
		a, isTime := scalar.ReadInstant(live)
		if b, isTimeToo := scalar.ReadInstant(env); isTime && isTimeToo {
			t := pair{a, b}
			ledgerAt(p).shown.add(p, t)
			return hold(p, t, p.Words())
		}
	}
	if (p.Accepted() == step.TimeValue || p.Is(step.HoldsTime)) && !holdInText(p, live, env) {
		return false
	}
	if liveValue.Kind() != jsonview.String {
		return true
	}
	lives, envs := timesInToken(live), timesInToken(env)
	if len(lives) == 0 {
		return len(envs) == 0
	}
	for _, claim := range slices.Sorted(maps.Keys(lives)) {
		if t := (pair{lives[claim], envs[claim]}); t.shift() != 0 && !hold(p, t, names.Split(claim)) {
			return false
		}
	}
	return len(lives) == len(envs)
}

func holdInText(p *step.Place, live, env string) bool {
	lives, envs := scalar.InstantsIn(live), scalar.InstantsIn(env)
	if m := p.Memory(); p.Accepted() != step.TimeValue { // An id in the text may look like a count since 1970.
		lives = slices.DeleteFunc(lives, func(t scalar.Instant) bool { return m.KnowsLive(t.Text) })
		envs = slices.DeleteFunc(envs, func(t scalar.Instant) bool { return m.KnowsEnv(t.Text) })
	}
	if len(lives) != len(envs) {
		return false // One of them is written as a time, and is none.
	}
	if slices.EqualFunc(lives, envs, func(a, b scalar.Instant) bool { return a.Equal(b.Time) }) {
		p.Doubt() // What differs has the form of a time, and could not be read.
	}
	for i := range lives {
		if t := (pair{lives[i], envs[i]}); t.shift() != 0 && !hold(p, t, p.Words()) {
			return false
		}
	}
	return true
}

// timesInToken returns the times that a JSON web token inside a text claims, by their names.
func timesInToken(text string) map[string]scalar.Instant {
	const encodedBrace = ".eyJ"
	start := strings.Index(text, encodedBrace)
	if start < 0 {
		return nil
	}
	payload, _ := base64.RawURLEncoding.DecodeString(text[start+1 : scalar.RunEnd(text, start+1, scalar.IsWordByte)])
	claims, _ := jsonview.Parse(string(payload)) // What cannot be decoded has no members.
	byName := map[string]scalar.Instant{}
	for name, v := range claims.Members() {
		if t, ok := scalar.ReadInstant(v.Text()); ok && (name == "nbf" || names.Times.HasAny(names.Split(name))) {
			byName[name] = t
		}
	}
	return byName
}

// hold applies the rules to one pair, whose name has some words. It reports false if they fail at once, and otherwise
// may defer the verdict.
func hold(p *step.Place, t pair, name []string) bool {
	l := ledgerAt(p)
	switch l.sent.compare(t, l.now) {
	case echoed:
		return true
	case echoedOnOneSide:
		return false
	}
	if t.shift() == 0 {
		return true // It is one instant, written in two zones.
	}
	if !l.timed {
		p.Doubt()
		return true
	}
	field := step.FieldState[fieldTimes](p)
	t = l.likelierReading(t)
	if field.changedOrder(p, t) || l.siblings.changedPlaces(p, t) || l.movedOnOneSide(p, field, t) || l.driftsOnOneSide(p, field, t) {
		return false
	}
	switch {
	case expiryWords.HasAny(name):
		return l.holdExpiry(p, field, t)
	case l.isRecent(t):
		l.holdToSkew(p, t)
		l.shifts = withShift(l.shifts, t.shift())
		field.followsRun = field.followsRun || l.start.live.Sub(t.live.Time) > beforeRun
		return true
	}
	return l.holdShift(p, field, t)
}
