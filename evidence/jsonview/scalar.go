package jsonview

import (
	"math/bits"
	"strings"
)

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

func load64(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// plainRun returns the offset of the next quote, backslash or control character, looking at eight bytes at a time.
func plainRun(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		w := load64(text, i)
		if stop := ((w ^ ones*'"' - ones) | (w ^ ones*'\\' - ones) | (w - ones*' ')) &^ w & highs; stop != 0 {
			return i + bits.TrailingZeros64(stop)/8
		}
	}
	for i < len(text) && text[i] != '"' && text[i] != '\\' && text[i] >= ' ' {
		i++
	}
	return i
}

func (p *parser) string(i int) (after int, escaped bool) {
	text := p.text
	for i++; ; escaped = true {
		i = plainRun(text, i)
		if i < len(text) && text[i] == '"' {
			return i + 1, escaped
		}
		if i+1 >= len(text) || text[i] != '\\' {
			return p.fail(i, "the string to go on or close"), false
		}
		switch text[i+1] {
		case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
			i += 2
		case 'u':
			if hex4(text[i+2:]) < 0 {
				return p.fail(i+2, "four hex digits"), false
			}
			i += 6
		default:
			return p.fail(i+1, "an escape"), false
		}
	}
}

func (p *parser) word(i int, word string) int {
	if !strings.HasPrefix(p.text[i:], word) {
		return p.fail(i, "a value")
	}
	return i + len(word)
}

func (p *parser) number(i int) int {
	wanted := "a value"
	if p.is(i, '-') {
		i, wanted = i+1, "a digit"
	}
	if p.is(i, '0') {
		i++
	} else if i = p.digits(i, wanted); i < 0 {
		return -1
	}
	if p.is(i, '.') {
		if i = p.digits(i+1, "a digit"); i < 0 {
			return -1
		}
	}
	if p.is(i, 'e') || p.is(i, 'E') {
		if i++; p.is(i, '+') || p.is(i, '-') {
			i++
		}
		return p.digits(i, "a digit")
	}
	return i
}

func (p *parser) digits(start int, wanted string) int {
	i := start
	for i < len(p.text) && p.text[i]-'0' <= 9 {
		i++
	}
	if i == start {
		return p.fail(i, wanted)
	}
	return i
}
