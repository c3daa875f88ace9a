package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/step"
)

// AdvisoryCapability is the experimental capability of a server whose listed schemas only advise. It leaves a body's
// members for the application to check, and so the judge does too.
const AdvisoryCapability = "fidelity/advisory-schemas"

// What keeps a tool small enough for a model's context.
const (
	maxListedArguments = 30
	maxFurtherNames    = 60
	maxListedMembers   = 60
	maxListedDepth     = 4
	maxChoices         = 8
	maxChoiceBytes     = 40
	maxExampleBytes    = 1500
)

// Seen is what recorded calls show of how a tool is used. Credentials in it must have been masked.
type Seen struct {
	// BodyTypes holds the JSON types of the bodies that the tool takes.
	BodyTypes []string
	Calls     []step.Call
	// Bodies holds some that the tool takes, and Required the pointers of the members that one needs.
	Bodies   []jsonview.Value
	Required []string
}

// Listing returns the schema that tells a model how to call the tool. It admits less than [Names.InputSchema], which
// is what a call is held to.
func (n *Names) Listing(seen *Seen) *jsonschema.Schema {
	root := closedObject()
	for i, name := range n.path {
		place := strings.Join(strings.Split(n.tool.Template, "/")[:n.tool.Params[i].Index+1], "/")
		addProperty(root, n.listedName(name), &jsonschema.Schema{
			Types: []string{"string", "number"}, Description: "The part of the path after " + place + "/" + n.tool.Params[i].Prefix,
		})
		root.Required = append(root.Required, n.listedName(name))
	}
	if body := seen.bodySchema(); body != nil {
		addProperty(root, n.body, body)
		if len(seen.Required) > 0 {
			root.Required = append(root.Required, n.body)
		}
	}
	n.listQuery(root, seen.Calls)
	return root
}

func addProperty(s *jsonschema.Schema, name string, property *jsonschema.Schema) {
	if s.Properties == nil {
		s.Properties = map[string]*jsonschema.Schema{}
	}
	s.Properties[name], s.PropertyOrder = property, append(s.PropertyOrder, name)
}

// listQuery lists the query's names while there is room, those that calls used first and then the shortest.
func (n *Names) listQuery(root *jsonschema.Schema, calls []step.Call) {
	values := map[string][]string{}
	for _, call := range calls {
		for _, pair := range evidence.ParseQuery(call.Request.Query) {
			values[pair.Name] = append(values[pair.Name], pair.Value)
		}
	}
	names := slices.Clone(n.tool.Query)
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Or(len(values[b])-len(values[a]), len(a)-len(b)) })
	var further []string
	if room := maxListedArguments - len(root.Properties); len(names) > room {
		room = max(room-1, 0)
		names, further = names[:room], names[room:]
	}
	for _, name := range names {
		argument := n.listedName(n.query[slices.Index(n.tool.Query, name)])
		property := queryValueSchema()
		if argument != name {
			property.Description = "Sent as " + name + "."
		}
		if examples := shortValues(values[name]); len(examples) > 0 && !secret.IsName(name) {
			examples = examples[:min(len(examples), maxChoices)]
			property.Description = strings.TrimSpace(property.Description + " For example: " + strings.Join(examples, " | "))
		}
		addProperty(root, argument, property)
	}
	if len(further) > maxFurtherNames {
		further = append(further[:maxFurtherNames], fmt.Sprintf("and %d more like these", len(further)-maxFurtherNames))
	}
	if further != nil {
		addProperty(root, n.more, &jsonschema.Schema{
			Type: "object", Description: "Further query terms, each under its own name: " + strings.Join(further, ", "),
		})
	}
}

