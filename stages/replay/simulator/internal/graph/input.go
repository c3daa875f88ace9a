package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An Input is what a mutation's arguments say of one write, without wrappers such as "input" and "patch".
type Input struct {
	// Filter names the rows, and Sent is what they are given.
	Filter Value
	Sent   Object
}

// Read takes a mutation's arguments apart. An array of rows or of filters gives an input for each element.
//
//	{input: {id: 7, patch: {title: "Dune"}}} has the filter {id: 7}, and sends {title: "Dune"}
func (m *Mutation) Read(t *Type, arguments Value) []Input {
	whole := &inputReader{Mutation: m, of: t}
	whole.read(arguments)
	if !whole.many.Exists() {
		return []Input{{whole.filter.Value(), whole.sent}}
	}
	var inputs []Input
	for _, element := range whole.many.Elements() {
		one := &inputReader{Mutation: m, of: t, filter: slices.Clone(whole.filter), sent: slices.Clone(whole.sent)}
		one.read(ObjectOf(whole.many.Key(), element))
		inputs = append(inputs, Input{one.filter.Value(), one.sent})
	}
	return inputs
}

type inputReader struct {
	*Mutation
	of           *Type
	filter, sent Object
	// many is the array of rows or of filters, if there is one.
	many Value
}

func (r *inputReader) read(object Value) {
	for name, v := range object.Members() {
		isFilter := RoleOf(name, v) == Filters && r.of.Find(name) == nil
		isWrapper := !v.IsScalar() && r.of.isWrapper(name)
		switch {
		case name == "clientMutationId": // It is only echoed.
		case slices.Contains(r.Keys, name) && !r.filter.Get(name).Exists():
			r.filter.Set(name, v)
		case (isFilter || isWrapper) && v.Kind() == jsonview.Array:
			r.many = v
		case isFilter:
			for field, wanted := range v.Members() {
				r.filter.Set(field, wanted)
			}
		case isWrapper:
			r.read(v)
		default:
			r.sent.Set(name, v)
		}
	}
}

// isWrapper reports whether an argument of some name only holds what is sent.
func (t *Type) isWrapper(name string) bool {
	if f := t.Find(name); f != nil && name != Attributes {
		return false
	}
	const wrappers = "input inputs data patch object objects set values changes fields attributes record records payload params args update"
	return isOneOf(names.Last(names.Split(name)), wrappers) || names.StemOf(name) == names.StemOf(t.Noun)
}

// A writer turns what is sent for one row into columns.
type writer struct {
	*Run
	Write
	mutation *Mutation
	of       *Type
	// err is the first thing that could not be read.
	err error
}

func (w *writer) cannot(format string, arguments ...any) {
	w.err = cmp.Or(w.err, fmt.Errorf(format, arguments...))
}

func (w *writer) members(fields Fields, sent Object) {
	for _, member := range sent {
		name, v := member.Column, member.Value
		f := cmp.Or(fields.find(name), w.of.Find(name))
		switch {
		case f != nil && f.Target == nil && f.Group == nil:
			w.field(cmp.Or(w.of.Columns[model.Fold(f.Column)], f), v) // It may be a link's column.
		case f != nil:
			w.field(f, v)
		case isOneOf(name, "inc increment"):
			for column, by := range v.Members() {
				w.members(fields, Object{{Column: column, Value: ObjectOf("increment", by)}})
			}
		case w.mutation.Inputs[name]:
			w.Sent.Set(name, v)
		default:
			w.Sent.Set(name, v)
			w.cannot("the capture does not show what the argument %s does", name)
		}
	}
}

