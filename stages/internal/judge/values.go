package judge

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

func isDigit(c byte) bool { return c-'0' <= 9 }
func isLower(c byte) bool { return c-'a' <= 25 }
func isUpper(c byte) bool { return c-'A' <= 25 }
func isAlnum(c byte) bool { return isDigit(c) || isLower(c|0x20) }
func isHex(c byte) bool   { return isDigit(c) || c|0x20-'a' <= 5 }

// isWordByte admits the characters of URL-safe ids.
func isWordByte(c byte) bool { return isAlnum(c) || c == '-' || c == '_' }

func every(s string, is func(byte) bool) bool { return s != "" && runEnd(s, 0, is) == len(s) }

func runEnd(s string, i int, is func(byte) bool) int {
	for i < len(s) && is(s[i]) {
		i++
	}
	return i
}

func runStart(s string, i, floor int, is func(byte) bool) int {
	for i > floor && is(s[i-1]) {
		i--
	}
	return i
}

// idText returns the text that an id is keyed by, or "" if v cannot be an id.
func idText(v jsonview.Value) string {
	switch v.Kind() {
	case jsonview.String:
		return v.Text()
	case jsonview.Number:
		if raw := v.Raw(); every(raw, isDigit) {
			return raw
		}
		return string(v.AppendCompact(nil, 0))
	}
	return ""
}

// IDText returns the text that a string or a number is keyed by in an id map.
func IDText(v jsonview.Value) string { return idText(v) }

// isCounter reports whether an id is a number small enough for two collections to share it.
func isCounter(id string) bool { return len(id) < minTokenLength && every(id, isDigit) }

// isBlankID reports whether id is one of the usual ways to name nothing.
func isBlankID(id string) bool { return id == "" || id == "0" || id == "-1" }

func isUUID(s string) bool { return len(s) == 36 && evidence.FormatRule(s) == "uuid" }

func isURL(s string) bool {
	return strings.HasPrefix(s, "/") || strings.Contains(s[:min(len(s), 12)], "://")
}

// holdsNumberedName reports whether text names something by number, as "Closed #12" and "memos/5" do.
func holdsNumberedName(s string) bool {
	i := strings.LastIndexAny(s, "#/")
	return i > 0 && i+1 < len(s) && isDigit(s[i+1]) && !isDigit(s[i-1])
}

// minTokenLength is the shortest run that is taken for a random token on its looks. Those from minShortToken up need
// more evidence.
const (
	minTokenLength = 16
	minShortToken  = 6
)

const (
	digitClass = 1 << iota
	lowerClass
	upperClass
	otherClass
)

func classOf(c byte) int {
	switch {
	case isDigit(c):
		return digitClass
	case isLower(c):
		return lowerClass
	case isUpper(c):
		return upperClass
	}
	return otherClass
}

// classes returns the kinds of character in s, and how often the kind changes other than after a capital.
func classes(s string) (all, changes int) {
	for i, last := 0, 0; i < len(s); i++ {
		class := classOf(s[i])
		if i > 0 && class != last && class != otherClass && last != otherClass && (last != upperClass || class != lowerClass) {
			changes++
		}
		all, last = all|class, class
	}
	return all, changes
}

// looksRandom reports whether a word looks machine-made: long digits, or characters that keep changing kind.
func looksRandom(word string, minLength int) bool {
	if len(word) < minLength {
		return false
	}
	all, changes := classes(word)
	return all == digitClass && len(word) >= minTokenLength || changes >= 2 || isUUID(word)
}

// holdsRandom reports whether a value of one word has a long random run in it.
func holdsRandom(s string) bool {
	if len(s) < minTokenLength || strings.IndexByte(s, ' ') >= 0 {
		return false
	}
	for i := 0; i < len(s); i++ {
		end := runEnd(s, i, isWordByte)
		if looksRandom(s[i:end], minTokenLength) {
			return true
		}
		i = end
	}
	return false
}

// isPlainWords reports whether a string, as written in JSON, can be neither a reference nor a token.
func isPlainWords(raw string) bool {
	return len(raw) > len(`""`) && !isDigit(raw[1]) && !holdsRandom(raw)
}

// LooksLikeID reports whether a path segment is more likely an id than a word.
func LooksLikeID(segment string) bool {
	return evidence.FormatRule(segment) != "" || every(segment, isWordByte) && looksRandom(segment, 12)
}

// isPlainRoute reports whether a link names no entity: no segment of its path starts with a digit or looks random.
func isPlainRoute(link string) bool {
	if _, rest, absolute := strings.Cut(link, "://"); absolute {
		_, link, _ = strings.Cut(rest, "/")
	}
	for segment := range strings.SplitSeq(link, "/") {
		if segment != "" && isDigit(segment[0]) {
			return false
		}
	}
	return !holdsRandom(link)
}

// areOneKindOfID reports whether two ids could come from one generator. A short hex id is all digits by chance.
func areOneKindOfID(a, b string) bool {
	return isCounter(a) == isCounter(b) || len(a) == len(b) && len(a) >= 4 && every(a, isHex) && every(b, isHex)
}
