package model

import (
	"strings"
	"unicode"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// HiddenKey is the key column of a table whose rows show no value that tells them all apart. Every column whose name
// starts with "@" is hidden.
const HiddenKey = "@key"

// A Table holds the entities of one kind. A document is a table with one row for each path that it was read at.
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
	Implied []Implied
	// Open says that a member which Inputs lacks is stored as sent.
	Open bool
	// Fields finds the path that a query means by a name, once that is folded.
	Fields map[string]Attribute
	// Parents holds the table's references to others, and Children those of others to it.
	Parents, Children []*Relation
	// Tallies holds the columns elsewhere that count or list this table's rows.
	Tallies []*Tally

	columns map[string]*Column
	cache   tableCache
}

// A Column is a top-level field. Where routes show different values under one name, each has its own column, and the
// later ones are named with "#" and a number.
type Column struct {
	Name string
	// Formula gives the value from the row's other columns, which Needs lists.
	Formula Expr
	Needs   []string
	// Fill gives the value in a row where it was never seen.
	Fill Expr
	// Live says that Fill gives the value in every row, whatever is stored.
	Live bool
	// Embeds is the view of another table's rows that the column holds copies of.
	Embeds *View
}

// An Attribute is something that a query can name.
type Attribute struct {
	Path Path
	Kind jsonview.Kind
}

// A Relation says that a value in each child row names a parent row.
type Relation struct {
	Child, Parent *Table
	// From is the path in the child, and To the path in the parent whose value it repeats.
	From, To Path
	Dangling Dangling
	// Blank replaces a reference that is cleared.
	Blank Value
	// Feeds holds the child's columns whose formulas read the parent, and Reads the parent's columns that they read.
	Feeds []*Column
	Reads []string
}

// Dangling says what becomes of a child whose parent is deleted.
type Dangling uint8

// The ways to treat a dangling reference.
const (
	KeepChild Dangling = iota
	ClearReference
	DeleteChild
)

// A Tally is a value in a parent row that follows the parent's children: their number, or a list of them.
type Tally struct {
	// Relation finds a child's parents. If its From is nil, the row with the key Fixed counts every child.
	Relation *Relation
	Fixed    string
	Path     Path
	// Terms picks the children that count.
	Terms []Term
	// Element gives what a list holds for a child. It is nil for a number.
	Element Expr
}

// Column returns the column of a name, or nil.
func (t *Table) Column(name string) *Column { return t.columns[name] }

// AddColumn returns the column of a name, which it adds if need be. It is for use while learning.
func (t *Table) AddColumn(name string) *Column {
	if t.columns[name] == nil {
		if t.columns == nil {
			t.columns = map[string]*Column{}
		}
		t.columns[name] = &Column{Name: name}
		t.Columns = append(t.Columns, t.columns[name])
	}
	return t.columns[name]
}

// Attribute finds what a query means by a name such as "createdAt", "address.city" or "tag".
func (t *Table) Attribute(name string) (Attribute, bool) {
	attribute, ok := t.Fields[Fold(name)]
	return attribute, ok
}

// Reference returns the relation that a name such as "author" stands for, be its column "author" or "authorId".
func (t *Table) Reference(name string) *Relation {
	name = Fold(name)
	for _, r := range t.Parents {
		if from := Fold(r.From[0]); !IsHidden(r.From[0]) && (from == name || from == name+"id" || from == Singular(name)+"ids") {
			return r
		}
	}
	return nil
}

// IsHidden reports whether no answer shows a column.
func IsHidden(column string) bool { return strings.HasPrefix(column, "@") }

// Fold drops a name's case and separators.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Singular returns the singular of a regular English plural, and any other word as it is.
func Singular(word string) string {
	for _, ending := range pluralEndings {
		if stem, ok := strings.CutSuffix(word, ending[0]); ok && stem+ending[1] != "" {
			return stem + ending[1]
		}
	}
	return word
}

// An Implied says that sending an unknown name in a member makes a row of another table, as a new tag is made.
type Implied struct {
	Member string
	Table  *Table
	// By is the column that has the name.
	By   string
	Plan *Plan
}

// pluralEndings pairs each ending with the singular's, the longest first.
var pluralEndings = [][2]string{
	{"people", "person"}, {"lves", "lf"}, {"sses", "ss"}, {"uses", "us"}, {"ches", "ch"}, {"shes", "sh"}, {"ies", "y"},
	{"xes", "x"}, {"ss", "ss"}, {"us", "us"}, {"s", ""},
}

// childTerms returns the terms that the children of a parent row meet.
func (r *Relation) childTerms(parent *Row) []Term {
	return []Term{Equals(r.From, parent.Texts(r.To)...)}
}
