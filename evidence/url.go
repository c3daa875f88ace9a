package evidence

import (
	"net/url"
	"strings"
	"unicode/utf8"
)

// DecodeSegment percent-decodes a path segment once. One with a bad escape, or that is not UTF-8, stays as written.
func DecodeSegment(raw string) string {
	if strings.IndexByte(raw, '%') < 0 {
		return raw
	}
	if decoded, err := url.PathUnescape(raw); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	return raw
}

// A QueryPair is one name and value of a query or a form, decoded.
type QueryPair struct {
	Name, Value string
	// Raw is the pair as written.
	Raw string
}

// ParseQuery splits a query or a form, in order. It never fails: a bad escape stays as written, and a semicolon
// separates nothing.
func ParseQuery(raw string) []QueryPair {
	if raw == "" {
		return nil
	}
	pairs := make([]QueryPair, 0, min(strings.Count(raw, "&")+1, 16))
	for pair := range strings.SplitSeq(raw, "&") {
		if pair != "" {
			name, value, _ := strings.Cut(pair, "=")
			pairs = append(pairs, QueryPair{decodeForm(name), decodeForm(value), pair})
		}
	}
	return pairs
}

func decodeForm(raw string) string {
	if strings.IndexByte(raw, '%') < 0 && strings.IndexByte(raw, '+') < 0 {
		return raw
	}
	out := make([]byte, 0, len(raw))
	for i := 0; i < len(raw); i++ {
		if raw[i] == '+' {
			out = append(out, ' ')
			continue
		}
		if raw[i] == '%' && i+3 <= len(raw) {
			if decoded, err := url.PathUnescape(raw[i : i+3]); err == nil {
				out, i = append(out, decoded...), i+2
				continue
			}
		}
		out = append(out, raw[i])
	}
	return string(out)
}
