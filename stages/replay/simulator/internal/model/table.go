package model

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// hiddenPrefix starts the name of a column that no answer shows, such as the link to the parent that a path names.
const hiddenPrefix = "@"

// HiddenKey is the key column of a table whose rows show no value that tells them all apart.
const HiddenKey = hiddenPrefix + "key"

// IsHidden reports whether no answer shows a column.
// JSON-LD and OData start some members as a hidden column starts.
func IsHidden(column string) bool {
	name, marked := strings.CutPrefix(column, hiddenPrefix)
	return marked && name != "id" && name != "type" && name != "context" && !strings.HasPrefix(name, "odata.")
}

// A Table holds the entities of one kind. A document, such as /settings, is a table with one row for each path that it
// was read at.
type Table struct {
	// Name is unique. Type is the template of the table's main collection, or of the document.
	Name, Type string
	Document   bool
	// Key is the column whose text is each row's key.
	Key string
	// Renames says that an update may change the key.
	Renames bool
	// IDs holds the paths of the values that identify a row: its id, and the keys that routes use.
	IDs []Path
	// Rows is the initial state, in order of Seq.
	Rows    []*Row
	Columns []*Column
	// Main is the view that most answers show the rows in.
	Main *View
	// Derived holds the columns that have formulas, each after those it needs.
	Derived []*Column
	// Inputs says what sending each member does. One that maps to nothing is ignored.
	Inputs map[string][]Set
	// Implied holds the members that make the rows which they name, if those are not there.
	Implied []ImpliedRow
	// Open says that a member which Inputs lacks is stored as sent.
	Open bool
	// Fields finds the path that a query means by a name, once that is folded.
	Fields map[string]Attribute
	// Parents holds the table's references to others, and Children those of others to it.
	Parents, Children []*Relation
	// Aggregates holds the columns elsewhere that count or list this table's rows.
	Aggregates []*ChildAggregate
	// Standing says that the table is a document which no call writes, such as one of statistics.
	Standing bool
	// Drift is the doubt of every answer that shows the rows, if some field was seen to change with no write.
	Drift Doubt

	columns map[string]*Column
	cache   tableCache
}

// A Column is a top-level field. Where routes show different values under one name, each has its own column, and the
// later ones are named with "#" and a number.
type Column struct {
	Name string
	// Formula gives the value from the row's other columns, which Needs lists, as a slug follows a title.
	Formula Expr
	Needs   []string
	// Fill gives the value in a row where it was never seen.
	Fill Expr
	// Live says that Fill gives the value in every row, whatever is stored.
	Live bool
	// Embeds is the view of another table's rows that the column holds copies of.
	Embeds *View
	// ElementMembers holds the members of the elements of an array that stands for a map, the key first.
	ElementMembers []string
	// Spread says how the column's texts differ from row to row.
	Spread Spread
	// Stage says that some action sets the column to a fixed value, as POST /orders/7/pay does to "status".
	Stage bool
}

// A Spread says whether rows share a column's texts.
type Spread uint8

// The spreads.
const (
	UnknownSpread Spread = iota
	FewValues            // "state" is "open" or "closed".
	OwnValues            // No two rows have one "email".
)

// An Attribute is something that a query can name.
type Attribute struct {
	Path Path
	Kind jsonview.Kind
}

// Column returns the column of a name, or nil.
func (t *Table) Column(name string) *Column { return t.columns[name] }

// AddColumn returns the column of a name, which it adds if need be. It is for use while learning.
func (t *Table) AddColumn(name string) *Column {
	if column := t.columns[name]; column != nil {
		return column
	}
	if t.columns == nil {
		t.columns = map[string]*Column{}
	}
	column := &Column{Name: name}
	t.columns[name] = column
	t.Columns = append(t.Columns, column)
	return column
}

// isExtra reports whether a name is one that no recording had, and that only an open table stores.
func (t *Table) isExtra(name string) bool { return t.Column(name) == nil && !IsHidden(name) }

// Attribute finds what a query means by a name such as "createdAt", "address.city" or "tag".
func (t *Table) Attribute(name string) (Attribute, bool) {
	if attribute, ok := t.Fields[Fold(name)]; ok {
		return attribute, true
	}
	return t.keyedAttribute(name)
}

// Reference returns the relation that a name such as "author" stands for, be its column "author", "authorId" or
// "author_ids". It returns nil if there is none.
func (t *Table) Reference(name string) *Relation {
	name = Fold(name)
	for _, r := range t.Parents {
		if r.isHidden() {
			continue
		}
		column := Fold(r.From[0])
		if column == name || isIDOf(column, name) {
			return r
		}
	}
	return nil
}
