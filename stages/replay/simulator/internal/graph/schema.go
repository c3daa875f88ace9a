// Package graph answers GraphQL requests from a model's tables.
//
// A [Schema] is what a capture shows of an API: its root fields, and a [Type] for each kind of entity. Package
// infer/graphs learns it. A query is read straight from the rows, whatever it selects. A mutation is restated as calls
// of plain routes, which the model's interpreter runs, and its selection is then read from the rows that they wrote.
//
//	execute.go, root.go                 from a request to its root fields
//	arguments.go, list.go, links.go     from a field's arguments to rows
//	filter.go, operator.go              which of the rows match
//	order.go, cursor.go                 their order, and places in it
//	render.go, figures.go               from rows to what was selected
//	mutation.go, input.go               from a mutation's arguments to writes
//	recorded.go, wording.go, choice.go  answers and errors that come from recordings
package graph

import (
	"cmp"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Value is a JSON value.
type Value = model.Value

// A Schema is one GraphQL endpoint. It does not change once it is learned.
type Schema struct {
	// Queries and Mutations hold the root fields, by a name such as "books" or "pages.list".
	Queries, Mutations map[string]*Root
	// Spaces holds the fields that only group root fields, such as "pages", each with its type's name or "".
	Spaces map[Space]string
	Types  []*Type
	// Envelope is the union of the lists' envelopes. If one list was seen with totalCount, the others may select it too.
	Envelope *Shape
	// Arguments holds the names that some list was sent.
	Arguments map[string]bool
	// Persisted holds the query that each hash stands for.
	Persisted map[string]string
	// Whole holds, by [graphql.Request.Identity], the recorded requests that could not be split into root fields.
	Whole map[string]*Recorded
	// Reader is never called. It only holds how well the recorded queries were predicted, which grades the answers.
	Reader model.Handler
	// BadVariable is a call that got an error such as 'Variable "$id" got invalid value', or nil.
	BadVariable *Recorded
}

// A Space is a field that only groups others. The one with no name is the query or the mutation itself.
type Space struct {
	Name    string
	Mutates bool
}

// Roots returns the mutations or the queries.
func (s *Schema) Roots(mutations bool) map[string]*Root {
	if mutations {
		return s.Mutations
	}
	return s.Queries
}

// A Root is a root field.
type Root struct {
	// Field finds its rows. If it has no Target, no rule finds them, and the root is only replayed.
	*Field
	// Finds says that it looks up one row, as book(id: 7) does. That row may be missing.
	Finds bool
	// Mutation is nil for a query.
	Mutation *Mutation
	// Calls holds its recordings by their arguments, and Missing one in which the row was not there, or nil.
	Calls   map[string][]*Recorded
	Missing *Recorded

	// exampleKey is the key in Calls of a typical call: a successful one if there is any.
	exampleKey string
}

// A Recorded is one recorded call of a root field.
type Recorded struct {
	graphql.Root
	Recording *model.Recording
	// Answer is the whole answer to the request, Data the root's plain value in it, and Errors the root's errors.
	Answer, Data Value
	Errors       []Value
	Failed       bool
	// Epoch is the recorded state that it was made in, and Explained says that the rules give its answer.
	Epoch     int
	Explained bool
}

// A Type is a kind of entity.
type Type struct {
	// Name is its __typename, or "" if that was never shown. Noun is what fields call it.
	Name, Noun string
	// Conditions holds the type conditions that were seen to apply to it.
	Conditions map[string]bool
	// Key is the column that tells its rows apart, and KeyKind the kind of its values.
	Key     string
	KeyKind jsonview.Kind
	// KeyTemplate, if it is not nil, makes a key from a counter. LastNumber is the counter's value in the initial state.
	KeyTemplate *Template
	LastNumber  int64
	Fields      Fields
	// Columns holds each column's field, by the column's folded name.
	Columns Fields
	// Joins says that its rows only link others, and so are gone when one of those is.
	// Joined holds the columns that then tell them apart.
	Joins  bool
	Joined []string
	// Choices holds the columns that take only some values.
	Choices map[string]*Choice
	Table   *model.Table
}

// Fields holds fields by name. The name of a column that takes arguments includes them.
type Fields map[string]*Field

// A Field is a field of a type, or a root. It is a column, a group of fields, or a way to rows.
type Field struct {
	Name string
	// Column holds the value, or the keys of a link.
	Column string
	// Selects says that the value has fields of its own.
	Selects bool
	// Blank is the value of a new row that was given none. It is absent if the field was never seen without one.
	Blank Value
	// Template makes the value from the row's key, in place of a column. It may be nil.
	Template *Template

	// Group holds the fields of an object that is a part of the row, and GroupType its type's name or "".
	Group     Fields
	GroupType string
	// Nullable says that a group is null when all in it is.
	Nullable bool

	// Target is the type of the rows that it leads to, and Others holds further types in which a lookup may find its row.
	Target *Type
	Others []*Type
	Link   Link
	// Shape is how the rows are shown, and List how the arguments choose among them.
	Shape *Shape
	List  *List
	// Fixed is the key of a FixedRow.
	Fixed string
}

// A Link is how a field finds its rows.
type Link uint8

// The links, each with an example.
const (
	AllRows  Link = iota // books
	FixedRow             // viewer
	ToOne                // book.author has the row whose key is in the book's Column.
	ToMany               // book.tags has those whose keys are.
	Inverse              // author.books has the rows that have the author's key in their Column.
)

// A Shape is the value of a field that leads to rows: the rows themselves, or an envelope round them.
type Shape struct {
	// IsRow says that it is an entity. Otherwise it has Members, or is a Figure.
	IsRow bool
	// Each says that it is an array, with one such element for each row.
	Each    bool
	Members map[string]*Shape
	Figure  *Figure
	// Once says that it is an array of one such value.
	Once bool
	// Via, if it is not nil, says that it is the entity which this link of the row leads to: deleteBook { shelf }.
	Via *Field
}

// Find returns the field that a name in an argument stands for, or nil.
//
//	"title" finds title, or else attributes { title }; "authorId" finds the link author, whose column it is
func (t *Type) Find(name string) *Field {
	if f := t.Fields.find(name); f != nil {
		return f
	}
	return t.Columns[model.Fold(name)]
}

func (fields Fields) find(name string) *Field {
	if f := fields[name]; f != nil {
		return f
	}
	if holder := fields[Attributes]; holder != nil {
		return holder.Group[name]
	}
	return nil
}

// AsObjects tells apart two fields of one name, by ending the name of the one that has objects.
//
//	list { tags } selects "tags", and single { tags { name } } selects "tags{objects}"
const AsObjects = "{objects}"

// Attributes is the group that some APIs put all of an entity's fields in, except its id.
const Attributes = "attributes"

func (t *Type) String() string { return cmp.Or(t.Name, t.Noun) }
