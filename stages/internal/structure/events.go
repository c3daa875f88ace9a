package structure

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// eventFields are those that the standard for event streams knows. A client ignores any other, and comments.
var eventFields = []string{"event", "id", "retry", "data"}

// events reads an event stream as an array of objects.
//
//	"event: add\ndata: {\"n\":1}\n\n" is [{"event":"add","data":{"n":1}}]
func events(text string) jsonview.Value {
	var b jsonview.Builder
	b.BeginArray()
	event := map[string]string{}
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n") + "\n\n") {
		if line == "\n" {
			writeEvent(&b, event)
			clear(event)
			continue
		}
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		value = strings.TrimPrefix(value, " ")
		if earlier, continues := event[name]; continues && name == "data" {
			value = earlier + "\n" + value
		}
		event[name] = value
	}
	b.End()
	if v := b.Finish(); v.Len() > 0 {
		return v
	}
	return jsonview.Value{} // Text that is no event must not pass for an empty stream.
}

func writeEvent(b *jsonview.Builder, event map[string]string) {
	started := false
	for _, name := range eventFields {
		value, has := event[name]
		if !has {
			continue
		}
		if !started {
			b.BeginObject()
			started = true
		}
		b.Key(name)
		writeText(b, value)
	}
	if started {
		b.End()
	}
}
