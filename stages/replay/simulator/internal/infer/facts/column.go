package facts

import (
	"regexp"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const (
	// rowsTriedForOrder caps the rows whose arrays are checked for an order.
	rowsTriedForOrder = 512
	// fewestDecimals is the evidence for a fixed number of decimals. One or two values may have as many by chance.
	fewestDecimals = 3
)

// Values returns what the sampled rows have at a path.
func (t *Table) Values(at model.Path) (values []jsonview.Value) {
	for _, v := range t.Sampled {
		if held := v.Row.At(at); held.Exists() {
			values = append(values, held)
		}
	}
	return values
}

// Same reports whether two values of a column are one. Copies of another table's rows are the same if their keys are,
// since a change to the author is no change to the book.
func (t *Table) Same(column string, a, b jsonview.Value) bool {
	c := t.Column(column)
	embedsOthers := c != nil && c.Embeds != nil && c.Embeds.Table != t.Table
	if embedsOthers && a.Raw() != b.Raw() {
		return jsonview.Equal(layout.KeysOf(a, c.Embeds.Key), layout.KeysOf(b, c.Embeds.Key))
	}
	return jsonview.Equal(a, b)
}

// HoldsItself reports whether a column is a copy of its own row, as "doc" is in {"id": 7, "doc": {"id": 7}}.
func (t *Table) HoldsItself(column *model.Column) bool {
	if column.Embeds == nil || column.Embeds.Table != t.Table {
		return false
	}
	return pick.Every(t.Sampled, func(v *Version) bool {
		held := v.Row.Get(column.Name)
		return !held.Exists() || held.Get(column.Embeds.Key).Text() == v.Row.Key
	})
}

// DependsOn reports whether a column is another, or its rules read that one at any remove.
func (t *Table) DependsOn(column, other string) bool {
	return column == other || pick.Some(t.Needs[column], func(need string) bool { return t.DependsOn(need, other) })
}

// NoteNeeds returns the columns that an expression reads, and notes that a column needs them.
func (t *Table) NoteNeeds(column string, x model.Expr) (needs []string) {
	model.Walk(x, func(inner model.Expr) {
		if field, ok := inner.(model.Field); ok && field.Source == model.FromRow {
			needs = pick.AppendNew(needs, field.Path[0])
			t.Needs[column] = pick.AppendNew(t.Needs[column], field.Path[0])
		}
	})
	return needs
}

// OrderOf returns the function that sorts a column's arrays as they were always seen, or nil.
// Plain values go by themselves, and embedded rows by name or by key.
func (t *Table) OrderOf(column *model.Column) *model.Function {
	arrays := t.ArraysIn(column.Name)
	if len(arrays) == 0 {
		return nil
	}
	orders := []*model.Function{model.Sorted}
	if column.Embeds != nil {
		orders = []*model.Function{model.SortedBy(model.Path{column.Embeds.Key})}
		if pick.Every(arrays, func(v jsonview.Value) bool { return v.First().Get("name").Exists() }) {
			orders = slices.Insert(orders, 0, model.SortedBy(model.Path{"name"}))
		}
	}
	return pick.First(orders, func(order *model.Function) bool {
		return pick.Every(arrays, func(v jsonview.Value) bool { return jsonview.Equal(order.Call(v), v) })
	})
}

// ArraysIn returns a column's arrays that are long enough to have an order, from many more rows than the sample has.
func (t *Table) ArraysIn(column string) []jsonview.Value {
	values := t.Values(model.Path{column})
	if len(t.Rows) > len(values) && t.KindOf(column) == jsonview.Array {
		for _, row := range pick.Sample(t.Rows, rowsTriedForOrder) {
			values = append(values, row.Get(column))
		}
	}
	return pick.Filter(values, func(v jsonview.Value) bool { return v.Kind() == jsonview.Array && v.First().Next().Exists() })
}

var decimalPattern = regexp.MustCompile(`^"-?[0-9]+\.([0-9]{2,})"$`)

// Decimals returns the function that writes a number as a column's strings do, if they all have as many decimals, or nil.
//
//	"4.50", "12.00" and "0.99" have two
func (t *Table) Decimals(column string) *model.Function {
	values := t.Values(model.Path{column})
	if len(values) < fewestDecimals || t.Open {
		return nil // An open table stores what it is sent, and formats nothing.
	}
	var widths pick.Ballot[int]
	for _, v := range values {
		match := decimalPattern.FindStringSubmatch(v.Raw())
		if match == nil {
			return nil
		}
		widths.Add(len(match[1]))
	}
	if len(widths.Choices) != 1 {
		return nil
	}
	return model.Decimal(widths.Choices[0])
}
