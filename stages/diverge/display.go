package diverge

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/safetext"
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

// arguments returns a call's arguments as they were written, unless they hold a secret.
func (d display) arguments(text string) string {
	v, err := jsonview.Parse(text)
	if err != nil {
		return d.text(text)
	}
	if masked := d.compact(v, 0); !bytes.Equal(masked, v.AppendCompact(nil, 0)) {
		return string(masked)
	}
	return text
}

// turn returns a copy of t that is fit for a report.
func (d display) turn(t *Turn) *Turn {
	if t == nil {
		return nil
	}
	own := t.detached()
	own.Content = d.text(own.Content)
	for i := range own.ToolCalls {
		own.ToolCalls[i].Arguments = d.arguments(own.ToolCalls[i].Arguments)
	}
	return own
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
		mask := map[bool]string{true: `"` + secret.Mask + `"`}
		return mask[f.Live.Exists()], mask[f.Env.Exists()]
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

// hides reports whether a difference between the values a and b lies in a secret that is not to be shown.
func (d display) hides(f judged.Finding, a, b jsonview.Value) bool {
	return !d.showSecrets && (f.Secret || isUnderSecret(a, f.Pointer) || isUnderSecret(b, f.Pointer))
}

// isUnderSecret also knows a value that is named by its neighbour, as in {"name": "Cookie", "value": …}.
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
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return n
}

// divergence returns a copy of v that is fit for a report.
func (d display) divergence(v *Divergence) *Divergence {
	if v == nil {
		return nil
	}
	own := *v
	own.A, own.B, own.Cause.A, own.Cause.B = d.turn(v.A), d.turn(v.B), d.turn(v.Cause.A), d.turn(v.Cause.B)
	return &own
}

// branch returns a copy of b that is fit for a report.
func (d display) branch(b Branch) *Branch {
	b.First, b.Against, b.Branches = d.turn(b.First), d.divergence(b.Against), slices.Clone(b.Branches)
	for i, next := range b.Branches {
		b.Branches[i] = d.branch(*next)
	}
	return &b
}
