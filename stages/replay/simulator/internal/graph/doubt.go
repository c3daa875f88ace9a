package graph

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// This file says how far the capture bears out an answer that was read from the rows.

// A Track is how the rules did on a field's recorded uses.
type Track struct {
	// Right and Wrong count the uses whose rows they give, and do not.
	Right, Wrong int
	// Tried holds the traits of the arguments that they were right with.
	Tried map[string]bool
	// Owners holds the rows whose whole list was shown. It is nil if some root shows all the rows that the field may list.
	Owners map[string]bool
}

// Traits returns what some arguments ask, less their operands: the names that lead to each value, and each order.
//
//	{where: {year: {gt: 1990}}, sort: "title"} has where.year.gt and sort "title"
func Traits(arguments Value) (traits []string) {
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

// enoughRight is how many recorded uses confirm a field's rules.
const enoughRight = 2

// doubtPage notes why the rows that a field leads to may not be the application's.
func (r *Run) doubtPage(f *Field, parent *model.Row, page *Page) {
	for _, row := range page.Rows {
		r.State.Shows(row)
	}
	track := &f.List.Track
	switch {
	case f.Link == ToOne:
		return
	case track.Wrong > 0 || track.Right == 0:
		r.State.Doubt(model.Assumed, "the rules do not give all the recorded answers of "+f.Name)
	case track.Right < enoughRight:
		r.State.Doubt(model.Seen, "only one recorded call bears out "+f.Name)
	}
	for _, trait := range Traits(page.Arguments) {
		if !track.Tried[trait] {
			r.State.Doubt(model.Assumed, "no recorded call of "+f.Name+" has "+trait)
		}
	}
	if track.Owners != nil && !track.Owners[parent.Key] && !r.State.IsNew(parent) {
		r.State.Doubt(model.Assumed, f.Name+" was never recorded for this row, and has only the rows that other answers showed")
	}
}