func queryValueSchema() *jsonschema.Schema {
	return &jsonschema.Schema{OneOf: []*jsonschema.Schema{
		{Type: "string"}, {Type: "number"}, {Type: "boolean"}, {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
	}}
}

// shortValues returns, once each and in order, the values that are fit to show.
func shortValues(values []string) (short []string) {
	for _, value := range values {
		if value != "" && len(value) <= maxChoiceBytes && !slices.Contains(short, value) {
			short = append(short, value)
		}
	}
	return short
}

// bodySchema is nil for a tool that takes no body.
func (seen *Seen) bodySchema() *jsonschema.Schema {
	sentOne := slices.ContainsFunc(seen.Calls, func(call step.Call) bool { return call.Request.Body.Kind != evidence.NoBody })
	if len(seen.Calls) > 0 && !sentOne && slices.Equal(seen.BodyTypes, []string{"object"}) {
		return &jsonschema.Schema{Type: "object", Description: "None is needed."}
	}
	var choices []*jsonschema.Schema
	for _, kind := range seen.BodyTypes {
		ofKind := slices.DeleteFunc(slices.Clone(seen.Bodies), func(v jsonview.Value) bool { return v.Kind().String() != kind })
		choice := seen.schemaOf(ofKind, "", 0)
		choice.Type, choice.Types = kind, nil
		if kind == "array" && choice.Items == nil {
			choice.Items = &jsonschema.Schema{} // Some models' APIs refuse an array without items.
		}
		choices = append(choices, choice)
	}
	switch len(choices) {
	case 0:
		return nil
	case 1:
		return choices[0]
	}
	return &jsonschema.Schema{OneOf: choices}
}

// schemaOf describes the values that were sent at one place of a body.
func (seen *Seen) schemaOf(values []jsonview.Value, pointer string, depth int) *jsonschema.Schema {
	s := &jsonschema.Schema{}
	var order, texts []string
	var elements []jsonview.Value
	members := map[string][]jsonview.Value{}
	for _, v := range values {
		if kind := v.Kind().String(); !slices.Contains(s.Types, kind) {
			s.Types = append(s.Types, kind)
		}
		if v.Kind() == jsonview.String {
			texts = append(texts, v.Text())
		}
		for _, element := range v.Elements() {
			elements = append(elements, element)
		}
		for name, member := range v.Members() {
			if members[name] == nil && validName.MatchString(name) && len(order) < maxListedMembers && depth < maxListedDepth {
				order = append(order, name)
			}
			members[name] = append(members[name], member)
		}
	}
	for _, name := range order {
		addProperty(s, name, seen.schemaOf(members[name], pointer+"/"+name, depth+1))
		if slices.Contains(seen.Required, pointer+"/"+name) {
			s.Required = append(s.Required, name)
		}
	}
	if slices.Contains(s.Types, "array") {
		if depth >= maxListedDepth {
			elements = nil
		}
		s.Items = seen.schemaOf(elements, pointer+"/*", depth+1)
	}
	noteChoices(s, texts)
	return withPlainType(s)
}

// noteChoices shows the few short texts that a member was sent. They are no enum, since others may do as well.
func noteChoices(s *jsonschema.Schema, texts []string) {
	choices := slices.DeleteFunc(shortValues(texts), func(text string) bool { return strings.Contains(text, secret.Mask) })
	if len(choices) == 0 || len(choices) > maxChoices {
		return
	}
	for _, choice := range choices {
		s.Examples = append(s.Examples, choice)
	}
}

// withPlainType writes one type as a word. A member that was only ever null has no known type.
func withPlainType(s *jsonschema.Schema) *jsonschema.Schema {
	if len(s.Types) != 1 {
		return s
	}
	if s.Types[0] != "null" {
		s.Type = s.Types[0]
	}
	s.Types = nil
	return s
}

// Examples returns the arguments of the first few seen calls that have some, are short and fit a listing.
func (n *Names) Examples(seen *Seen, listing *jsonschema.Schema, most int) (examples []string) {
	schema := resolve(listing)
	for i := 0; i < len(seen.Calls) && len(examples) < most; i++ {
		if len(seen.Calls[i].Request.Body.Text) > maxExampleBytes {
			continue
		}
		arguments, _, err := n.Arguments(&seen.Calls[i], schema)
		if err == nil && arguments.First().Exists() && len(arguments.Raw()) <= maxExampleBytes {
			examples = append(examples, string(arguments.AppendCompact(nil, 0)))
		}
	}
	return examples
}
