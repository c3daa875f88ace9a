package secret

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// unescape undoes one layer of the escapes of URLs, JSON, JSON pointers and markup. For each byte of the result, and
// for its end, offsets has the place in text. It is nil if text has no escape.
func unescape(text string) (plain string, offsets []int32) {
	if !strings.ContainsAny(text, `%\&~`) {
		return text, nil
	}
	out, offsets := make([]byte, 0, len(text)), make([]int32, 0, len(text)+1)
	for i := 0; i < len(text); {
		meant, width := escapeAt(text[i:])
		for range len(meant) {
			offsets = append(offsets, int32(i))
		}
		out, i = append(out, meant...), i+width
	}
	if len(out) == len(text) {
		return text, nil
	}
	return string(out), append(offsets, int32(len(text)))
}

// escapeAt returns what the start of s means, and how many bytes spell that.
func escapeAt(s string) (meant string, width int) {
	const longestEntity = len("&#x0010FFFF;")
	switch s[0] {
	case '%':
		if b, err := hex.DecodeString(s[1:min(len(s), 3)]); err == nil && len(b) == 1 {
			return string(b), 3
		}
	case '\\':
		return backslashAt(s)
	case '&':
		if entity, _, ok := strings.Cut(s[:min(len(s), longestEntity)], ";"); ok && !strings.ContainsAny(entity[1:], "&= ") {
			return html.UnescapeString(s[:len(entity)+1]), len(entity) + 1
		}
	case '~':
		if strings.HasPrefix(s, "~0") {
			return "~", 2
		} else if strings.HasPrefix(s, "~1") {
			return "/", 2
		}
	}
	return s[:1], 1
}

func backslashAt(s string) (meant string, width int) {
	const unitWidth = len(`\u0000`)
	if r, ok := codeUnit(s); ok {
		if low, ok := codeUnit(s[unitWidth:]); ok && utf16.IsSurrogate(r) {
			return string(utf16.DecodeRune(r, low)), 2 * unitWidth
		}
		return string(r), unitWidth
	}
	if len(s) > 1 && strings.IndexByte(`/"'`, s[1]) >= 0 {
		return s[1:2], 2
	}
	if r, _, rest, err := strconv.UnquoteChar(s, 0); err == nil {
		return string(r), len(s) - len(rest)
	}
	return s[:1], 1
}

func codeUnit(s string) (rune, bool) {
	if len(s) < len(`\u0000`) || !strings.HasPrefix(s, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}

// gap stands in a folded text for any run of punctuation and space.
const gap = '_'

// folded has what each byte becomes. A quote stays one, so that no match runs from one JSON string into the next.
var folded = func() (table [256]byte) {
	for i := range table {
		switch c := byte(i); {
		case scalar.IsUpper(c):
			table[i] = c - 'A' + 'a'
		case isSignificant(c) || c == '"':
			table[i] = c
		default:
			table[i] = gap
		}
	}
	return table
}()

// isSignificant reports whether a byte is of a letter or a digit, in any script.
func isSignificant(c byte) bool { return scalar.IsAlnum(c) || !scalar.IsASCII(c) }

// fold appends text in a form that is the same for a value, a form's spelling of it and a tool's name: "Ab+C/d" and
// "ab_c_d". It leaves out the punctuation at either end. If offsets is set, it gains the place in text of each byte.
func fold(out []byte, text string, offsets *[]int32) []byte {
	last := byte(gap)
	for i := range len(text) {
		c := folded[text[i]]
		if c == gap && last == gap {
			continue
		}
		out, last = append(out, c), c
		if offsets != nil {
			*offsets = append(*offsets, int32(i))
		}
	}
	if len(out) > 0 && last == gap {
		return out[:len(out)-1]
	}
	return out
}

// base64At decodes the base64 that s starts with, for as long as that spells printable ASCII. It returns how many bytes
// of s it read, and their encoding, which has no padding.
func base64At(s string) (plain []byte, width int, encoding *base64.Encoding) {
	const quad = 4
	encoding = base64.RawStdEncoding
	var bytes [3]byte
	for more := true; more; {
		next := s[width:min(len(s), width+quad)]
		next = next[:scalar.RunEnd(next, 0, func(c byte) bool { return scalar.IsWordByte(c) || c == '+' || c == '/' })]
		if strings.ContainsAny(next, "-_") {
			encoding = base64.RawURLEncoding
		}
		n, err := encoding.Decode(bytes[:], []byte(next))
		if err != nil || n == 0 || !scalar.All(string(bytes[:n]), func(c byte) bool { return ' ' <= c && c <= '~' }) {
			break
		}
		plain, width, more = append(plain, bytes[:n]...), width+len(next), len(next) == quad
	}
	return plain, width, encoding
}

// basicLogin returns the "user:password" that follows "Basic" in a header, or "" if the token is no such thing.
func basicLogin(token string) string {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(token, "="))
	if text := string(decoded); err == nil && strings.Contains(text, ":") && strconv.CanBackquote(strings.ReplaceAll(text, "`", "")) {
		return text
	}
	return ""
}
