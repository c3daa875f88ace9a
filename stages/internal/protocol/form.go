package protocol

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// maxFormDepth bounds the nesting of a form's names, so that a hostile one cannot exhaust the stack.
const maxFormDepth = 8

// InputOf reads a body as an input. A form is an object of strings.
//
//	a[b]=1&c[]=2&d=3&d=4 is {"a":{"b":"1"},"c":["2"],"d":["3","4"]}
func InputOf(body evidence.Body) Input {
	if fields, ok := multipartFields(body); ok {
		return inputOfForm(fields)
	}
	if body.Kind != evidence.TextBody || !strings.Contains(body.MediaType, "x-www-form-urlencoded") {
		return Input{Value: body.JSON}
	}
	if v, err := jsonview.Parse(body.Text); err == nil && !v.IsScalar() {
		return Input{Value: v} // Some clients label JSON as a form.
	}
	var fields []formField
	for _, pair := range evidence.ParseQuery(body.Text) {
		fields = append(fields, formField{name: pair.Name, value: pair.Value})
	}
	return inputOfForm(fields)
}

func inputOfForm(fields []formField) Input {
	var b jsonview.Builder
	writeForm(&b, fields, 0)
	return Input{Value: b.Finish(), Untyped: true}
}

// A formField is one pair of a form, with the part of its name that is still to be read.
type formField struct {
	name, value string
	// isElement says that the name ended in "[]".
	isElement bool
}

func writeForm(b *jsonview.Builder, fields []formField, depth int) {
	var names []string
	groups := map[string][]formField{}
	for _, field := range fields {
		name, inner, nested := strings.Cut(field.name, "[")
		if groups[name] == nil {
			names = append(names, name)
		}
		field.name = strings.Replace(inner, "]", "", 1)
		if nested && field.name == "" {
			field.isElement = true
		}
		groups[name] = append(groups[name], field)
	}
	b.BeginObject()
	for _, name := range names {
		b.Key(name)
		writeGroup(b, groups[name], depth)
	}
	b.End()
}

// writeGroup writes the value of the fields whose names start alike.
func writeGroup(b *jsonview.Builder, group []formField, depth int) {
	switch {
	case group[0].name != "" && depth < maxFormDepth:
		writeForm(b, group, depth+1)
	case len(group) == 1 && !group[0].isElement:
		b.String(group[0].value)
	default:
		b.BeginArray()
		for _, field := range group {
			b.String(field.value)
		}
		b.End()
	}
}
