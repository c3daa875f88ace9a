package diverge

import (
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/safetext"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/report"
	judged "github.com/fidelity/fidelity/stages/step"
)

// shortWidth is the most characters of a short value.
const shortWidth = 120

// A display prepares recorded text for people. It masks before it cuts, since half a secret is no longer known as one.
type display struct {
	showSecrets bool
	// known, if set, gives the credentials that the runs name.
	known func() *secret.Masker
}

func (d display) text(s string) string {
	if d.showSecrets {
		return s
	}
	return d.masker().Text(secret.Text(s))
}

// compact writes v with no spacing. If limit is positive, it may stop after that many bytes.
func (d display) compact(v jsonview.Value, limit int) []byte {
	if d.showSecrets {
		return v.AppendCompact(nil, limit)
	}
	return []byte(d.masker().Text(string(secret.AppendJSON(nil, v, limit))))
}

// window is how much of a long text is masked to show a few lines of it. Masking is slow, and texts run to megabytes.
const window = 64 << 10

// head returns the start of a text, masked.
func (d display) head(s string) string { return d.text(s[:min(len(s), window)]) }

// heads returns v with every long string cut to its start.
func heads(v jsonview.Value) jsonview.Value {
	if len(v.Raw()) <= window {
		return v
	}
	var out jsonview.Builder
	var write func(v jsonview.Value)
	write = func(v jsonview.Value) {
		switch {
		case len(v.Raw()) <= window || v.Kind() == jsonview.Number:
			out.Value(v)
			return
		case v.Kind() == jsonview.String:
			text := v.Text()
			out.String(text[:min(len(text), window)])
			return
		case v.Kind() == jsonview.Array:
			out.BeginArray()
		default:
			out.BeginObject()
		}
		for child := v.First(); child.Exists(); child = child.Next() {
			if v.Kind() == jsonview.Object {
				out.Key(child.Key())
			}
			write(child)
		}
		out.End()
	}
	write(v)
	return out.Finish()
}

func (d display) short(v jsonview.Value) string {
	return safetext.Clip(string(d.compact(heads(v), utf8.UTFMax*shortWidth)), shortWidth)
}

// call writes a call as name(arguments), on one line.
func (d display) call(c call) string {
	v, isJSON := asValue(c.arguments())
	if !isJSON && c.arguments() == "" {
		return c.name() + "()"
	}
	return c.name() + "(" + d.short(v) + ")"
}

// finding returns the short values of a difference between the values a and b.
func (d display) finding(f judged.Finding, a, b jsonview.Value) (string, string) {
	if d.hides(f, a, b) {
		return maskOf(f.Live), maskOf(f.Env)
	}
	if !f.Live.Exists() || !f.Env.Exists() {
		return d.short(f.Live), d.short(f.Env)
	}
	if f.Live.Kind() == jsonview.String && f.Env.Kind() == jsonview.String {
		textA, textB := f.Live.Text(), f.Env.Text()
		start := max(0, sharedStart(textA, textB)-window/2)
		quote := func(text string) string { return string(jsonview.AppendQuoted(nil, d.head(text[start:]))) }
		return fromDifference(quote(textA), quote(textB))
	}
	x, y := fromDifference(string(d.compact(heads(f.Live), window)), string(d.compact(heads(f.Env), window)))
	if f.Category == report.Length {
		return plural(f.Live.Len(), "item") + ": " + x, plural(f.Env.Len(), "item") + ": " + y
	}
	return x, y
}

// maskOf returns what is shown in place of a secret, or "" if it is absent.
func maskOf(v jsonview.Value) string {
	if !v.Exists() {
		return ""
	}
	return `"` + secret.Mask + `"`
}

// hides reports whether a difference between the values a and b lies in a secret that is not to be shown.
func (d display) hides(f judged.Finding, a, b jsonview.Value) bool {
	return !d.showSecrets && (f.Secret || isUnderSecret(a, f.Pointer) || isUnderSecret(b, f.Pointer))
}

// isUnderSecret reports whether a pointer passes through a secret. That may be named by its neighbour, as in
// {"name": "Cookie", "value": …}.
func isUnderSecret(v jsonview.Value, pointer string) bool {
	for _, token := range strings.Split(pointer, "/")[1:] {
		parent := v
		v = v.At("/" + token)
		if v.Exists() && parent.Kind() == jsonview.Object && secret.IsMember(parent, v) {
			return true
		}
	}
	return false
}

// fromDifference shortens two texts around the first place where they differ, so that they never print alike
// unless they differ only in a secret.
func fromDifference(a, b string) (string, string) {
	const context = 40
	start := sharedStart(a, b) - context
	if start <= 0 || max(len(a), len(b)) <= shortWidth {
		return safetext.Clip(a, shortWidth), safetext.Clip(b, shortWidth)
	}
	for start > 0 && (!utf8.RuneStart(a[start]) || a[start-1] == '\\') {
		start--
	}
	return "…" + safetext.Clip(a[start:], shortWidth), "…" + safetext.Clip(b[start:], shortWidth)
}

// sharedStart counts the bytes of the whole characters with which both texts start.
func sharedStart(a, b string) int {
	return runeStart(a, scalar.CommonPrefix(a, b))
}
