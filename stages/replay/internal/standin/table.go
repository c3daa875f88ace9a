package standin

import (
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
)

// A Table swaps values for others, as a [secret.Swapper] does. A nil Table swaps nothing.
type Table struct {
	swapper *secret.Swapper
	// masker is set in the table that conceals.
	masker *secret.Masker
}

// Count returns how many values the table swaps.
func (t *Table) Count() int {
	if t == nil {
		return 0
	}
	return t.swapper.Len()
}

// Masker returns what hides the credentials in a text that no client sends back, such as a log's line.
func (t *Table) Masker() *secret.Masker {
	if t == nil {
		return nil
	}
	return t.masker
}

// ToolName returns the name under which the tool of this index is offered. One that was made from a path may hold a
// credential, or a part of one.
func (t *Table) ToolName(name string, index int) string {
	masked := t.Masker().Text(name)
	if masked == name {
		return name
	}
	head, _, _ := strings.Cut(masked, secret.Mask)
	return strings.TrimSuffix(head, "_") + "_x" + strconv.Itoa(index)
}

// Text swaps the values that a text holds.
func (t *Table) Text(text string) string {
	if t == nil {
		return text
	}
	return t.swapper.Text(text)
}

// Body swaps the values that a body holds. One that holds none keeps its bytes.
func (t *Table) Body(body evidence.Body) evidence.Body {
	if t == nil {
		return body
	}
	if body.Kind != evidence.JSONBody {
		body.Text = t.Text(body.Text)
	} else if swapped := t.JSON(body.JSON); !swapped.Same(body.JSON) {
		body.Text, body.JSON = swapped.Raw(), swapped
	}
	return body
}

// JSON swaps the values in v's strings and keys. If there are none, it returns v itself.
func (t *Table) JSON(v jsonview.Value) jsonview.Value {
	if t == nil {
		return v
	}
	return t.swapper.JSON(v)
}
