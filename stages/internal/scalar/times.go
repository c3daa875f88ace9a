package scalar

import (
	"strings"
	"time"
)

// A TimeFormat is how an ISO 8601 time is written.
type TimeFormat struct {
	// Separator is 'T' or ' '.
	Separator byte
	// Zone is 0 for none, 'Z', or '+' for an offset of either sign, with or without its colon.
	Zone byte
	// Digits counts those of the fraction.
	Digits int
}

// A Timestamp is what ScanTime found.
type Timestamp struct {
	TimeFormat
	// Padded says that the fraction ends in a zero, so that its writer does not drop them.
	Padded bool
}

const (
	maxFractionDigits = 9
	notTwoDigits      = 100
)

// twoDigits returns the number at an offset, or notTwoDigits.
func twoDigits(s string, i int) int {
	if i+2 > len(s) || !IsDigit(s[i]) || !IsDigit(s[i+1]) {
		return notTwoDigits
	}
	return int(s[i]-'0')*10 + int(s[i+1]-'0')
}

// isDate reports whether s starts with a day that the calendar has.
func isDate(s string) bool {
	century, year, month, day := twoDigits(s, 0), twoDigits(s, 2), twoDigits(s, 5), twoDigits(s, 8)
	if s[4] != '-' || s[7] != '-' || century == notTwoDigits || year == notTwoDigits {
		return false
	}
	if month < 1 || month > 12 || day < 1 {
		return false
	}
	isLeap := year%4 == 0 && (year != 0 || century%4 == 0)
	if month == 2 && isLeap {
		return day <= 29
	}
	return day <= [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

func isTimeOfDay(s string) bool {
	if s[2] != ':' || s[5] != ':' {
		return false
	}
	return twoDigits(s, 0) <= 23 && twoDigits(s, 3) <= 59 && twoDigits(s, 6) <= 59
}

// ScanTime reads the ISO 8601 time, with seconds, that s starts with. It returns its length, or 0.
func ScanTime(s string) (t Timestamp, n int) {
	const separator = len(time.DateOnly)
	n = len(time.DateTime)
	if len(s) < n || s[separator] != 'T' && s[separator] != ' ' {
		return t, 0
	}
	if !isDate(s) || !isTimeOfDay(s[separator+1:]) {
		return t, 0
	}
	t.Separator = s[separator]
	if n < len(s) && s[n] == '.' {
		end := RunEnd(s, n+1, IsDigit)
		if digits := end - n - 1; digits > 0 && digits <= maxFractionDigits {
			t.Digits, t.Padded, n = digits, s[end-1] == '0', end
		}
	}
	zone, length := scanZone(s[n:])
	t.Zone = zone
	return t, n + length
}

func scanZone(s string) (zone byte, n int) {
	if s == "" {
		return 0, 0
	}
	if s[0] == 'Z' {
		return 'Z', 1
	}
	if s[0] != '+' && s[0] != '-' || twoDigits(s, 1) > 23 {
		return 0, 0
	}
	minutes := len("+01")
	if minutes < len(s) && s[minutes] == ':' {
		minutes++
	}
	if twoDigits(s, minutes) > 59 {
		return 0, 0
	}
	return '+', minutes + 2
}

// ParseTime reads a string that is an ISO 8601 time and nothing more.
func ParseTime(s string) (Timestamp, bool) {
	t, n := ScanTime(s)
	return t, n > 0 && n == len(s)
}

// IsTime reports whether s is an ISO 8601 time and nothing more.
func IsTime(s string) bool {
	_, ok := ParseTime(s)
	return ok
}

// The whole digits of a time since 1970, from 2001 on.
const (
	SecondsDigits      = 10
	MillisecondsDigits = 13
	microsecondsDigits = 16
	nanosecondsDigits  = 19
)

// EpochDigits returns the number of whole digits of a time since 1970, in seconds to nanoseconds, or 0 if s is none.
func EpochDigits(s string) int {
	whole, fraction, hasFraction := strings.Cut(s, ".")
	switch len(whole) {
	case SecondsDigits, MillisecondsDigits, microsecondsDigits, nanosecondsDigits:
	default:
		return 0
	}
	if !IsDigits(whole) || whole[0] > '2' || hasFraction && !IsDigits(fraction) {
		return 0
	}
	return len(whole)
}

// MayHoldTime reports whether a string is an epoch, or is long enough for a date and has a time of day.
func MayHoldTime(s string) bool {
	if len(s) >= len("1/2/2006 3:04") {
		colon := strings.IndexByte(s, ':')
		if colon > 0 && IsDigit(s[colon-1]) && twoDigits(s, colon+1) <= 59 {
			return true
		}
	}
	return EpochDigits(s) > 0
}
