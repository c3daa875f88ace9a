package model

// A Relation says that a value in each child row names a parent row.
//
//	books.author_id names authors.id
type Relation struct {
	Child, Parent *Table
	// From is the path in the child, and To the path in the parent whose value it repeats.
	From, To Path
	OnDelete OnDelete
	// Blank replaces a reference that is cleared.
	Blank Value
	// ChildColumns holds the child's columns whose formulas read the parent, and ParentColumns the parent's columns that they read.
	ChildColumns  []*Column
	ParentColumns []string
}

// isHidden reports whether no answer shows the reference, so that only a path tells of it.
func (r *Relation) isHidden() bool { return IsHidden(r.From[0]) }

// childTerms returns the terms that the children of a parent row meet.
func (r *Relation) childTerms(parent *Row) []Term {
	return []Term{Equals(r.From, parent.Texts(r.To)...)}
}

// children returns the rows that refer to a parent.
func (s *State) children(r *Relation, parent *Row) []*Row {
	return s.Where(r.Child, r.childTerms(parent))
}

// OnDelete says what becomes of a child whose parent is deleted.
type OnDelete uint8

// The ways to treat a dangling reference.
const (
	KeepChild OnDelete = iota
	ClearReference
	DeleteChild
)

func (d OnDelete) String() string {
	return [...]string{KeepChild: "keep", ClearReference: "clear", DeleteChild: "delete"}[d]
}

// A ChildAggregate is a value in a parent row that follows the parent's children: their number, a list of them, or
// the sum of their amounts.
//
//	projects.open_tasks counts the tasks that refer to the project and have "done": false
type ChildAggregate struct {
	// Relation finds a child's parents. If its From is nil, the row with the key Fixed counts every child.
	Relation *Relation
	Fixed    string
	// Path is where the parent has the value.
	Path Path
	// Terms picks the children that count.
	Terms []Term
	// Element gives what a list holds for a child. It is nil for a number.
	Element Expr
	// Amount, if set, is what each child adds to a number in the place of one. Subtracts says that it is taken away.
	Amount    Expr
	Subtracts bool
}

// An ImpliedRow says that sending an unknown name in a member makes a row of another table.
//
//	POST /posts {"tags": ["new"]} also makes the tag "new"
type ImpliedRow struct {
	Member string
	Table  *Table
	// By is the column that has the name.
	By   string
	Plan *Plan
}
