package wire

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// InvalidArguments starts the reason for every refusal by a schema.
const InvalidArguments = "Invalid arguments: "

// InputSchema returns the schema that a tool's arguments are held to, after [Names.Flatten]. bodyTypes holds the JSON
// types of the bodies that it takes.
func (n *Names) InputSchema(bodyTypes []string) *Schema {
	root := closedObject()
	root.Required = n.path
	for _, name := range n.path {
		addProperty(root, name, &jsonschema.Schema{Types: []string{"string", "number"}})
	}
	for _, name := range n.query {
		addProperty(root, name, queryValueSchema())
	}
	if len(bodyTypes) > 0 {
		addProperty(root, n.body, &jsonschema.Schema{Types: bodyTypes})
	}
	return resolve(root)
}

// closedObject returns the schema of an object that has only the properties which are added to it.
func closedObject() *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
}

// A Schema checks a tool's arguments.
type Schema struct {
	root *jsonschema.Schema
	// resolved is nil for a schema that cannot be applied here, such as one with a remote reference.
	resolved *jsonschema.Resolved
}

// ParseSchema reads a tool's input schema. It never fetches a reference.
func ParseSchema(text []byte) (*Schema, error) {
	root := new(jsonschema.Schema)
	if err := json.Unmarshal(text, root); err != nil {
		return nil, err
	}
	return resolve(root), nil
}

// Advisory returns a schema that places arguments as this one does, and leaves them for the server to check.
func (s *Schema) Advisory() *Schema { return &Schema{root: s.root} }

func resolve(root *jsonschema.Schema) *Schema {
	s := &Schema{root: root}
	if !strings.Contains(s.root.Schema, "draft-07") {
		s.root.Schema = "" // the validator refuses every value under a draft that it does not know
	}
	s.resolved, _ = s.root.Resolve(nil) // the server is then left to check its own arguments
	return s
}

// Refusal says why the schema does not admit the arguments, or is "" if it does. It quotes no value, since one may be
// a credential.
func (s *Schema) Refusal(arguments jsonview.Value) string {
	if s.resolved == nil || s.resolved.Validate(plain(arguments)) == nil {
		return ""
	}
	if fault := explain(s.root, arguments, ""); fault != "" {
		return InvalidArguments + fault
	}
	return InvalidArguments + "they do not fit the tool's schema"
}

// takes reports whether the schema has a place for an argument. One that lists no properties takes any.
func (s *Schema) takes(name string) bool {
	return s.root.Properties[name] != nil || s.root.Properties == nil && !isFalse(s.root.AdditionalProperties)
}

func isFalse(s *jsonschema.Schema) bool { return s != nil && s.Not != nil && typesOf(s.Not) == nil }

// explain finds the first common fault, in the value's own order. The validator's message depends on map order.
func explain(s *jsonschema.Schema, v jsonview.Value, name string) string {
	subject, prefix := name, name+"."
	if name == "" {
		subject, prefix = "the arguments", ""
	}
	if types := typesOf(s); !admits(types, v) {
		return subject + " must be " + spellTypes(types) + ", not " + v.Kind().String()
	}
	if s.Const != nil && !jsonschema.Equal(*s.Const, plain(v)) ||
		s.Enum != nil && !slices.ContainsFunc(s.Enum, func(e any) bool { return jsonschema.Equal(e, plain(v)) }) {
		return subject + " is not among the values that the tool takes"
	}
	for _, member := range s.Required {
		if v.Kind() == jsonview.Object && !v.Get(member).Exists() {
			return prefix + member + " is required"
		}
	}
	for key, member := range v.Members() {
		if property := s.Properties[key]; property != nil {
			if fault := explain(property, member, prefix+key); fault != "" {
				return fault
			}
		} else if isFalse(s.AdditionalProperties) && s.PatternProperties == nil {
			return prefix + key + " is unknown" + spellKnown(s)
		}
	}
	for _, choice := range slices.Concat([]*jsonschema.Schema{s}, s.OneOf, s.AnyOf) {
		if choice.Items == nil {
			continue
		}
		for i, element := range v.Elements() {
			if fault := explain(choice.Items, element, subject+"["+strconv.Itoa(i)+"]"); fault != "" {
				return fault
			}
		}
	}
	return ""
}

func spellKnown(s *jsonschema.Schema) string {
	const most = 20
	if len(s.Properties) == 0 || len(s.Properties) > most {
		return ""
	}
	return " (the tool takes " + strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ") + ")"
}

// typesOf returns the JSON types that a schema admits, or nil if it does not say.
func typesOf(s *jsonschema.Schema) []string {
	switch {
	case s == nil:
		return nil
	case s.Type != "":
		return []string{s.Type}
	case s.Types != nil:
		return s.Types
	}
	var types []string
	for _, choice := range slices.Concat(s.OneOf, s.AnyOf) {
		more := typesOf(choice)
		if more == nil {
			return nil
		}
		types = append(types, more...)
	}
	return types
}

func admits(types []string, v jsonview.Value) bool {
	_, isInteger := v.Int()
	return types == nil || slices.Contains(types, v.Kind().String()) || isInteger && slices.Contains(types, "integer")
}

func spellTypes(types []string) string {
	spelled := make([]string, len(types))
	for i, name := range types {
		spelled[i] = "a " + name
		if strings.IndexAny(name, "aeiou") == 0 {
			spelled[i] = "an " + name
		}
	}
	return strings.Join(spelled, " or ")
}

// plain returns a value as the validator wants it.
func plain(v jsonview.Value) any {
	switch v.Kind() {
	case jsonview.Object:
		object := map[string]any{}
		for key, member := range v.Members() {
			object[key] = plain(member)
		}
		return object
	case jsonview.Array:
		array := []any{}
		for _, element := range v.Elements() {
			array = append(array, plain(element))
		}
		return array
	case jsonview.String:
		return v.Text()
	case jsonview.Number:
		number, _ := strconv.ParseFloat(v.Raw(), 64) // infinite if it is out of range
		return max(-math.MaxFloat64, min(number, math.MaxFloat64))
	case jsonview.Bool:
		return v.Raw() == "true"
	}
	return nil
}
