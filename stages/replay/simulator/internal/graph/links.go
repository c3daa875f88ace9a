package graph

import (
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// linked returns the rows that a field leads to before its arguments apply. The caller must not change them.
func (r *Run) linked(f *Field, t *Type, parent *model.Row, key string) ([]*model.Row, error) {
	var keys []Value
	switch {
	case f.Link == AllRows && key == "":
		return r.intact(t, r.State.Rows(t.Table)), nil
	case f.Link == AllRows:
		keys = []Value{model.Str(key)}
	case f.Link == FixedRow:
		keys = []Value{model.Str(f.Fixed)}
	case f.Link == Inverse:
		return r.intact(t, r.State.Where(t.Table, []model.Term{model.Equals(model.Path{f.Column}, parent.Key)})), nil
	default:
		held, err := r.cell(f, parent)
		if err != nil {
			return nil, err
		}
		keys = Each(held)
	}
	var rows []*model.Row
	for _, key := range keys {
		if row := r.State.Row(t.Table, key.Text()); row != nil {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// intact leaves out the rows of a join table that link to a deleted row.
func (r *Run) intact(t *Type, rows []*model.Row) []*model.Row {
	if !t.Joins {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row *model.Row) bool { return r.dangling(t, row.Get) != nil })
}

// dangling returns a link whose column names a missing row, or nil. Of several, it returns the first by name.
func (r *Run) dangling(t *Type, get func(column string) Value) *Field {
	var first *Field
	for _, f := range t.Columns {
		if f.Target == nil || first != nil && first.Column < f.Column {
			continue
		}
		if slices.ContainsFunc(Each(get(f.Column)), func(key Value) bool { return r.State.Row(f.Target.Table, key.Text()) == nil }) {
			first = f
		}
	}
	return first
}
