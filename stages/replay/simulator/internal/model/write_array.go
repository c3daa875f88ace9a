package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file has the writes that change the elements of an array in a row.

// A Membership adds references to an array, removes them, or replaces them all.
//
//	POST /issues/7/labels {"labels": [4]} adds label 4 to those of issue 7
type Membership struct {
	// Param is the index of the path's parameter whose row has the array, and Column names the array.
	Param  int
	Column string
	// Keys gives the key, or the array of keys, of the rows referred to. By is the path that they name in Table.
	// With no Table, the array holds plain texts.
	Keys  Expr
	Table *Table
	By    Path
	// Remove and Replace say what is done, if not adding.
	Remove, Replace bool
	// Order is the function that sorts the array, or nil.
	Order *Function
}

// changeMembers changes an array that holds keys, or copies of rows. A key that names no row is passed over.
func (c *call) changeMembers(m *Membership, row *Row) *Row {
	copies := row.Table.Column(m.Column).Embeds
	keyOf := func(element Value) string {
		if copies != nil {
			return element.Get(copies.Key).Text()
		}
		return element.Text()
	}
	var elements []Value
	if !m.Replace {
		elements = Elements(row.Get(m.Column))
	}
	for _, key := range scalarTexts(m.Keys.Eval(&c.Env)) {
		if m.Table == nil {
			elements = Elements(Adjusted{Subtracts: m.Remove}.elements(ArrayOf(elements), Str(key)))
			continue
		}
		member := c.State.Find(m.Table, m.By, key)
		if member == nil {
			continue
		}
		elements = slices.DeleteFunc(elements, func(element Value) bool { return keyOf(element) == member.Key })
		if m.Remove {
			continue
		}
		if copies != nil {
			elements = append(elements, c.State.Render(copies, member))
		} else {
			elements = append(elements, member.Get(m.Table.Key))
		}
	}
	array := ArrayOf(elements)
	if m.Order != nil {
		array = m.Order.Call(array)
	}
	return c.State.setColumn(row, m.Column, array)
}

// pathElement returns the value that a RowsContaining target looks for.
func (c *call) pathElement() string { return LastArg{}.Eval(&c.Env).Text() }

// renameElement changes the path's value in a row's array to the one that was sent, or takes it out.
//
//	PUT /tags/old {"name": "new"} turns ["old", "work"] into ["new", "work"]
func (c *call) renameElement(w *Write, row *Row) *Row {
	from, to := c.pathElement(), Value{}
	if !w.Delete {
		to = w.Key.In(c.Request.JSON)
	}
	before := row.At(w.By)
	after := mapChildren(before, func(element Value) Value {
		if element.Text() == from {
			return to
		}
		return element
	})
	if isSorted(before) {
		after = Sorted.Call(after)
	}
	return c.State.setColumn(row, w.By[0], after)
}

func isSorted(array Value) bool { return jsonview.Equal(array, Sorted.Call(array)) }
