package times

import (
	"time"

	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// digitLayouts are ways to write a time that other numbers may have too. So two of them count as times only if they
// are as far apart as the two runs.
var digitLayouts = []string{
	"2006-01-02_15-04-05", "2006-01-02T15-04-05", "2006-01-02-15-04-05", "2006-01-02-150405",
	"20060102_150405", "20060102-150405", "20060102150405", "20060102",
	"02-01-2006", "01-02-2006", "2006.01.02", "2006_01_02", time.TimeOnly,
}

// farthestDigits is how far from its now such a time may be.
const farthestDigits = 400 * day

// areDigitsOfTimes reports whether a place's two whole values are such times.
//
//	"day": 20260302 and 20260305
func areDigitsOfTimes(p *step.Place) bool {
	live, env := p.Values()
	n := len(live.Text())
	return n > 0 && n == len(env.Text()) && live.Kind() == env.Kind() && !p.Is(step.IDName) &&
		ledgerAt(p).digitsAt(live.Text(), env.Text()) == n
}

// digitsInText finds two such times at the mismatch. They are checked here, so the extent has no Kind.
//
//	"backup_20260302_100000.zip" and "backup_20260305_143007.zip"
func digitsInText(s *step.Span) step.Extent {
	l := ledgerAt(s.Place)
	for start := max(0, s.At-len(time.DateTime)); start <= s.At && start < min(len(s.Live), len(s.Env)); start++ {
		if !scalar.IsDigit(s.Live[start]) || !scalar.StartsWord(s.Live, start) {
			continue
		}
		if end := start + l.digitsAt(s.Live[start:], s.Env[start:]); end > s.At {
			return step.Extent{LiveEnd: end, EnvEnd: end}
		}
	}
	return step.Extent{}
}

// digitsAt returns the length of the times that two texts start with, if they follow the runs, or else 0.
func (l *ledger) digitsAt(liveText, envText string) int {
	for _, layout := range digitLayouts {
		n := len(layout)
		if !l.timed || !startsLike(liveText, layout) || !startsLike(envText, layout) {
			continue
		}
		live, liveErr := time.Parse(layout, liveText[:n])
		env, envErr := time.Parse(layout, envText[:n])
		if liveErr == nil && envErr == nil && l.followsRuns(pair{scalar.Instant{Time: live}, scalar.Instant{Time: env}}) {
			return n
		}
	}
	return 0
}

// startsLike reports whether a text starts with a word that has digits just where a layout has. It is much cheaper than
// a parse that fails.
func startsLike(text, layout string) bool {
	if len(text) < len(layout) {
		return false
	}
	for i := range len(layout) {
		if scalar.IsDigit(text[i]) != scalar.IsDigit(layout[i]) {
			return false
		}
	}
	return scalar.EndsWord(text, len(layout))
}

// followsRuns reports whether two times are near their runs, and as far apart as those. A time of day has the year 0.
func (l *ledger) followsRuns(t pair) bool {
	shift := t.shift()
	if t.live.Year() == 0 {
		return l.isGap(shift+(l.now.shift()-shift).Round(day), jitter)
	}
	if l.now.live.Sub(t.live.Time).Abs() > farthestDigits {
		return false
	}
	return l.isGap(shift, slack) || t.precision() == day && l.explainsDates(t)
}
