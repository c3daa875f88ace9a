package simulator

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An Origin is a state that sessions start from. It does not change, and is safe for concurrent use.
type Origin struct {
	simulator *Simulator
	state     *model.State
}

// Origin returns the session's state as it now is.
func (s *Session) Origin() *Origin { return &Origin{s.simulator, s.state.Clone()} }

// NewSession returns a session in this state. Its cost grows with the rows that are not the capture's own.
func (o *Origin) NewSession() *Session {
	session := o.simulator.NewSession()
	session.state = o.state.Clone()
	return session
}

// A Change is an entity or a document that is not as it was.
type Change struct {
	// Type and ID name an entity, and Path a document.
	Type, ID, Path string
	// Before is absent for one that is new, and After for one that is gone.
	Before, After jsonview.Value
	// Fields names those that differ, if it is neither.
	Fields []string
}

// ChangesSince compares the session with the origin that it was made from.
func (s *Session) ChangesSince(origin *Origin) (changes []Change) {
	for _, touch := range s.state.TouchedSince(origin.state) {
		change := changeTo(touch.Row())
		if touch.Before != nil {
			change.Before = fieldsOf(touch.Before)
		}
		if touch.After != nil {
			change.After = fieldsOf(touch.After)
		}
		if touch.Before != nil && touch.After != nil {
			change.Fields = differingFields(change.Before, change.After)
			if change.Fields == nil {
				continue
			}
		}
		changes = append(changes, change)
	}
	return changes
}

func changeTo(row *model.Row) Change {
	if row.Table.Document {
		return Change{Path: documentPath(row)}
	}
	return Change{Type: row.Table.Type, ID: row.Key}
}

func differingFields(before, after jsonview.Value) (names []string) {
	for _, object := range []jsonview.Value{after, before} {
		for name := range object.Members() {
			if !jsonview.Equal(before.Get(name), after.Get(name)) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
