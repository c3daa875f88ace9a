package graph

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Choice is a column that takes only some values, as an enum does, with a recording in which it was given another.
type Choice struct {
	*Recorded
	// Rejected is that value, and Allowed holds those that the column was seen to have.
	Rejected Value
	Allowed  map[string]bool
}

// reject fails a call that gives a column a value outside its choices, and reports whether it did.
//
//	books(genre: "JAZZ") gets the error that books(genre: "OPERA") got, with the value replaced
func (r *Run) reject(root *Root, call graphql.Root) (v Value, is bool, err error) {
	if root.Target == nil || len(root.Target.Choices) == 0 {
		return Value{}, false, nil
	}
	EachOperand(root.Target, call.Field().Arguments, func(f *Field, operand Value) {
		choice := root.Target.Choices[f.Column]
		if is || choice == nil || choice.Allowed[operand.Text()] || operand.Raw() == "null" {
			return
		}
		is = true
		v, err = r.failLike(choice.Recorded, call, strings.NewReplacer(choice.Rejected.Raw(), operand.Raw()).Replace)
		r.State.Doubt(model.Assumed, f.Name+" is taken to have only the values that were recorded")
	})
	return v, is, err
}

// EachOperand visits the scalars among some arguments that are given for a type's columns, to store or to compare.
func EachOperand(t *Type, arguments Value, visit func(*Field, Value)) {
	for member := arguments.First(); member.Exists(); member = member.Next() {
		f := t.Find(member.Key())
		switch {
		case RoleOf(member.Key(), member) == Sorts:
		case f == nil:
			EachOperand(t, member, visit)
		case f.Target == nil && f.Group == nil:
			for _, operand := range scalarsIn(member) {
				if operand.Kind() != jsonview.Bool { // In {isNull: true} it is no value of the column.
					visit(f, operand)
				}
			}
		}
	}
}
