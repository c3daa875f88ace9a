// Package lex finds where JSON's tokens end. Each function takes the offset of a token's first byte and returns the
// offset after it, or the offset of the fault and false.
package lex

import (
	"fmt"
	"math/bits"
	"strings"
)

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// Word returns the eight bytes at i, the first one lowest.
func Word(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Stops returns a word whose lowest set bit, if any, is in the first quote, backslash or control character of w.
func Stops(w uint64) uint64 {
	return ((w ^ ones*'"' - ones) | (w ^ ones*'\\' - ones) | (w - ones*' ')) &^ w & highs
}

// Plain returns the offset of the next quote, backslash or control character, or the text's length.
func Plain(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if stops := Stops(Word(text, i)); stops != 0 {
			return i + bits.TrailingZeros64(stops)/8
		}
	}
	for i < len(text) && text[i] != '"' && text[i] != '\\' && text[i] >= ' ' {
		i++
	}
	return i
}

// Space returns the offset of the next byte that is not white space, or the text's length.
func Space(text string, i int) int {
	for ; i < len(text); i++ {
		c := text[i]
		if c > ' ' {
			break // This is the usual case, in one comparison.
		}
		if c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			break
		}
	}
	return i
}

// String reads a string, and says whether it holds an escape.
func String(text string, i int) (end int, escaped, ok bool) {
	for i++; ; escaped = true {
		for ; i <= len(text)-8; i += 8 { // Plain, which is too long to be inlined
			if stops := Stops(Word(text, i)); stops != 0 {
				i += bits.TrailingZeros64(stops) >> 3
				if text[i] == '"' {
					return i + 1, escaped, true
				}
				break
			}
		}
		i = Plain(text, i)
		if i < len(text) && text[i] == '"' {
			return i + 1, escaped, true
		}
		switch {
		case i+1 >= len(text) || text[i] != '\\':
			return i, false, false
		case shortEscapes[text[i+1]] != 0:
			i += 2
		case text[i+1] == 'u' && hex4(text[i+2:]) >= 0:
			i += 6
		default:
			return i + 1, false, false
		}
	}
}

// Literal reads true, false or null.
func Literal(text string, i int) (end int, ok bool) {
	word := "null"
	switch text[i] {
	case 't':
		word = "true"
	case 'f':
		word = "false"
	}
	if !strings.HasPrefix(text[i:], word) {
		return i, false
	}
	return i + len(word), true
}

// Number reads a number.
func Number(text string, i int) (end int, ok bool) {
	if Is(text, i, '-') {
		i++
	}
	if Is(text, i, '0') {
		i, ok = i+1, true
	} else {
		i, ok = digits(text, i)
	}
	if ok && Is(text, i, '.') {
		i, ok = digits(text, i+1)
	}
	if ok && i < len(text) && text[i]|0x20 == 'e' {
		i++
		if Is(text, i, '+') || Is(text, i, '-') {
			i++
		}
		return digits(text, i)
	}
	return i, ok
}

func digits(text string, start int) (end int, ok bool) {
	i := start
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i, i > start
}

// Is reports whether the text has c at i.
func Is(text string, i int, c byte) bool { return uint(i) < uint(len(text)) && text[i] == c }

// RestOfString is what Expected is told when String or CopyString fails.
const RestOfString = "a character, an escape or a closing quote"

// Expected words a fault at i.
func Expected(text string, i int, wanted string) string {
	if i >= len(text) {
		return "expected " + wanted + ", but the text ends"
	}
	return fmt.Sprintf("expected %s, but found %q", wanted, text[i:i+1])
}
