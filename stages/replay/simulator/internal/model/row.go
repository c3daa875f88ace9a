package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Row is one version of an entity. It is immutable once a table or a state holds it: to change one, take a
// [Row.Draft]. A nil *Row can be read, and has no columns.
type Row struct {
	Table *Table
	Key   string
	// Seq orders rows by when they were added.
	Seq int
	// Data is an object of columns, often a part of a recorded answer. Cells add to it and override it.
	Data  Value
	Cells []Cell
	// Shown is the view that renders the row just as Data is, or nil. An answer in that view copies Data.
	Shown *View
	// Partial says that a column which the row lacks was never seen, rather than not there.
	Partial bool

	// positions finds the cells of a row that was given many, and is otherwise nil. A draft shares it until it adds a
	// cell, and ownsPositions says that it has.
	ownsPositions bool
	positions     map[string]int
}

// fewCells is the number of cells up to which trying each beats an index.
const fewCells = 32

// A Cell is one column's value. An absent value hides the column.
type Cell struct {
	Column string
	Value  Value
}

// cell returns the cell of a column, or nil.
func (r *Row) cell(column string) *Cell {
	if r.positions != nil {
		i, ok := r.positions[column]
		if !ok || i >= len(r.Cells) { // The row that this is a draft of may have gained cells since.
			return nil
		}
		return &r.Cells[i]
	}
	for i := range r.Cells {
		if r.Cells[i].Column == column {
			return &r.Cells[i]
		}
	}
	return nil
}

// Lookup returns a column's value, and whether anything is known of it.
func (r *Row) Lookup(column string) (v Value, known bool) {
	if r == nil {
		return Value{}, false
	}
	if cell := r.cell(column); cell != nil {
		return cell.Value, true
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

// anyAt is [Path.Any] for a path that starts with a column.
func (r *Row) anyAt(path Path, test func(Value) bool) bool { return path[1:].Any(r.Get(path[0]), test) }

// Texts returns the text of each scalar at a path but null, where an array stands for its elements.
func (r *Row) Texts(path Path) []string {
	var texts []string
	r.anyAt(path, func(v Value) bool {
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
		if r.cell(name) != nil {
			continue // The cell overrides it.
		}
		if !yield(name, v) {
			return
		}
	}
	for _, cell := range r.Cells {
		if cell.Value.Exists() && !yield(cell.Column, cell.Value) {
			return
		}
	}
}

// differsIn reports whether another version of the row has another text in one of some columns.
func (r *Row) differsIn(other *Row, columns []string) bool {
	return slices.ContainsFunc(columns, func(column string) bool { return r.Get(column).Raw() != other.Get(column).Raw() })
}

// Draft returns a copy that Set may change.
func (r *Row) Draft() *Row {
	const spareCells = 4 // Most writes set a few columns.
	draft := *r
	draft.Cells = append(make([]Cell, 0, len(r.Cells)+spareCells), r.Cells...)
	draft.ownsPositions = false
	return &draft
}

// Set gives a draft's column a value.
func (r *Row) Set(column string, v Value) {
	if r.Shown != nil && (r.Shown.Shows(column) || r.Table.Column(column) == nil) {
		r.Shown = nil // The view shows the column, or may if it is open, so Data is out of date.
	}
	if cell := r.cell(column); cell != nil {
		cell.Value = v
		return
	}
	r.addCell(Cell{column, v})
}

// addCell adds a cell for a column that has none.
func (r *Row) addCell(cell Cell) {
	r.Cells = append(r.Cells, cell)
	if r.ownsPositions {
		r.positions[cell.Column] = len(r.Cells) - 1
		return
	}
	if len(r.Cells) <= fewCells {
		return
	}
	r.positions, r.ownsPositions = make(map[string]int, len(r.Cells)), true
	for i, cell := range r.Cells {
		r.positions[cell.Column] = i
	}
}

// size estimates the bytes that the row takes.
func (r *Row) size() int {
	const (
		rowOverhead  = 192
		cellOverhead = 96
		bytesPerByte = 2 // A value's index takes about as much as its text.
	)
	if r == nil {
		return 0
	}
	n := rowOverhead + bytesPerByte*len(r.Data.Raw())
	for _, cell := range r.Cells {
		n += cellOverhead + bytesPerByte*len(cell.Value.Raw())
	}
	return n
}
