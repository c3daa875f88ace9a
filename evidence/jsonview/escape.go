package jsonview

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/buger/jsonparser"
)

// unescape decodes the inside of a string that is known to be valid.
func unescape(raw string) string {
	if strings.IndexByte(raw, '\\') < 0 {
		return raw
	}
	out := make([]byte, 0, len(raw))
	// jsonparser turns every lone surrogate into U+FFFD, so surrogates are decoded here and the rest there.
	for raw != "" {
		i := nextSurrogate(raw)
		plain, _ := jsonparser.Unescape(unsafe.Slice(unsafe.StringData(raw), i), out[len(out):])
		out, raw = append(out, plain...), raw[i:]
		if raw != "" {
			out, raw = appendSurrogate(out, raw)
		}
	}
	return unsafe.String(unsafe.SliceData(out), len(out))
}

func nextSurrogate(raw string) int {
	for i := 0; ; i += 2 {
		skip := strings.IndexByte(raw[i:], '\\')
		if skip < 0 {
			return len(raw)
		}
		if i += skip; raw[i+1] == 'u' && utf16.IsSurrogate(hex4(raw[i+2:])) {
			return i
		}
	}
}

// appendSurrogate decodes the pair that starts raw. A lone half gets the three bytes that UTF-8 would give it.
func appendSurrogate(out []byte, raw string) ([]byte, string) {
	half, rest := hex4(raw[2:]), raw[6:]
	if strings.HasPrefix(rest, `\u`) {
		if r := utf16.DecodeRune(half, hex4(rest[2:])); r != utf8.RuneError {
			return utf8.AppendRune(out, r), rest[6:]
		}
	}
	return append(out, 0xED, 0x80|byte(half>>6&0x3F), 0x80|byte(half&0x3F)), rest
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

// AppendQuoted appends s as a JSON string. It escapes only what JSON requires, and always writes valid UTF-8:
// a lone surrogate is escaped, and any other invalid byte becomes U+FFFD.
func AppendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for s != "" {
		i := plainRun(s, 0)
		if out = appendValid(out, s[:i]); i == len(s) {
			break
		}
		if j := strings.IndexByte("\"\\\b\f\n\r\t", s[i]); j >= 0 {
			out = append(out, '\\', `"\bfnrt`[j])
		} else {
			out = append(out, '\\', 'u', '0', '0', '0'+s[i]>>4, "0123456789abcdef"[s[i]&15])
		}
		s = s[i+1:]
	}
	return append(out, '"')
}

func appendValid(out []byte, s string) []byte {
	if utf8.ValidString(s) {
		return append(out, s...)
	}
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if len(s) >= 3 && s[0] == 0xED && s[1]&0xE0 == 0xA0 && s[2]&0xC0 == 0x80 {
			out, size = strconv.AppendInt(append(out, `\u`...), 0xD000|int64(s[1]&0x3F)<<6|int64(s[2]&0x3F), 16), 3
		} else {
			out = utf8.AppendRune(out, r)
		}
		s = s[size:]
	}
	return out
}
