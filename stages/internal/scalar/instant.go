package scalar

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// An Instant is a time that a text names. One with no zone is read as UTC.
type Instant struct {
	time.Time
	// Text is the time as written.
	Text string
}

// Precision returns the smallest step that the time may have been rounded to, as far as its zeros tell.
func (t Instant) Precision() time.Duration {
	switch {
	case t.Nanosecond() != 0:
		return time.Millisecond
	case t.Second() != 0:
		return time.Second
	case t.Minute() != 0 || t.Hour() != 0:
		return time.Minute
	}
	return 24 * time.Hour
}

// ReadInstant reads a text that is one time and nothing more.
func ReadInstant(s string) (Instant, bool) {
	t, ok := InstantAt(s)
	return t, ok && len(t.Text) == len(s)
}

// InstantsIn returns the times inside a text, in order.
func InstantsIn(s string) (all []Instant) {
	for i := 0; i < len(s); i++ {
		if !StartsWord(s, i) {
			continue
		}
		if t, ok := InstantAt(s[i:]); ok {
			all = append(all, t)
			i += len(t.Text) - 1
		}
	}
	return all
}

// InstantAt reads the time that a text starts with: ISO 8601, a date alone, a count since 1970, or one of the other
// common forms. 04/07/2026 is read with the month first, and 25/12/2026 with the day.
func InstantAt(s string) (Instant, bool) {
	if len(s) < len(time.DateOnly) || !IsDigit(s[0]) && !IsUpper(s[0]) {
		return Instant{}, false
	}
	if stamp, n := ScanTime(s); n > 0 {
		return isoInstant(s[:n], stamp), true
	}
	if t, ok := epochAt(s); ok {
		return t, true
	}
	if !mayStartForm(s) {
		return Instant{}, false
	}
	for _, form := range writtenForms {
		text := form.pattern.FindString(s[:min(len(s), longestForm)])
		if text == "" {
			continue
		}
		for _, layout := range form.layouts {
			if t, err := time.Parse(layout, text); err == nil {
				return Instant{t, text}, true
			}
		}
		return Instant{}, false // It is written as a time, and the calendar has no such one.
	}
	return Instant{}, false
}

// isoInstant reads a time that ScanTime has checked. time.Parse would check it again, for each time of each answer.
func isoInstant(text string, stamp Timestamp) Instant {
	const fractionStart = len(time.DateTime + ".")
	nanos := 0
	for i := range maxFractionDigits {
		nanos *= 10
		if i < stamp.Digits {
			nanos += int(text[fractionStart+i] - '0')
		}
	}
	zone := time.UTC
	if stamp.Zone == '+' {
		zone = zoneOf(text[strings.LastIndexAny(text, "+-"):])
	}
	at := func(i int) int { return twoDigits(text, i) } // 2006-01-02 15:04:05 has them at 0, 2, 5, 8, 11, 14 and 17.
	return Instant{time.Date(100*at(0)+at(2), time.Month(at(5)), at(8), at(11), at(14), at(17), nanos, zone), text}
}

// zoneOf reads an offset: +02:00 or -0330.
func zoneOf(offset string) *time.Location {
	seconds := 60 * (60*twoDigits(offset, 1) + twoDigits(offset, len(offset)-2))
	if offset[0] == '-' {
		seconds = -seconds
	}
	return time.FixedZone("", seconds)
}

// epochAt reads a count since 1970, with any fraction.
func epochAt(s string) (Instant, bool) {
	const nanoseconds = 9
	whole := RunEnd(s, 0, IsDigit)
	end := whole
	if whole+1 < len(s) && s[whole] == '.' && IsDigit(s[whole+1]) {
		end = RunEnd(s, whole+1, IsDigit)
	}
	if EpochDigits(s[:end]) == 0 || s[0] == '0' || !EndsWord(s, end) {
		return Instant{}, false
	}
	seconds, _ := strconv.ParseInt(s[:SecondsDigits], 10, 64) // All are digits.
	fraction := strings.Replace(s[SecondsDigits:end], ".", "", 1) + strings.Repeat("0", nanoseconds)
	nanos, _ := strconv.ParseInt(fraction[:nanoseconds], 10, 64)
	return Instant{time.Unix(seconds, nanos).UTC(), s[:end]}, true
}

const longestForm = 48

// mayStartForm is a quick test before the patterns: every form starts with a short number, a month or a weekday.
func mayStartForm(s string) bool {
	if IsDigit(s[0]) {
		digits := RunEnd(s, 0, IsDigit)
		return digits <= len("20060102") && digits < len(s) && strings.IndexByte("-/. T", s[digits]) >= 0
	}
	return strings.Contains("JanFebMarAprMayJunJulAugSepOctNovDecMonTueWedThuFriSatSun", s[:len("Jan")])
}

