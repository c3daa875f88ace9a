package diverge

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// asValue parses text. What is not JSON becomes a JSON string.
func asValue(text string) (v jsonview.Value, isJSON bool) {
	if v, err := jsonview.Parse(text); err == nil {
		return v, true
	}
	return quoted(text), false
}

func quoted(text string) jsonview.Value {
	var b jsonview.Builder
	b.String(text)
	return b.Finish()
}

// answerOf returns what a tool answered, out of its wrapping: blocks of text are one text, and text that holds a JSON
// object or list is that value.
func answerOf(result *session.Result) jsonview.Value {
	v, _ := asValue(result.JSON)
	text, isText := textOf(v)
	if !isText {
		return v
	}
	if inner, _ := jsonview.Parse(text); inner.Kind() == jsonview.Array || inner.Kind() == jsonview.Object {
		return inner
	}
	if v.Kind() == jsonview.String {
		return v
	}
	return quoted(text)
}

// textOf returns a string, or the text of a list of blocks that are all text.
func textOf(v jsonview.Value) (string, bool) {
	if v.Kind() == jsonview.String {
		return v.Text(), true
	}
	var parts []string
	for _, block := range v.Elements() {
		isText := strings.HasSuffix(block.Get("type").Text(), "text") || block.Len() == 1 // Bedrock's blocks have no type.
		if !isText || block.Get("text").Kind() != jsonview.String {
			return "", false
		}
		parts = append(parts, block.Get("text").Text())
	}
	return strings.Join(parts, "\n"), len(parts) > 0
}
