package diverge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// WriteJSON writes the report as indented JSON.
func (r *Report) WriteJSON(w io.Writer) error {
	text, err := json.MarshalIndent(r.masked(), "", "  ")
	if err == nil {
		_, err = io.WriteString(w, escapeControls(string(text))+"\n")
	}
	return err
}

// masked returns a copy of r with no secret in its turns.
func (r Report) masked() *Report {
	switch {
	case r.Tree != nil:
		tree := *r.Tree
		tree.Root, r.Tree = r.display.branch(*tree.Root), &tree
	case r.Folders != nil:
		folders := *r.Folders
		folders.Pairs, r.Folders = slices.Clone(folders.Pairs), &folders
		for i, p := range folders.Pairs {
			folders.Pairs[i].Report = p.masked()
		}
	default:
		result := *r.Result
		result.Divergence, r.Result = r.display.divergence(result.Divergence), &result
	}
	return &r
}

// branch returns a copy of b that is fit for a report.
func (d display) branch(b Branch) *Branch {
	b.First, b.Against, b.Branches = d.turn(b.First), d.divergence(b.Against), slices.Clone(b.Branches)
	for i, next := range b.Branches {
		b.Branches[i] = d.branch(*next)
	}
	return &b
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

// escapeControls escapes the control and reordering characters that JSON allows and a terminal would obey.
func escapeControls(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
