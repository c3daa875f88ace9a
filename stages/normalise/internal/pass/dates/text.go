package dates

import (
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/normalise/internal/timefield"
	"github.com/fidelity/fidelity/stages/step"
)

// epochInText finds two times since 1970 at the mismatch, after a time's name or about the time of the call.
//
//	"/f.png?Expires=1798198418", "/Date(1798198418000)/"
func epochInText(s *step.Span) step.Extent {
	start := scalar.RunStart(s.Live, s.At, s.At, scalar.IsDigit)
	end := scalar.RunEnd(s.Live, start, scalar.IsDigit)
	live := s.Live[start:end]
	if scalar.EpochDigits(live) == 0 || end != scalar.RunEnd(s.Env, start, scalar.IsDigit) || scalar.EpochDigits(s.Env[start:end]) == 0 {
		return step.Extent{}
	}
	liveEnd, envEnd := fractionEnd(s.Live, end), fractionEnd(s.Env, end)
	if s.Live[start:liveEnd] == s.Whole || !scalar.StartsWord(s.Live, start) || !scalar.EndsWord(s.Live, liveEnd) {
		return step.Extent{} // A whole value is for holdsEpochs, and a part of a word is no time.
	}
	before := s.Before(start)
	isNamed := (strings.HasSuffix(before, "=") || strings.HasSuffix(before, "(")) && names.Times.HasAny(names.Before(before))
	if !isNamed && !isAboutNow(s.Place, live) {
		return step.Extent{}
	}
	return timeUntil(liveEnd, envEnd)
}

// fractionEnd returns the end of the fraction at an offset, or the offset if there is none.
func fractionEnd(text string, at int) int {
	if at+1 < len(text) && text[at] == '.' && scalar.IsDigit(text[at+1]) {
		return scalar.RunEnd(text, at+1, scalar.IsDigit)
	}
	return at
}

func timeUntil(live, env int) step.Extent {
	return step.Extent{LiveEnd: live, EnvEnd: env, Kind: step.TimeValue}
}

const (
	weekday   = `(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*`
	month     = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`
	timeOfDay = `\d?\d:\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?`
)

// forms are the other ways than ISO 8601 to write an instant. Each has a time of day: a date alone is data. A zone's
// name or offset after one is ordinary text, and must be equal.
var forms = []*regexp.Regexp{
	// Fri, 25 Dec 2026 11:27:42
	regexp.MustCompile(`^` + weekday + `, \d?\d[ -]` + month + `[ -]\d{2,4} ` + timeOfDay),
	// 25/Dec/2026:11:27:42
	regexp.MustCompile(`^\d?\d[ /-]` + month + `[ /-]\d{4}[ :]` + timeOfDay),
	// Fri Dec 25 11:27:42 UTC 2026, or Fri Dec 25 2026 11:27:42
	regexp.MustCompile(`^` + weekday + ` ` + month + ` +\d?\d (?:` + timeOfDay + `(?: [A-Z]{3,4})? \d{4}|\d{4} ` + timeOfDay + `)`),
	// December 25, 2026 at 11:27 am
	regexp.MustCompile(`^` + month + `\.? \d?\d, \d{4},? (?:at )?` + timeOfDay),
	// 2026/12/25 11:27:42
	regexp.MustCompile(`^\d{4}[/.-]\d\d[/.-]\d\d[T ]\d?\d:\d\d:\d\d`),
	// 2026-12-25 11:27
	regexp.MustCompile(`^\d{4}[/.-]\d\d[/.-]\d\d[T ]\d?\d:\d\d`),
	// 25.12.2026, 11:27
	regexp.MustCompile(`^\d?\d[/.]\d?\d[/.]\d{4},? ` + timeOfDay),
	// 20261225T112742
	regexp.MustCompile(`^\d{8}T\d{6}`),
}

// longestDate bounds the search on each side of the mismatch.
const longestDate = 40

// dateInText finds two times of one format that cover the mismatch.
func dateInText(s *step.Span) step.Extent {
	first := max(0, s.At-longestDate)
	if !holdsTimeOfDay(s.Live[first:min(len(s.Live), s.At+longestDate)]) {
		return step.Extent{}
	}
	for start := first; start <= s.At && start < min(len(s.Live), len(s.Env)); start++ {
		if c := s.Live[start]; !scalar.IsDigit(c) && !scalar.IsUpper(c) || !scalar.StartsWord(s.Live, start) {
			continue
		}
		if extent, found := isoTimesAt(s, start); found {
			return extent
		}
		if extent, found := otherTimesAt(s, start); found {
			return extent
		}
	}
	return step.Extent{}
}

// isoTimesAt returns the zero Extent for two times that it finds in different formats.
func isoTimesAt(s *step.Span, start int) (extent step.Extent, found bool) {
	live, n := scalar.ScanTime(s.Live[start:])
	env, m := scalar.ScanTime(s.Env[start:])
	if n == 0 || m == 0 || start+max(n, m) <= s.At {
		return step.Extent{}, false
	}
	timefield.Note(s.Place, live, env)
	if live.TimeFormat != env.TimeFormat && !trimmedAlike(s.Place, live, env) {
		return step.Extent{}, true
	}
	return timeUntil(start+n, start+m), true
}

func otherTimesAt(s *step.Span, start int) (extent step.Extent, found bool) {
	end := func(form *regexp.Regexp, text string) int {
		return start + len(form.FindString(text[start:min(len(text), start+2*longestDate)]))
	}
	for _, form := range forms {
		liveEnd := end(form, s.Live)
		if liveEnd <= s.At {
			continue
		}
		if envEnd := end(form, s.Env); envEnd > start {
			return timeUntil(liveEnd, envEnd), true
		}
	}
	return step.Extent{}, false
}

// holdsTimeOfDay reports whether s has what every form has: a digit, and then a colon or a T.
func holdsTimeOfDay(s string) bool {
	for i := 1; i < len(s); i++ {
		if (s[i] == ':' || s[i] == 'T') && scalar.IsDigit(s[i-1]) {
			return true
		}
	}
	return false
}
