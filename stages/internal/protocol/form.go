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
		return Input{Value: formObject(fields), Untyped: true}
	}
	if body.Kind != evidence.TextBody || !strings.Contains(body.MediaType, "x-www-form-urlencoded") {
		return Input{Value: body.JSON}
	}
	if v, err := jsonview.Parse(body.Text); err == nil && !v.IsScalar() {
		return Input{Value: v} // Some clients label JSON as a form.
	}
	return Input{Value: Nest(evidence.ParseQuery(body.Text)), Untyped: true}
}

// IsForm reports whether a body is a URL-encoded form, such as a=1&b=2.
func IsForm(body evidence.Body) bool {
	return body.Kind == evidence.TextBody && strings.HasPrefix(body.MediaType, "application/x-www-form-urlencoded")
}

// Nest reads parameters as an object, as [InputOf] reads a form.
//
//	filters[year][$gt]=2000 is {"filters":{"year":{"$gt":"2000"}}}
func Nest(parameters []evidence.QueryPair) jsonview.Value {
	fields := make([]formField, len(parameters))
	for i, pair := range parameters {
		fields[i] = formField{name: pair.Name, value: pair.Value}
	}
	return formObject(fields)
}

func formObject(fields []formField) jsonview.Value {
	var b jsonview.Builder
	writeForm(&b, fields, 0)
	return b.Finish()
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

// writeGroup writes the value of the fields whose names have the same first part, as a[b] and a[c] do.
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
