package lex

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// CopyString validates and decodes a string in one pass, and returns how many bytes it wrote. Out must be as long as
// text[i:]. A lone surrogate gets the three bytes that UTF-8 would give it, so that strings which differ in one differ.
func CopyString(out []byte, text string, i int) (written, end int, ok bool) {
	n := 0
	for i++; ; {
		n, i = copyWords(out, n, text, i)
		if i >= len(text) {
			return n, i, false
		}
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			if short := shortEscapes[text[i+1]]; short != 0 {
				out[n], n, i = short, n+1, i+2
				continue
			}
			size, next := copyCodePoint(out[n:], text, i)
			if size == 0 {
				return n, i + 1, false
			}
			n, i = n+size, next
		case c == '"':
			return n, i + 1, true
		case c < ' ':
			return n, i, false
		default:
			out[n], n, i = c, n+1, i+1
		}
	}
}

// copyWords copies eight bytes at a time, until the text's last bytes or anything but a short escape.
func copyWords(out []byte, n int, text string, i int) (written, end int) {
	for last := len(text) - 16; i >= 0 && i < last; {
		from := text[i : i+16]
		w := Word(from, 0)
		binary.LittleEndian.PutUint64(out[n:n+8:n+8], w)
		stops := Stops(w)
		if stops == 0 {
			n, i = n+8, i+8
			continue
		}
		plain := bits.TrailingZeros64(stops) >> 3 & 7
		short := shortEscapes[from[plain+1]]
		n, i = n+plain, i+plain
		if from[plain] != '\\' || short == 0 {
			break
		}
		out[n], n, i = short, n+1, i+2
	}
	return n, i
}

// copyCodePoint decodes the \u escape, or pair of them, at i. It writes nothing if there is none.
func copyCodePoint(out []byte, text string, i int) (written, end int) {
	r := hex4(text[i+2:])
	if text[i+1] != 'u' || r < 0 {
		return 0, i
	}
	i += 6
	if !utf16.IsSurrogate(r) {
		return utf8.EncodeRune(out, r), i
	}
	if Is(text, i, '\\') && Is(text, i+1, 'u') {
		if whole := utf16.DecodeRune(r, hex4(text[i+2:])); whole != utf8.RuneError {
			return utf8.EncodeRune(out, whole), i + 6
		}
	}
	return copy(out, []byte{0xED, 0x80 | byte(r>>6&0x3F), 0x80 | byte(r&0x3F)}), i
}

func hex4(s string) rune {
	if len(s) < 4 {
		return -1
	}
	var r rune
	for i := range 4 {
		switch c := s[i]; {
		case c-'0' <= 9:
			r = r<<4 | rune(c-'0')
		case c|0x20-'a' <= 5:
			r = r<<4 | rune(c|0x20-'a'+10)
		default:
			return -1
		}
	}
	return r
}
