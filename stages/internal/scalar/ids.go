package scalar

import (
	"encoding/base64"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

const (
	// MinToken is the shortest run that is taken for a random token on its looks.
	MinToken = 16
	// MinShortToken is the shortest that may be one, given other evidence. It may as well be a colour.
	MinShortToken = 6
	// MinRandomID is the shortest random word that is taken for an id where one may stand.
	MinRandomID = 12
	// MinHexID is the shortest id in hexadecimal.
	MinHexID = 4
	// LongestWord bounds every search for a known id or token inside a string.
	LongestWord = 128
	// UUIDLength counts the hyphens too.
	UUIDLength = 36

	// minClassChanges sets "a1b" apart from "utf8" and "bookId".
	minClassChanges = 2
	// minFreshCharacters is how many characters two draws from one generator differ in. Fewer are an edit.
	minFreshCharacters = 4
)

// IDText returns the text that an id is keyed by, or "" if v is neither a string nor a number. 7, 7.0 and "7" share one.
func IDText(v jsonview.Value) string {
	switch v.Kind() {
	case jsonview.String:
		return v.Text()
	case jsonview.Number:
		if raw := v.Raw(); IsDigits(raw) {
			return raw
		}
		return string(v.AppendCompact(nil, 0))
	}
	return ""
}

// IsDigits reports whether s is one or more digits.
func IsDigits(s string) bool { return All(s, IsDigit) }

// IsWord reports whether s is one run of the characters of URL-safe ids.
func IsWord(s string) bool { return All(s, IsWordByte) }

// IsCounter reports whether an id is a number small enough for two collections to share it.
func IsCounter(id string) bool { return len(id) < MinToken && IsDigits(id) }

// IsBlankID reports whether id is one of the usual ways to name nothing.
func IsBlankID(id string) bool {
	switch id {
	case "", "0", "-1", "undefined", "null", "None", "nil", "NaN", "[object Object]":
		return true
	}
	return len(id) >= MinToken && id[0] <= '0' && strings.Trim(id, "0-") == "" // the nil UUID, and its like
}

// IsUUID reports whether s is a UUID with its hyphens.
func IsUUID(s string) bool { return len(s) == UUIDLength && evidence.FormatRule(s) == "uuid" }

// LooksRandom reports whether a word of minLength or more looks machine-made: a UUID, a long run of digits, or
// characters that keep changing kind.
func LooksRandom(word string, minLength int) bool {
	if len(word) < minLength {
		return false
	}
	all, changes := Classes(word)
	isLongNumber := all == Digit && len(word) >= MinToken
	return isLongNumber || changes >= minClassChanges || IsUUID(word)
}

// HoldsRandom reports whether a value with no space has a long random run in it.
//
//	"2-9f86d081884c7d659a2f"
func HoldsRandom(s string) bool {
	if len(s) < MinToken || strings.IndexByte(s, ' ') >= 0 {
		return false
	}
	for start := 0; start < len(s); {
		end := RunEnd(s, start, IsWordByte)
		if LooksRandom(s[start:end], MinToken) {
			return true
		}
		start = end + 1
	}
	return false
}

// LooksLikeID reports whether a path segment is more likely an id than a word.
func LooksLikeID(segment string) bool {
	return evidence.FormatRule(segment) != "" || IsWord(segment) && LooksRandom(segment, MinRandomID)
}

// OneKindOfID reports whether two ids could come from one generator. A short hex id is all digits by chance.
//
//	7 and 1204, or "1234" and "a1b2", but not 7 and "draft"
func OneKindOfID(a, b string) bool {
	if IsCounter(a) == IsCounter(b) {
		return true
	}
	return len(a) == len(b) && len(a) >= MinHexID && All(a, IsHex) && All(b, IsHex)
}

// AreGlobalIDs reports whether two words are base64 for one type's name, a colon and a key, as Relay writes ids.
//
//	"Qm9vazo5" and "Qm9vazoxMA==" are Book:9 and Book:10
func AreGlobalIDs(a, b string) bool {
	kind := globalType(a)
	return kind != "" && kind == globalType(b)
}

func globalType(id string) string {
	if len(id) > LongestWord || strings.ContainsAny(id, ":-") {
		return ""
	}
	text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(id, "="))
	kind, key, _ := strings.Cut(string(text), ":")
	if err != nil || !IsWord(kind) || !IsWord(key) {
		return ""
	}
	return kind
}

