package times

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/stages/step"
)

// An age is how long ago something was, as words round it.
type age struct{ ago, unit time.Duration }

var (
	agePattern = regexp.MustCompile(
		`^(in )?(?:about |over |almost |less than |half )?(an?|a few|\d{1,4}) ?(second|sec|minute|min|hour|day|week|month|year|[smhd])s?( ago| from now)?$`)
	ageUnits = map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
		"h": time.Hour, "hour": time.Hour, "d": day, "day": day, "week": 7 * day, "month": 30 * day, "year": 365 * day,
	}
)

// readAge reads an age in English. One that is to come is negative.
//
//	"just now", "a second ago", "about 3 hours ago", "in 2 days"
func readAge(text string) (age, bool) {
	const longestAge = len("less than 1000 minutes from now")
	if len(text) > longestAge {
		return age{}, false
	}
	text = strings.ToLower(text)
	switch text {
	case "now", "just now", "right now", "a moment ago", "moments ago", "seconds ago":
		return age{unit: time.Second}, true
	}
	found := agePattern.FindStringSubmatch(text)
	if found == nil || (found[1] == "") == (found[4] == "") {
		return age{}, false // "2 days" is a length of time.
	}
	count, err := strconv.Atoi(found[2])
	if err != nil {
		count = 1
	}
	if found[4] != " ago" {
		count = -count
	}
	return age{time.Duration(count) * ageUnits[found[3]], ageUnits[found[3]]}, true
}

// areOneAge reports whether two ages in words are of things that were each just made, or of one fixed time seen from
// each side's now. They are too coarse to verify.
func areOneAge(p *step.Place) bool {
	liveValue, envValue := p.Values()
	live, isAge := readAge(liveValue.Text())
	if !isAge {
		return false
	}
	env, isAge := readAge(envValue.Text())
	if !isAge {
		return false
	}
	apart, unit := env.ago-live.ago, max(live.unit, env.unit)
	if unit <= time.Minute && apart.Abs() <= max(slack, unit) && apart != 0 {
		return true
	}
	l := ledgerAt(p)
	gap := l.now.shift()
	return l.timed && apart != 0 && gap.Abs() >= unit/2 && (apart-gap).Abs() < unit
}
