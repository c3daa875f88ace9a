package model

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// equalityText is what equality compares: the text, with one spelling for each number, so that 1.50 equals 1.5.
func equalityText(v Value) string {
	if v.Kind() == jsonview.Number && strings.ContainsAny(v.Raw(), ".eE") {
		return string(v.AppendCompact(nil, 0))
	}
	return v.Text()
}

// compareScalar orders a value and a text: as numbers or as instants if both are such, and otherwise as text.
func compareScalar(v Value, text string) int {
	held := v.Text()
	if a, ok := parseDecimal(held); ok {
		if b, ok := parseDecimal(text); ok {
			return cmp.Compare(a, b)
		}
	}
	// Dates of one length are taken to be in one format, and so to be in the order of their texts.
	startsLikeDate := len(held) >= len(time.DateOnly) && held[4] == '-'
	if startsLikeDate && len(held) != len(text) {
		if order, ok := compareInstants(v, text); ok {
			return order
		}
	}
	return strings.Compare(held, text)
}

// A number above these is a count of seconds or of milliseconds since 1970. Both stand for March 1973.
const (
	leastUnixSeconds = 1e8
	leastUnixMillis  = 1e11
)

// compareInstants orders a time and a bound that is written in another way.
//
//	"2026-03-02T09:00:01Z" is after 2026-03-01, and after 1772000000
func compareInstants(v Value, text string) (order int, ok bool) {
	instant, _, isClock := ParseTime(v)
	if !isClock {
		return 0, false
	}
	count, isNumber := parseDecimal(text)
	switch {
	case isNumber && count > leastUnixMillis:
		return cmp.Compare(float64(instant.UnixMilli()), count), true
	case isNumber && count > leastUnixSeconds:
		return cmp.Compare(float64(instant.Unix()), count), true
	}
	bound, _, isClock := ParseTime(Str(text))
	return instant.Compare(bound), isClock
}

// matchesText applies a text operator. Both texts are in lower case.
func matchesText(op Op, text, operand string) bool {
	switch op {
	case Contains:
		return strings.Contains(text, operand)
	case StartsWith:
		return strings.HasPrefix(text, operand)
	case EndsWith:
		return strings.HasSuffix(text, operand)
	case Alike:
		return text == operand
	case LinksTo:
		return text == operand || strings.HasSuffix(strings.TrimSuffix(text, "/"), "/"+operand)
	}
	return matchesPattern(text, operand)
}

var wildcards = regexp.MustCompile(`\.\*|[%*]`)

// matchesPattern takes the patterns of SQL and of the shell, which must match the whole text, and the simplest regular
// expressions, which may match a part.
//
//	"the sea wall" matches sea, the%wall, *sea*, ^the and sea.*ll$, but not sea%
func matchesPattern(text, pattern string) bool {
	if !strings.ContainsAny(pattern, "%*^$") {
		return strings.Contains(text, pattern)
	}
	isGlob := strings.ContainsAny(pattern, "%*") && !strings.Contains(pattern, ".*")
	pattern, atStart := strings.CutPrefix(pattern, "^")
	pattern, atEnd := strings.CutSuffix(pattern, "$")
	pieces := wildcards.Split(pattern, -1)
	if atStart && atEnd && len(pieces) == 1 {
		return text == pattern
	}
	if (isGlob || atStart) && !strings.HasPrefix(text, pieces[0]) {
		return false
	}
	if (isGlob || atEnd) && !strings.HasSuffix(text, pieces[len(pieces)-1]) {
		return false
	}
	for _, piece := range pieces {
		_, rest, found := strings.Cut(text, piece)
		if !found {
			return false
		}
		text = rest
	}
	return true
}
