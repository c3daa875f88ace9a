package show

import (
	"encoding/base64"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/report"
)

const ellipsis = "…"

// A window is the part of a long value that is kept.
type window struct {
	// length is in UTF-16 units, as REA counts. context is how many bytes are kept before a change.
	length, context int
}

const (
	wideLength = 1200
	// enoughBytes is sure to overfill any window.
	enoughBytes = 3*wideLength + utf8.UTFMax
)

var (
	// valueWindow is for a body's values, and textWindow for a check's and for a refusal's reason.
	valueWindow = window{length: 120, context: 40}
	textWindow  = window{length: 200, context: 40}
	// wideWindow is wide enough to keep whole nearly any credential that overlaps one of those, so that it can be masked.
	wideWindow = window{length: wideLength, context: 550}
)

// Shorten cuts a difference's excerpts to the length that a report shows. Their credentials must be masked by now,
// but for those in a binary body, which it masks itself. Doing it twice changes nothing.
func (s Style) Shorten(d *report.Difference, known *secret.Masker) {
	switch d.Category {
	case report.Refused:
		kept, _ := cut(d.Env, textWindow.length)
		d.Env = strings.Clone(kept)
	case report.Value, report.MissingField, report.ExtraField, report.ClockFormat:
		d.Live, d.Env = s.around(maskBytes(d.Live, known), maskBytes(d.Env, known), valueWindow)
	default:
		d.Live, d.Env = s.around(d.Live, d.Env, textWindow)
	}
	d.Message = textWindow.clip(d.Message)
}

// maskBytes masks what the base64 of a binary body spells. It leaves any other value as it is.
func maskBytes(value string, known *secret.Masker) string {
	if known == nil || !strings.HasPrefix(value, binaryHead) {
		return value
	}
	from := contentStart(value, binaryHead)
	to := from + max(0, strings.IndexAny(value[from:], `"*`+ellipsis))
	data, _ := base64.StdEncoding.DecodeString(value[from:to]) // What a cut left of the last group is dropped.
	if masked := known.Text(string(data)); masked != string(data) {
		return value[:from] + base64.StdEncoding.EncodeToString([]byte(masked)) + value[to:]
	}
	return value
}

// around cuts two values so that their first change shows.
//
//	"Lorem ipsum […] yes" and "Lorem ipsum […] no" become …dolor sit amet yes" and …dolor sit amet no"
func (s Style) around(live, env string, w window) (string, string) {
	if s.Strict || w.holds(live) && w.holds(env) {
		return w.clip(live), w.clip(env)
	}
	change := firstChange(live, env)
	if change <= w.length-w.context {
		return w.clip(live), w.clip(env) // It shows, and so does some of what follows it.
	}
	head := headOf(live)
	start := startBefore(live, head, change-w.context)
	from := func(value string) string {
		kept, wasCut := cut(value[start:], w.length) // This spares a copy of all the rest.
		if wasCut {
			kept += ellipsis
		}
		return w.clip(head + ellipsis + kept)
	}
	return from(live), from(env)
}

// firstChange returns where two values part. If masking left them alike, that is taken to be at the first mask.
func firstChange(a, b string) int {
	n := scalar.CommonPrefix(a, b)
	if a == b || a[n:] == ellipsis || b[n:] == ellipsis {
		return max(0, strings.Index(a[:n], secret.Mask))
	}
	return n
}

// headOf returns the start that names a whole body's kind, or "".
func headOf(value string) string {
	for _, head := range [...]string{jsonHead, textHead, binaryHead} {
		if strings.HasPrefix(value, head) {
			return head
		}
	}
	return ""
}

// contentStart skips a value's head, and the mark of an earlier cut.
func contentStart(value, head string) int {
	return len(value) - len(strings.TrimPrefix(value[len(head):], ellipsis))
}

// startBefore returns the last place up to limit that is inside no character, escape or group of base64.
func startBefore(value, head string, limit int) int {
	const group = 4
	for start := contentStart(value, head); ; {
		_, width := utf8.DecodeRuneInString(value[start:])
		switch {
		case head == binaryHead:
			width = group
		case strings.HasPrefix(value[start:], `\u00`):
			width = len(`\u0000`)
		case value[start] == '\\':
			_, escaped := utf8.DecodeRuneInString(value[start+1:])
			width += escaped
		}
		if start+width > limit {
			return start
		}
		start += width
	}
}

func (w window) holds(text string) bool {
	_, wasCut := cut(text, w.length)
	return !wasCut
}

func (w window) clip(text string) string {
	kept, wasCut := cut(text, w.length)
	if wasCut {
		return kept + ellipsis
	}
	return kept
}

func cut(text string, units int) (string, bool) {
	if len(text) > units {
		for i, r := range text {
			units -= utf16.RuneLen(r)
			if units < 0 {
				return text[:i], true
			}
		}
	}
	return text, false
}
