package graphql

import (
	"fmt"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// Plain returns a field's recorded value with each member named by its [Field.Call], so that aliases do not matter.
func Plain(f *Field, v jsonview.Value) jsonview.Value {
	if !v.Exists() || !f.Selects {
		return v
	}
	var b jsonview.Builder
	writePlain(&b, f, v)
	return b.Finish()
}

func writePlain(b *jsonview.Builder, f *Field, v jsonview.Value) {
	switch {
	case !f.Selects || v.IsScalar():
		b.Value(v)
	case v.Kind() == jsonview.Array:
		b.BeginArray()
		for _, element := range v.Elements() {
			writePlain(b, f, element)
		}
		b.End()
	default:
		b.BeginObject()
		written := map[string]bool{}
		for _, inner := range Shown(f.Fields, v) {
			if call := inner.Call(); !written[call] {
				written[call] = true
				b.Key(call)
				writePlain(b, inner, v.Get(inner.Key))
			}
		}
		b.End()
	}
}

// Project answers a field from a value that [Plain] made. The error names a field that the value does not have.
func Project(f *Field, plain jsonview.Value) (jsonview.Value, error) {
	var b jsonview.Builder
	if err := project(&b, f, plain); err != nil {
		return jsonview.Value{}, err
	}
	return b.Finish(), nil
}

func project(b *jsonview.Builder, f *Field, v jsonview.Value) error {
	switch {
	case !v.Exists():
		return fmt.Errorf("the capture does not show the field %s", f.Name)
	case !f.Selects || v.Kind() == jsonview.Null:
		b.Value(v)
		return nil
	case v.IsScalar():
		return fmt.Errorf("the field %s has no fields to select", f.Name)
	case v.Kind() == jsonview.Array:
		b.BeginArray()
		for _, element := range v.Elements() {
			if err := project(b, f, element); err != nil {
				return err
			}
		}
		b.End()
		return nil
	}
	typeName := v.Get(TypeName)
	applies := func(inner *Field) bool {
		namesOtherType := len(inner.On) > 0 && typeName.Exists() && !slices.Contains(inner.On, typeName.Text())
		// The other type may be an interface of the object's, so the field applies if the object has it.
		return !namesOtherType || v.Get(inner.Call()).Exists()
	}
	b.BeginObject()
	for _, inner := range Collect(f.Fields, applies) {
		b.Key(inner.Key)
		if err := project(b, inner, v.Get(inner.Call())); err != nil {
			return err
		}
	}
	b.End()
	return nil
}
