package formats

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

func isNothing(v jsonview.Value) bool { return !v.Exists() || v.Kind() == jsonview.Null }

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

func resultOf(content jsonview.Value, isError bool) *session.Result {
	if !content.Exists() {
		return &session.Result{JSON: `""`, IsError: isError}
	}
	return &session.Result{JSON: content.Raw(), IsError: isError}
}

// firstOf returns the member of v under the first of the keys that has one.
func firstOf(v jsonview.Value, keys ...string) jsonview.Value {
	for _, key := range keys {
		if value := v.Get(key); !isNothing(value) {
			return value
		}
	}
	return jsonview.Value{}
}

// asValue parses text. What is not JSON becomes a JSON string.
func asValue(text string) jsonview.Value {
	if v, err := jsonview.Parse(text); err == nil {
		return v
	}
	return quoted(text)
}

func quoted(text string) jsonview.Value {
	var b jsonview.Builder
	b.String(text)
	return b.Finish()
}

func objectOf(members []member) jsonview.Value {
	var b jsonview.Builder
	b.BeginObject()
	for _, m := range members {
		b.Key(m.key)
		b.Value(m.value)
	}
	b.End()
	return b.Finish()
}

// rewritten returns v with each value in it replaced by what change returns for it. The absent value drops it.
func rewritten(v jsonview.Value, change func(jsonview.Value) jsonview.Value) jsonview.Value {
	if !v.Exists() {
		return v
	}
	var b jsonview.Builder
	var write func(v jsonview.Value)
	write = func(v jsonview.Value) {
		switch v.Kind() {
		case jsonview.Object:
			b.BeginObject()
		case jsonview.Array:
			b.BeginArray()
		default:
			b.Value(v)
			return
		}
		for child := v.First(); child.Exists(); child = child.Next() {
			changed := change(child)
			if !changed.Exists() {
				continue
			}
			if v.Kind() == jsonview.Object {
				b.Key(child.Key())
			}
			write(changed)
		}
		b.End()
	}
	write(v)
	return b.Finish()
}

// withoutKey drops the members of that name, at any depth.
func withoutKey(v jsonview.Value, key string) jsonview.Value {
	return rewritten(v, func(inner jsonview.Value) jsonview.Value {
		if inner.Key() == key {
			return jsonview.Value{}
		}
		return inner
	})
}
