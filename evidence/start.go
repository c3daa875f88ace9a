package evidence

import (
	"strings"
	"time"
)

// startLayouts are the spellings that recorders use besides RFC 3339's. A time without a zone is in UTC, and each
// layout with seconds also takes a fraction.
var startLayouts = []string{
	"2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04:05Z07",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04Z0700", "2006-01-02T15:04",
	"2006-01-02T15:04:05 Z07:00", "2006-01-02T15:04:05 Z0700", "2006-01-02T15:04:05 UTC", time.DateOnly,
	"Mon, 2 Jan 2006 15:04:05 GMT", "Mon, 2 Jan 2006 15:04:05 -0700", "Mon Jan 2 2006 15:04:05 GMT-0700",
	"2006/01/02 15:04:05", "Jan 2, 2006 3:04:05 PM", "Jan 2, 2006 15:04:05", "January 2, 2006 15:04:05",
}

// parseStart returns a start time, or zero, and any digits of it that are finer than a nanosecond.
func parseStart(text string) (start time.Time, rest string) {
	const date, seconds = len("2006-01-02"), len("2006-01-02T15:04:05")
	if len(text) < date {
		return time.Time{}, ""
	}
	if len(text) > seconds+10 && text[seconds] == '.' {
		fraction := text[seconds+1:]
		if digits := len(fraction) - len(strings.TrimLeft(fraction, "0123456789")); digits > 9 {
			rest = strings.TrimRight(fraction[9:digits], "0")
		}
	}
	if start, err := time.Parse(time.RFC3339, text); err == nil {
		return start.UTC(), rest
	}
	if len(text) > date && text[4] == '-' {
		text = text[:date] + strings.Replace(strings.ToUpper(text[date:date+1]), " ", "T", 1) + strings.ToUpper(text[date+1:])
	}
	text, _, _ = strings.Cut(text, " (") // JavaScript names the zone in brackets
	for _, layout := range append([]string{time.RFC3339}, startLayouts...) {
		if start, err := time.Parse(layout, text); err == nil {
			return start.UTC(), rest
		}
	}
	return time.Time{}, ""
}
