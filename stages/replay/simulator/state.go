package simulator

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A State is all that a session holds.
type State struct {
	Entities  []Entity
	Documents []Document
}

// An Entity is one row of a table.
type Entity struct {
	// Type is the template of the entity's collection, such as "/api/projects/{numeric}/tasks", and Collection is
	// that with its parents filled in.
	Type, Collection, ID string
	// Fields is an object. Names that start with "@" or hold "#" are the simulator's own: links to parents, and
	// values that only some routes show.
	Fields jsonview.Value
}

// A Document is the value of a route that has no entities, such as "/settings".
type Document struct {
	Path  string
	Value jsonview.Value
}

// State returns the whole of the session's state, in an order that depends only on the calls made.
func (s *Session) State() State { return State{} }

// SetState replaces the whole of the session's state. After an error, nothing has changed.
func (s *Session) SetState(state State) error { return nil }
