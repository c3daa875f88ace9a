package formats

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

func isNothing(v jsonview.Value) bool { return v.Kind() <= jsonview.Null }

func isTrue(v jsonview.Value) bool { return v.Raw() == "true" }

// either returns the first value that is neither null nor absent.
func either(values ...jsonview.Value) jsonview.Value {
	for _, v := range values {
		if !isNothing(v) {
			return v
		}
	}
	return jsonview.Value{}
}

// text returns a string or a number as text, and "" for any other value.
func text(v jsonview.Value) string {
	if v.Kind() != jsonview.String && v.Kind() != jsonview.Number {
		return ""
	}
	return v.Text()
}

// field returns the text of a member.
func (r record) field(key string) string { return text(r.Get(key)) }

// prose returns what a message says, which is a string or a list of blocks. Reasoning is left out.
func prose(content jsonview.Value) string {
	if content.Kind() != jsonview.Array {
		return text(content)
	}
	var parts []string
	for _, block := range content.Elements() {
		part := text(block)
		if kind := text(block.Get("type")); (kind == "" || strings.HasSuffix(kind, "text")) && !isTrue(block.Get("thought")) {
			part += text(either(block.Get("text"), block.Get("content")))
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n")
}

// say adds text to a turn that is written in several pieces.
func say(m *session.Message, more string) {
	const enough = 1 << 20 // text is only shown, and joining without end would take quadratic time
	if m.Content == "" {
		m.Content = more
	} else if more != "" && len(m.Content) < enough {
		m.Content += "\n" + more
	}
}

// addCall adds a call to a turn. The arguments are a JSON value, or a string that holds JSON or text.
func addCall(m *session.Message, name string, arguments jsonview.Value) *session.ToolCall {
	call := &session.ToolCall{Name: name, Arguments: arguments.Text()}
	m.ToolCalls = append(m.ToolCalls, call)
	return call
}

func resultOf(content jsonview.Value, isError bool) *session.Result {
	if !content.Exists() {
		return &session.Result{JSON: `""`, IsError: isError}
	}
	return &session.Result{JSON: content.Raw(), IsError: isError}
}

// waiting holds the calls that have no result yet, by id. Some producers use an id again, or none at all.
type waiting map[string][]*session.ToolCall

func (w waiting) add(id string, call *session.ToolCall) { w[id] = append(w[id], call) }

// answer gives the result to the earliest call that waits under id.
func (w waiting) answer(id string, result *session.Result) {
	if calls := w[id]; len(calls) > 0 {
		calls[0].Result, w[id] = result, calls[1:]
	}
}
