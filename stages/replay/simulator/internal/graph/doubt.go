package graph

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// This file says how far the capture bears out an answer that was read from the rows.

// traitsOf returns the kinds of thing that some arguments ask: the path to each value, and each order.
// Answers are graded by whether recorded calls had the same traits.
//
//	{where: {year: {gt: 1990}}, sort: "title"} has where.year.gt and sort "title"
func traitsOf(arguments Value) (traits []string) {
	for _, argument := range Flatten(arguments) {
		if role := RoleOf(argument.Column, argument.Value); role == Sorts || role == Directs {
			traits = append(traits, argument.Column+" "+string(model.ArrayOf(Each(argument.Value)).AppendCompact(nil, 0)))
		} else {
			traits = appendTraits(traits, argument.Column, argument.Value)
		}
	}
	return traits
}

func appendTraits(traits []string, path string, v Value) []string {
	if v.IsScalar() {
		return append(traits, path)
	}
	for child := v.First(); child.Exists(); child = child.Next() {
		if v.Kind() == jsonview.Object {
			traits = appendTraits(traits, path+"."+child.Key(), child)
		} else {
			traits = appendTraits(traits, path, child)
		}
	}
	return traits
}

// doubtPage notes why the rows that a field leads to may not be the application's.
func (r *Run) doubtPage(f *Field, parent *model.Row, page *Page) {
	for _, row := range page.Rows {
		r.State.Shows(row)
	}
	if f.Link == ToOne {
		return
	}
	name := f.Name
	if parent != nil {
		name = parent.Table.Name + "." + name
	}
	r.State.NoteField(name, page.Type.Table, traitsOf(page.Arguments))
	if owners := f.List.Owners; owners != nil && !owners[parent.Key] && !r.State.IsNew(parent) {
		r.State.Doubt(model.Assumed, f.Name+" was never recorded for this row, and has only the rows that other answers showed")
	}
}

// Read answers a root field from the rows alone.
func (r *Run) Read(root *Root, f *graphql.Field) (Value, error) {
	page, err := r.Page(root.Field, nil, f.Arguments)
	if err != nil {
		return Value{}, err
	}
	r.doubtPage(root.Field, nil, page)
	return r.Render(root.Shape, page, f)
}
