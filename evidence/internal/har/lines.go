package har

import (
	"bytes"
	"iter"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/scan"
)

// Lines holds headers as one text, so that keeping them costs little: a name, a line end, a value and a line end for each.
type Lines []byte

// usualLines is enough for most calls, so that their Lines are allocated once.
const usualLines = 96

// add makes a header of each line of a value, since browsers write several Set-Cookie headers as one.
func (l *Lines) add(name []byte, header scan.Raw) {
	if bytes.IndexByte(name, '\n') >= 0 {
		return
	}
	if *l == nil {
		*l = make(Lines, 0, usualLines)
	}
	value := header.Get("value").Bytes()
	if value == nil {
		value = []byte(headerValue(header))
	}
	for line := range bytes.SplitSeq(value, []byte("\n")) {
		*l = append(append(*l, name...), '\n')
		*l = append(append(*l, bytes.TrimSpace(line)...), '\n')
	}
}

// leftOut yields the headers that fidelity's own recorder names in a request's comment.
func leftOut(comment string) iter.Seq[string] {
	list, found := strings.CutPrefix(comment, "credentials that this recording did not issue were left out of: ")
	if !found {
		list = ""
	}
	return strings.FieldsSeq(strings.ReplaceAll(list, ",", " "))
}

// All yields each name and value.
func (l Lines) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		var name, value string
		for rest := string(l); rest != ""; {
			name, rest, _ = strings.Cut(rest, "\n")
			value, rest, _ = strings.Cut(rest, "\n")
			if !yield(name, value) {
				return
			}
		}
	}
}

// IsOrdinary reports whether a header is one of those that most calls have, and that neither issue a token nor send one back.
func IsOrdinary(name []byte) bool {
	var buffer [32]byte
	if len(name) == 0 || name[0] == ':' {
		return true
	}
	lower := buffer[:min(len(name), len(buffer))]
	for i := range lower {
		lower[i] = name[i] | 0x20
	}
	first, _, _ := bytes.Cut(lower, []byte("-"))
	switch string(first) {
	case "accept", "age", "allow", "alt", "baggage", "cache", "connection", "content", "cross", "date", "dnt", "expires", "host",
		"idempotency", "keep", "origin", "pragma", "prefer", "priority", "range", "referer", "referrer", "sec", "sentry",
		"server", "strict", "te", "traceparent", "tracestate", "transfer", "upgrade", "vary", "via":
		return true
	}
	switch string(lower) {
	case "user-agent", "proxy-connection", "x-requested-with", "x-request-id", "x-correlation-id", "x-powered-by", "x-runtime",
		"x-frame-options", "x-content-type-options", "x-xss-protection", "x-forwarded-for", "x-forwarded-host":
		return true
	}
	return bytes.HasPrefix(lower, []byte("access-control-"))
}
