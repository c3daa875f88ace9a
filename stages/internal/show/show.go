// Package show writes recorded values as a report shows them: short, and with credentials masked.
package show

import (
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/report"
)

// The lengths of a short value and of a refusal's reason, in UTF-16 units.
const (
	valueLength  = 120
	reasonLength = 200
	// enoughBytes is sure to hold more than either.
	enoughBytes = 4 * (reasonLength + 1)
)

// A Style says whether credentials are shown.
type Style struct{ Secrets bool }

// Sides returns a difference's two short values.
func (s Style) Sides(category report.Category, live, env jsonview.Value, paired int, isSecret bool) (string, string) {
	switch category {
	case report.Order:
		return "", ""
	case report.Length:
		return fmt.Sprintf("%d items", live.Len()), fmt.Sprintf("%d items (%d paired)", env.Len(), paired)
	}
	return s.Value(live, isSecret), s.Value(env, isSecret)
}

// Value returns compact JSON, cut short, or "" for an absent value.
func (s Style) Value(v jsonview.Value, isSecret bool) string {
	if isSecret && !s.Secrets && v.Kind() >= jsonview.Number {
		return `"` + secret.Mask + `"`
	}
	if !v.Exists() {
		return ""
	}
	var buffer [128]byte
	return short(s.appendJSON(buffer[:0], v, enoughBytes))
}

func (s Style) appendJSON(out []byte, v jsonview.Value, limit int) []byte {
	if s.Secrets {
		return v.AppendCompact(out, limit)
	}
	return secret.AppendJSON(out, v, limit)
}

// Body returns a short value for a whole body, with its kind.
func (s Style) Body(b evidence.Body) string {
	switch b.Kind {
	case evidence.JSONBody:
		return short(append(s.appendJSON([]byte(`{"kind":"json","value":`), b.JSON, enoughBytes), '}'))
	case evidence.TextBody:
		return short(append(jsonview.AppendQuoted([]byte(`{"kind":"text","text":`), s.Text(b.Text[:min(len(b.Text), enoughBytes)])), '}'))
	case evidence.BinaryBody:
		encoded := base64.StdEncoding.EncodeToString([]byte(b.Text[:min(len(b.Text), enoughBytes)]))
		return short([]byte(`{"kind":"base64","encoded":"` + encoded + `","whole":true}`))
	}
	return `{"kind":"none"}`
}

// Whole returns a body for a step's details.
func (s Style) Whole(b evidence.Body) report.Body {
	whole := report.Body{Kind: [...]string{"none", "json", "text", "binary", "unrecorded", "cut"}[b.Kind], Bytes: len(b.Text)}
	if b.Kind == evidence.JSONBody {
		whole.Text = string(s.appendJSON(nil, b.JSON, 0))
	} else if b.Kind != evidence.BinaryBody {
		whole.Text = s.Text(b.Text)
	}
	return whole
}

// Text returns a copy of a path, a query or a message, so that a report keeps no recording in memory.
func (s Style) Text(text string) string {
	if !s.Secrets {
		text = secret.Grants(secret.Text(text))
	}
	return strings.Clone(strings.ToValidUTF8(text, "\uFFFD"))
}

// Reason returns why a call was refused, cut short.
func (s Style) Reason(reason string) string {
	reason, _ = cut(s.Text(reason), reasonLength)
	return reason
}

// Short returns a check's value or message, cut short.
func (s Style) Short(text string) string {
	kept, wasCut := cut(s.Text(text), reasonLength)
	if wasCut {
		return kept + "…"
	}
	return kept
}

func short(text []byte) string {
	kept, wasCut := cut(string(text), valueLength)
	if wasCut {
		return kept + "…"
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
