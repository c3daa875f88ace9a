// Package scalar says what a string or a number looks like: its characters, and whether it is a counter, a UUID, a
// random run, a URL or a time. It gives no verdicts.
package scalar

import "strings"

// IsASCII reports whether c is a whole character.
func IsASCII(c byte) bool { return c < 0x80 }

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsLower reports whether c is a to z.
func IsLower(c byte) bool { return c-'a' <= 'z'-'a' }

// IsUpper reports whether c is A to Z.
func IsUpper(c byte) bool { return c-'A' <= 'Z'-'A' }

// lowerCaseBit turns a capital into its small letter.
const lowerCaseBit = 'a' - 'A'

// IsAlnum reports whether c is an ASCII letter or a digit.
func IsAlnum(c byte) bool { return IsDigit(c) || IsLower(c|lowerCaseBit) }

// IsHex reports whether c is a hexadecimal digit of either case.
func IsHex(c byte) bool { return IsDigit(c) || (c|lowerCaseBit)-'a' <= 'f'-'a' }

// IsWordByte admits the characters of URL-safe ids.
func IsWordByte(c byte) bool { return IsAlnum(c) || c == '-' || c == '_' }

// All reports whether s has characters, and all of them pass a test.
func All(s string, is func(byte) bool) bool { return s != "" && RunEnd(s, 0, is) == len(s) }

// RunEnd returns the end of the run of characters that starts at i.
func RunEnd(s string, i int, is func(byte) bool) int {
	for i < len(s) && is(s[i]) {
		i++
	}
	return i
}

// RunStart returns the start of the run of characters that ends at i. It goes back by no more than limit.
func RunStart(s string, i, limit int, is func(byte) bool) int {
	floor := max(0, i-limit)
	for i > floor && is(s[i-1]) {
		i--
	}
	return i
}

// StartsWord reports whether no letter or digit stands just before i.
func StartsWord(s string, i int) bool { return i == 0 || !IsAlnum(s[i-1]) }

// EndsWord reports whether no letter or digit stands at i.
func EndsWord(s string, i int) bool { return i >= len(s) || !IsAlnum(s[i]) }

// Words returns the runs of ASCII letters and digits in s.
func Words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r > 'z' || !IsAlnum(byte(r)) })
}

// CommonPrefix returns the length of the start that a and b share.
func CommonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// A Class is a set of kinds of character.
type Class uint8

// The kinds of character.
const (
	Digit Class = 1 << iota
	Lower
	Upper
	Other
)

// ClassOf returns the kind of a character.
func ClassOf(c byte) Class {
	switch {
	case IsDigit(c):
		return Digit
	case IsLower(c):
		return Lower
	case IsUpper(c):
		return Upper
	}
	return Other
}

// Classes returns the kinds of character in s, and how often the kind changes. Punctuation makes no change, and
// neither does a small letter after a capital.
//
//	"Salt-2" has no change, and "x7k2" has three
func Classes(s string) (all Class, changes int) {
	last := Other
	for i := range len(s) {
		class := ClassOf(s[i])
		isCapitalised := last == Upper && class == Lower
		if class != last && (class|last)&Other == 0 && !isCapitalised {
			changes++
		}
		all, last = all|class, class
	}
	return all, changes
}