// writtenForms are tried in order, the longer first. The first that matches decides.
var writtenForms = []struct {
	pattern *regexp.Regexp
	layouts []string
}{
	{regexp.MustCompile(`^\d{4}[-/]\d\d[-/]\d\d[T ]\d?\d:\d\d(:\d\d)?`), []string{
		"2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04", "2006/01/02 15:04:05", "2006/01/02 15:04",
	}},
	{regexp.MustCompile(`^\d{4}[-/]\d\d[-/]\d\d\b`), []string{time.DateOnly, "2006/01/02"}},
	{regexp.MustCompile(`^\d{8}T\d{6}`), []string{"20060102T150405"}},
	{regexp.MustCompile(`^\w{3,9}, \d?\d \w{3,9} \d{4} ` + clock + `( [+-]\d{4})?`), append([]string{
		"Mon, 2 Jan 2006 15:04:05 -0700", "Mon, 2 Jan 2006 15:04:05", "Mon, 2 Jan 2006 15:04 -0700",
		"Monday, 2 January 2006 15:04:05 -0700", "Monday, 2 January 2006 15:04 -0700",
	}, withClock("Mon, 2 Jan 2006", "Monday, 2 January 2006")...)},
	{regexp.MustCompile(`^\w{3}, \d?\d-\w{3}-\d{4} \d\d:\d\d:\d\d`), []string{"Mon, 2-Jan-2006 15:04:05"}},
	{regexp.MustCompile(`^\w{3} \w{3} +\d?\d \d\d:\d\d:\d\d (UTC|GMT) \d{4}`), []string{time.UnixDate}},
	{regexp.MustCompile(`^\d?\d\.\d?\d\.\d{4}\b` + anyClock), withClock("2.1.2006")},
	{regexp.MustCompile(`^\d?\d/\d?\d/\d{4}\b` + anyClock), withClock("1/2/2006", "2/1/2006")},
	{regexp.MustCompile(`^\d?\d-[A-Z][a-z]{2}-\d{4}\b` + anyClock), withClock("2-Jan-2006")},
	{regexp.MustCompile(`^\w{3} \w{3} +\d?\d (\d\d:\d\d:\d\d \d{4}|\d{4} \d\d:\d\d:\d\d)`), []string{time.ANSIC, "Mon Jan 2 2006 15:04:05"}},
	{regexp.MustCompile(`^\d?\d[ /][A-Z][a-z]+[ /]\d{4}[ :]` + clock), append([]string{
		"2/Jan/2006:15:04:05", "2 Jan 2006 15:04:05", "2 Jan 2006 15:04",
	}, withClock("2 January 2006", "2 Jan 2006")...)},
	{regexp.MustCompile(`^[A-Z][a-z]+ \d?\d, \d{4}\b` + anyClock), withClock("January 2, 2006", "Jan 2, 2006")},
	{regexp.MustCompile(`^[A-Z][a-z]+, [A-Z][a-z]+ \d?\d, \d{4}\b` + anyClock), withClock("Monday, January 2, 2006", "Mon, Jan 2, 2006")},
	{regexp.MustCompile(`^[A-Z][a-z]+, \d?\d [A-Z][a-z]+ \d{4}\b`), []string{"Monday, 2 January 2006", "Mon, 2 Jan 2006"}},
	{regexp.MustCompile(`^\d?\d [A-Z][a-z]+ \d{4}\b`), []string{"2 January 2006", "2 Jan 2006"}},
}

// clock matches a time of day, and anyClock the one after a date, if there is one.
const (
	clock    = `\d?\d:\d\d(:\d\d)?( ?[AaPp][Mm]\b)?`
	anyClock = `(,? (at )?` + clock + `)?`
)

// withClock returns some layouts of dates, alone and with each time of day that anyClock matches.
func withClock(dates ...string) (layouts []string) {
	for _, date := range dates {
		layouts = append(layouts, date)
		for _, joint := range []string{" ", ", ", " at ", ", at "} {
			layouts = append(layouts, date+joint+"15:04:05", date+joint+"15:04")
			for _, half := range []string{" pm", " PM", "pm", "PM"} {
				layouts = append(layouts, date+joint+"15:04"+half, date+joint+"15:04:05"+half) // They read 1:27 PM and 13:27 PM.
			}
		}
	}
	return layouts
}
