package judge

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/report"
)

// widths is what a field's clocks have shown of their fractions.
type widths struct {
	liveWidths, envWidths uint16 // a bit for each number of digits
	padded                bool   // some fraction ended in a zero, so zeros are not dropped
}

func (w *widths) note(live, env clock) {
	w.liveWidths |= 1 << live.digits
	w.envWidths |= 1 << env.digits
	w.padded = w.padded || live.padded || env.padded
}

// SameDate accepts the clocks that the strict rule does not know: fractions whose trailing zeros were dropped,
// epochs in other spellings, and times inside text.
func SameDate(p *Place) bool {
	if p.category == report.ClockFormat {
		live, _ := p.clockOf(p.live)
		env, _ := p.clockOf(p.env)
		return p.trimmedAlike(live, env) && p.accept(clockValue)
	}
	if p.kind != scalars || p.live.Kind() != p.env.Kind() {
		return false
	}
	if p.holdsEpochs() {
		return p.accept(clockValue)
	}
	return p.explainedBy(DatesPass)
}

// trimmedAlike puts on trial that two fractions differ in width only because zeros are dropped. One or two digits
// are often dropped. More, or the whole fraction, need that side to have shown other widths in this field.
func (p *Place) trimmedAlike(live, env clock) bool {
	if !differOnlyInWidth(live, env) {
		return false
	}
	w := &p.field.widths
	shorter, gap := &w.liveWidths, env.digits-live.digits
	if gap < 0 {
		shorter, gap = &w.envWidths, -gap
	}
	likely := gap <= 2 && live.digits > 0 && env.digits > 0
	p.trials = append(p.trials, func() verdict {
		return verdictOf(!w.padded && (likely || bits.OnesCount16(*shorter) > 1), verified)
	})
	return true
}

// holdsEpochs reports whether a place's two values are times since 1970, in one unit.
func (p *Place) holdsEpochs() bool {
	f, m, live := p.field, p.comparison.memory, p.live.Text()
	if n := epochDigits(live); n == 0 || n != epochDigits(p.env.Text()) || f.idNamed {
		return false
	}
	if !p.isElement() && (f.timeNamed || anyIn(moreTimeWords, f.words)) {
		return true
	}
	return p.comparison.isAboutNow(live) && !m.mayRefer(f, p.isElement())
}

// epochSpan finds two times since 1970 at the mismatch, after a time's name or about the time of the call.
func (p *Place) epochSpan(t *textPair) bool {
	start := runStart(t.live, t.at, 0, isDigit)
	end := runEnd(t.live, start, isDigit)
	live := t.live[start:end]
	if epochDigits(live) == 0 || end != runEnd(t.env, start, isDigit) || epochDigits(t.env[start:end]) == 0 ||
		len(live) == len(t.whole) || start > 0 && isAlnum(t.live[start-1]) || end < len(t.live) && isAlnum(t.live[end]) {
		return false
	}
	before := t.prefix(start)
	named := strings.HasSuffix(before, "=") && anyIn(moreTimeWords, wordsBefore(before))
	return (named || p.comparison.isAboutNow(live)) && t.skip(end, end)
}

// isAboutNow reports whether an epoch is within a day of the live call, and is no id: some are made from the clock.
func (c *Comparison) isAboutNow(epoch string) bool {
	const day = 24 * 60 * 60
	seconds, _ := strconv.ParseInt(epoch[:10], 10, 64)
	gap, m := seconds-c.Start.Unix(), c.memory
	return max(gap, -gap) <= day && m.textLink(epoch) == nil && m.spec.byLive[epoch] == nil &&
		!slices.ContainsFunc(m.recentSpaces(), func(s *space) bool { return s.byLive[epoch] != nil })
}

// mayHoldTime reports whether a string is an epoch, or is long enough for a date and has a time of day.
func mayHoldTime(s string) bool {
	if len(s) >= len("1/2/2006 3:04") {
		if i := strings.IndexByte(s, ':'); i > 0 && isDigit(s[i-1]) && number2(s, i+1) <= 59 {
			return true
		}
	}
	return epochDigits(s) > 0
}

// epochDigits returns the number of whole digits of a time since 1970, in seconds to nanoseconds, or 0.
func epochDigits(s string) int {
	whole, fraction, hasFraction := strings.Cut(s, ".")
	if n := len(whole); n >= 10 && n <= 19 && n%3 == 1 && every(whole, isDigit) && whole[0] <= '2' &&
		(!hasFraction || every(fraction, isDigit)) {
		return n
	}
	return 0
}

const (
	weekday   = `(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*`
	monthName = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`
	timeOfDay = `\d?\d:\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?`
)

// dateForms are the other ways to write an instant. Each has a time of day: a date alone is data. A zone's name or
// offset after one is ordinary text, and must be equal.
var dateForms = []*regexp.Regexp{
	regexp.MustCompile(`^` + weekday + `, \d?\d[ -]` + monthName + `[ -]\d{2,4} ` + timeOfDay),
	regexp.MustCompile(`^\d?\d[ /-]` + monthName + `[ /-]\d{4}[ :]` + timeOfDay),
	regexp.MustCompile(`^` + weekday + ` ` + monthName + ` +\d?\d (?:` + timeOfDay + `(?: [A-Z]{3,4})? \d{4}|\d{4} ` + timeOfDay + `)`),
	regexp.MustCompile(`^` + monthName + `\.? \d?\d, \d{4},? (?:at )?` + timeOfDay),
	regexp.MustCompile(`^\d{4}[/.-]\d\d[/.-]\d\d[T ]\d?\d:\d\d:\d\d`),
	regexp.MustCompile(`^\d{4}[/.-]\d\d[/.-]\d\d[T ]\d\d:\d\d(?:$|[^:])`),
	regexp.MustCompile(`^\d?\d[/.]\d?\d[/.]\d{4},? ` + timeOfDay),
	regexp.MustCompile(`^\d{8}T\d{6}`),
}

// longestDate bounds the search for the start of a date.
const longestDate = 40

// dateSpan finds two times of one format that cover the mismatch.
func (p *Place) dateSpan(t *textPair) bool {
	if !holdsTimeOfDay(t.live[max(0, t.at-longestDate):min(len(t.live), t.at+longestDate)]) {
		return false
	}
	for start := max(0, t.at-longestDate); start <= t.at && start < min(len(t.live), len(t.env)); start++ {
		if first := t.live[start]; !isDigit(first) && !isUpper(first) || start > 0 && isAlnum(t.live[start-1]) {
			continue
		}
		live, env := t.live[start:], t.env[start:]
		liveClock, n := scanClock(live)
		if envClock, m := scanClock(env); n > 0 && m > 0 && start+max(n, m) > t.at {
			p.field.note(liveClock, envClock)
			return (liveClock.clockFormat == envClock.clockFormat || p.trimmedAlike(liveClock, envClock)) && t.skip(start+n, start+m)
		}
		for _, form := range dateForms {
			if n := len(form.FindString(live[:min(len(live), 2*longestDate)])); start+n > t.at {
				if m := len(form.FindString(env[:min(len(env), 2*longestDate)])); m > 0 {
					return t.skip(start+n, start+m)
				}
			}
		}
	}
	return false
}

// holdsTimeOfDay reports whether s has what every form has: a digit, and then a colon or a T.
func holdsTimeOfDay(s string) bool {
	for i := 1; i < len(s); i++ {
		if (s[i] == ':' || s[i] == 'T') && isDigit(s[i-1]) {
			return true
		}
	}
	return false
}