// FreshDraws reports whether two words of minLength or more could be two draws from one random generator.
func FreshDraws(a, b string, minLength int) bool {
	if len(a) != len(b) || !LooksRandom(a, minLength) && !LooksRandom(b, minLength) {
		return false
	}
	changed := 0
	for i := range len(a) {
		if a[i] != b[i] {
			changed++
		}
	}
	if changed < minFreshCharacters || IsUUID(a) != IsUUID(b) {
		return false
	}
	// A long run can lack digits or punctuation by chance, but not a whole case of letters.
	return len(a) < MinToken || LetterCases(a) == LetterCases(b)
}

// DifferInLabel reports whether two texts first differ in a plain word or a version, which one mark ends in both. That
// stands before a random run, and is no part of it.
//
//	"sk_live_x7K2…" and "sk_test_9mQa…"; "/v2/01JR…" and "/v1/01JS…"
func DifferInLabel(a, b string) bool {
	at := CommonPrefix(a, b)
	start, end := RunStart(a, at, at, IsAlnum), RunEnd(a, at, IsAlnum)
	if end-start < len("v2") || end != RunEnd(b, at, IsAlnum) || end == min(len(a), len(b)) || a[end] != b[end] {
		return false
	}
	isLabel := func(word string) bool { return All(word, IsLower) || word[0] == 'v' && IsDigits(word[1:]) }
	// Among runs of small letters, a random one cannot be told from a word.
	return isLabel(a[start:end]) && isLabel(b[start:end]) && LetterCases(a[end:min(len(a), end+LongestWord)])&Upper != 0
}

// LetterCases returns which of Lower and Upper s has.
func LetterCases(s string) Class {
	all, _ := Classes(s)
	return all & (Lower | Upper)
}

// IsURL reports whether s starts as a URL or an absolute path does.
func IsURL(s string) bool {
	const longestScheme = 12 // with its "://"
	return strings.HasPrefix(s, "/") || strings.Contains(s[:min(len(s), longestScheme)], "://")
}

// HasOrigin reports whether an origin stands at an offset, and is not the start of a longer one.
//
//	https://a.test is in "https://a.test/x", and not in "https://a.test.evil/x" or "https://a.test:81"
func HasOrigin(s string, start int, origin string) bool {
	rest, found := strings.CutPrefix(s[start:], origin)
	if !found || !StartsWord(s, start) {
		return false
	}
	if rest == "" {
		return true
	}
	if rest[0] == ':' || rest[0] == '.' {
		return EndsWord(rest, 1)
	}
	return !IsWordByte(rest[0]) && rest[0] != '@'
}

// The evidence that LooksRandomAlone asks for.
const (
	minLoneLength = 7
	// A text with digits needs some changes of kind, and one in every few characters. "v1beta2" has too few.
	minLoneChanges      = 3
	charactersPerChange = 7
	// A text of letters alone needs more than a name in camel case has.
	lettersPerChange = 4
)

// LooksRandomAlone is LooksRandom for a text with no second draw to compare it with, and so asks for more.
//
//	"x7k2m9q" does, and "user1name" and "createdAtUtc" do not
func LooksRandomAlone(text string) bool {
	if format := evidence.FormatRule(text); format == "uuid" || format == "hex" {
		return true
	}
	if len(text) < minLoneLength || strings.ContainsAny(text, " /") || !All(text, IsASCII) {
		return false
	}
	all, changes := Classes(text)
	if all&Digit != 0 && changes >= minLoneChanges && changes*charactersPerChange >= len(text) {
		return true
	}
	return changes*lettersPerChange > len(text)
}
