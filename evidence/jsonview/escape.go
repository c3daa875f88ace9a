package jsonview

import (
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/fidelity/fidelity/evidence/internal/lex"
)

// unescape decodes a string, with its quotes, that is known to be valid. jsonparser would turn every lone surrogate
// into U+FFFD, and so make different strings equal.
func unescape(quoted string) string {
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	out := make([]byte, len(quoted))
	n, _, _ := lex.CopyString(out, quoted, 0)
	return unsafe.String(unsafe.SliceData(out), n)
}

// AppendQuoted appends s as a JSON string. It escapes only what JSON requires, and always writes valid UTF-8:
// a lone surrogate is escaped, and any other invalid byte becomes U+FFFD.
func AppendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for s != "" {
		i := lex.Plain(s, 0)
		out = appendValid(out, s[:i])
		if i == len(s) {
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