func (w *writer) field(f *Field, v Value) {
	switch {
	case f.Group != nil:
		var inner Object
		for name, member := range v.Members() {
			inner.Set(name, member)
		}
		w.members(f.Group, inner)
	case f.Target != nil && f.Link == Inverse:
		if !model.IsBlank(v) {
			w.cannot("the capture does not show how %s is written from this side", f.Name)
		}
	case f.Target != nil:
		w.link(f, v)
	case v.Kind() == jsonview.Object && v.Len() == 1 && isOneOf(v.First().Key(), "set increment decrement") && !f.Selects:
		w.Sent.Set(f.Column, w.changed(f, v.First()))
	default:
		w.Sent.Set(cmp.Or(f.Column, f.Name), v)
	}
}

// changed returns a column's value after {set: 5}, {increment: 1} or {decrement: 1}.
func (w *writer) changed(f *Field, change Value) Value {
	if isOneOf(change.Key(), "set") {
		return change
	}
	held, heldErr := strconv.ParseFloat(w.Row.Get(f.Column).Text(), 64)
	by, byErr := strconv.ParseFloat(change.Text(), 64)
	if heldErr != nil || byErr != nil {
		w.cannot("the capture does not show the number in %s that is to change", f.Name)
		return Value{}
	}
	if isOneOf(change.Key(), "decrement") {
		by = -by
	}
	return model.Cast(model.Str(strconv.FormatFloat(held+by, 'f', -1, 64)), jsonview.Number)
}

// link reads the rows that a link is to lead to.
//
//	7, [7, 8], {id: 7}, or {connect: [{id: 7}], disconnect: [{id: 8}]}
func (w *writer) link(f *Field, v Value) {
	const changes = "connect disconnect set add remove create connectorcreate data"
	if v.Len() == 1 && v.Get("disconnect").Raw() == "false" {
		return // The link stays as it is.
	}
	var keys []Value
	if v.Kind() != jsonview.Object || !isOneOf(v.First().Key(), changes) {
		v = ObjectOf("set", v)
	} else if w.Row != nil && f.Link == ToMany && !v.Get("set").Exists() {
		held, err := w.cell(f, w.Row)
		keys, w.err = Each(held), cmp.Or(w.err, err)
	}
	for change, rows := range v.Members() {
		if !isOneOf(change, "connect disconnect set add remove") {
			w.cannot("the capture does not show how %s makes entities inside another's write", f.Name)
			return
		}
		for _, row := range Each(rows) {
			if row.Kind() == jsonview.Bool {
				continue // disconnect: true
			}
			key := w.keyOf(f, row)
			keys = slices.DeleteFunc(keys, func(held Value) bool { return held.Text() == key.Text() })
			if !isOneOf(change, "disconnect remove") {
				keys = append(keys, key)
			}
		}
	}
	if f.Link == ToMany {
		w.Sent.Set(f.Column, model.ArrayOf(keys))
	} else {
		w.Sent.Set(f.Column, append(keys, model.Null)[0]) // With no key, the link is cleared.
	}
}

// keyOf returns the key of the row that a value names: by its key, by a filter, or by its name.
func (w *writer) keyOf(f *Field, v Value) Value {
	t := f.Target
	if key := v.Get(t.Key); key.Exists() {
		v = key
	}
	if v.IsScalar() {
		return w.keyNamedBy(t, v)
	}
	rows, err := w.named(&Root{Field: &Field{Target: t}}, v)
	if err != nil || len(rows) != 1 {
		w.cannot("%s does not name one entity", f.Name)
		return model.Null
	}
	return rows[0].Get(t.Key)
}

// keyNamedBy returns the key that a scalar stands for: itself, unless it is no row's key and is some row's name.
func (w *writer) keyNamedBy(t *Type, v Value) Value {
	if w.State.Row(t.Table, v.Text()) != nil {
		return model.Cast(v, t.KeyKind)
	}
	for _, name := range []string{"slug", "name", "title", model.Fold(t.Noun)} {
		by := t.Columns[name]
		if by == nil || by.Target != nil {
			continue
		}
		if row := w.State.Find(t.Table, model.Path{by.Column}, v.Text()); row != nil {
			return row.Get(t.Key)
		}
	}
	return model.Cast(v, t.KeyKind)
}
