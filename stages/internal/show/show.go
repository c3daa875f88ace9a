// Package show writes recorded values as a report shows them: short, and with credentials masked.
//
// A value is cut twice. Half a credential is no longer known as one, and a later probe may be the first to name it. So a
// difference first keeps a wide excerpt, and [Style.Shorten] cuts that once the run's credentials are masked in it.
package show

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/report"
)

// A Style says how values are shown.
type Style struct {
	// Secrets leaves credentials unmasked.
	Secrets bool
	// Strict keeps the start of a long value, as REA does, and not the place of its change.
	Strict bool
}

// Sides returns a difference's two values, as excerpts of compact JSON. An absent value is "".
func (s Style) Sides(category report.Category, live, env jsonview.Value, paired int, isSecret bool) (string, string) {
	switch category {
	case report.Order:
		return "", ""
	case report.Length:
		return fmt.Sprintf("%d items", live.Len()), fmt.Sprintf("%d items (%d paired)", env.Len(), paired)
	}
	limit := enoughBytes
	if !s.Strict && live.Kind() == env.Kind() {
		limit = 0 // They may differ anywhere.
	}
	return s.excerpts(s.value(live, isSecret, limit), s.value(env, isSecret, limit), valueWindow)
}

func (s Style) value(v jsonview.Value, isSecret bool, limit int) string {
	if isSecret && !s.Secrets && v.Kind() >= jsonview.Number {
		return `"` + secret.Mask + `"`
	}
	if !v.Exists() {
		return ""
	}
	var buffer [128]byte
	return string(s.appendJSON(buffer[:0], v, limit))
}

func (s Style) appendJSON(out []byte, v jsonview.Value, limit int) []byte {
	if s.Secrets {
		return v.AppendCompact(out, limit)
	}
	return secret.AppendJSON(out, v, limit)
}

// A whole body's value starts with its kind.
const (
	jsonHead   = `{"kind":"json","value":`
	textHead   = `{"kind":"text","text":`
	binaryHead = `{"kind":"base64","encoded":"`
)

// Bodies returns excerpts of two whole bodies, each with its kind.
func (s Style) Bodies(live, env evidence.Body) (string, string) {
	if s.Strict || live.Kind != env.Kind {
		live.Text, env.Text = live.Text[:min(len(live.Text), enoughBytes)], env.Text[:min(len(env.Text), enoughBytes)]
	}
	return s.excerpts(s.body(live), s.body(env), valueWindow)
}

func (s Style) body(b evidence.Body) string {
	switch b.Kind {
	case evidence.JSONBody:
		return string(append(s.appendJSON([]byte(jsonHead), b.JSON, enoughBytes), '}'))
	case evidence.TextBody:
		return string(append(jsonview.AppendQuoted([]byte(textHead), s.Text(b.Text)), '}'))
	case evidence.BinaryBody:
		if !s.Secrets {
			b.Text = secret.Text(b.Text)
		}
		return binaryHead + base64.StdEncoding.EncodeToString([]byte(b.Text)) + `","whole":true}`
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

// Reason returns an excerpt of why a call was refused.
func (s Style) Reason(reason string) string {
	if s.Secrets {
		reason, _ = cut(s.Text(reason), textWindow.length)
		return reason
	}
	return wideWindow.clip(s.Text(reason))
}

// Texts returns excerpts of the two values that a check found.
func (s Style) Texts(live, env string) (string, string) {
	return s.excerpts(s.Text(live), s.Text(env), textWindow)
}

// Message returns an excerpt of what a check says.
func (s Style) Message(text string) string {
	text, _ = s.Texts(text, "")
	return text
}

// excerpts cuts two values to their final window only if no credential will have to be masked in them.
func (s Style) excerpts(live, env string, final window) (string, string) {
	if s.Secrets {
		return s.around(live, env, final)
	}
	return s.around(live, env, wideWindow)
}
