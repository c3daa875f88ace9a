package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Row is one version of an entity. It is immutable once a table or a state holds it.
type Row struct {
	Table *Table
	Key   string
	// Seq orders rows by when they were added.
	Seq int
	// Data is an object of columns, often a part of a recorded answer. Cells add to it and override it.
	Data  Value
	Cells []Cell
	// Shown is the view that renders the row as Data stands, or nil.
	Shown *View
	// Partial says that a column which the row lacks was never seen, rather than not there.
	Partial bool
}

// A Cell is one column's value. An absent value hides the column.
type Cell struct {
	Column string
	Value  Value
}

// Lookup returns a column's value, and whether anything is known of it.
func (r *Row) Lookup(column string) (v Value, known bool) {
	if r == nil {
		return Value{}, false
	}
	for i := range r.Cells {
		if r.Cells[i].Column == column {
			return r.Cells[i].Value, true
		}
	}
	v = r.Data.Get(column)
	return v, v.Exists() || !r.Partial
}

// Get returns a column's value.
func (r *Row) Get(column string) Value {
	v, _ := r.Lookup(column)
	return v
}

// At returns the value at a path that starts with a column.
func (r *Row) At(path Path) Value { return path[1:].In(r.Get(path[0])) }

// Texts returns the text of each scalar at a path but null, where an array stands for its elements.
func (r *Row) Texts(path Path) []string {
	var texts []string
	path[1:].Any(r.Get(path[0]), func(v Value) bool {
		if v.Kind() != jsonview.Null {
			texts = append(texts, v.Text())
		}
		return false
	})
	return texts
}

// All yields each column that has a value.
func (r *Row) All(yield func(string, Value) bool) {
	for name, v := range r.Data.Members() {
		if !slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Column == name }) && !yield(name, v) {
			return
		}
	}
	for _, cell := range r.Cells {
		if cell.Value.Exists() && !yield(cell.Column, cell.Value) {
			return
		}
	}
}

// Draft returns a copy that Set may change.
func (r *Row) Draft() *Row {
	draft := *r
	draft.Cells = append(make([]Cell, 0, len(r.Cells)+4), r.Cells...)
	return &draft
}

// Set gives a draft's column a value.
func (r *Row) Set(column string, v Value) {
	if r.Shown != nil && (r.Shown.Shows(column) || r.Table.Column(column) == nil) {
		r.Shown = nil
	}
	for i := range r.Cells {
		if r.Cells[i].Column == column {
			r.Cells[i].Value = v
			return
		}
	}
	r.Cells = append(r.Cells, Cell{column, v})
}

func (r *Row) size() int {
	const rowOverhead, cellOverhead, bytesPerByte = 192, 96, 2 // an index takes about as much as its text
	if r == nil {
		return 0
	}
	n := rowOverhead + bytesPerByte*len(r.Data.Raw())
	for _, cell := range r.Cells {
		n += cellOverhead + bytesPerByte*len(cell.Value.Raw())
	}
	return n
}
