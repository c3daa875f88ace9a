package graphql

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// mostSelections bounds what a document may expand to, since fragments that spread each other twice grow exponentially.
const mostSelections = 20000

// An expander turns a syntax tree into fields.
type expander struct {
	fragments ast.FragmentDefinitionList
	variables map[string]jsonview.Value
	// open holds the fragments that are being expanded. selections counts the selections so far.
	open       []string
	selections int
}

// fields expands a selection set that stands under some type conditions.
func (e *expander) fields(set ast.SelectionSet, on []string) (fields []*Field, err error) {
	for _, selection := range set {
		e.selections++
		if e.selections > mostSelections {
			return nil, errors.New("the query selects too many fields")
		}
		var more []*Field
		switch s := selection.(type) {
		case *ast.Field:
			more, err = e.field(s, on)
		case *ast.InlineFragment:
			more, err = e.fragment(s.Directives, s.TypeCondition, s.SelectionSet, on)
		case *ast.FragmentSpread:
			more, err = e.spread(s, on)
		}
		if err != nil {
			return nil, err
		}
		fields = append(fields, more...)
	}
	return fields, nil
}

func (e *expander) field(s *ast.Field, on []string) ([]*Field, error) {
	if e.skips(s.Directives) {
		return nil, nil
	}
	f := &Field{Name: s.Name, Key: s.Alias, On: on, At: locationOf(s.Position), Selects: len(s.SelectionSet) > 0}
	var b jsonview.Builder
	b.BeginObject()
	for _, argument := range s.Arguments {
		e.member(&b, argument.Name, argument.Value)
		f.noteVariables(argument.Name, argument.Value)
	}
	b.End()
	f.Arguments = b.Finish()
	var err error
	f.Fields, err = e.fields(s.SelectionSet, nil)
	return []*Field{f}, err
}

func (f *Field) noteVariables(path string, v *ast.Value) {
	if v.Kind == ast.Variable {
		f.variables = append(f.variables, variableUse{path, v.Raw})
	}
	for _, child := range v.Children {
		f.noteVariables(path+"."+child.Name, child.Value)
	}
}

func (e *expander) spread(s *ast.FragmentSpread, on []string) ([]*Field, error) {
	definition := e.fragments.ForName(s.Name)
	if definition == nil {
		return nil, fmt.Errorf("the query has no fragment %s", s.Name)
	}
	if slices.Contains(e.open, s.Name) {
		return nil, fmt.Errorf("the fragment %s spreads itself", s.Name)
	}
	e.open = append(e.open, s.Name)
	defer func() { e.open = e.open[:len(e.open)-1] }()
	return e.fragment(s.Directives, definition.TypeCondition, definition.SelectionSet, on)
}

func (e *expander) fragment(directives ast.DirectiveList, condition string, set ast.SelectionSet, on []string) ([]*Field, error) {
	if e.skips(directives) {
		return nil, nil
	}
	if condition != "" && !slices.Contains(on, condition) {
		on = append(slices.Clip(on), condition)
	}
	return e.fields(set, on)
}

// skips reports whether @skip or @include leaves a selection out.
func (e *expander) skips(directives ast.DirectiveList) bool {
	for _, directive := range directives {
		condition := directive.Arguments.ForName("if")
		if condition == nil {
			continue
		}
		holds := e.value(condition.Value).Raw() == "true"
		if directive.Name == "skip" && holds || directive.Name == "include" && !holds {
			return true
		}
	}
	return false
}

func (e *expander) value(v *ast.Value) jsonview.Value {
	var b jsonview.Builder
	e.write(&b, v)
	return b.Finish()
}

// member writes a named value, unless it is a variable that was not given.
func (e *expander) member(b *jsonview.Builder, name string, v *ast.Value) {
	if v.Kind == ast.Variable && !e.variables[v.Raw].Exists() {
		return
	}
	b.Key(name)
	e.write(b, v)
}

// write writes a value as the JSON that a variable would have for it, in which an enum's value is a string.
func (e *expander) write(b *jsonview.Builder, v *ast.Value) {
	switch v.Kind {
	case ast.StringValue, ast.BlockValue, ast.EnumValue:
		b.String(v.Raw)
	case ast.ListValue:
		b.BeginArray()
		for _, child := range v.Children {
			e.write(b, child.Value)
		}
		b.End()
	case ast.ObjectValue:
		b.BeginObject()
		for _, child := range v.Children {
			e.member(b, child.Name, child.Value)
		}
		b.End()
	case ast.Variable:
		writeOrNull(b, e.variables[v.Raw])
	default:
		literal, _ := jsonview.Parse(v.Raw) // Numbers, booleans and null are spelled as in JSON.
		writeOrNull(b, literal)
	}
}

func writeOrNull(b *jsonview.Builder, v jsonview.Value) {
	if v.Exists() {
		b.Value(v)
	} else {
		b.Null()
	}
}
