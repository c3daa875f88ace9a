package model

import "github.com/fidelity/fidelity/stages/internal/protocol"

// A Resolver answers the requests of an API whose calls choose what is shown, as those of GraphQL do. It reads the
// tables itself, and writes through bindings.
type Resolver interface {
	Resolve(s *State, h *Handler, request *Request) Result
	// Describe says what the API offers, for an agent.
	Describe() string
}

// Perform runs the one request that a binding makes of some arguments.
func (s *State) Perform(b *Binding, arguments Value) Result {
	request, err := b.request(protocol.Operation{}, arguments)
	if err != nil {
		return refuse(err.Error())
	}
	return s.runRestated(b, &request)
}

// Checkpoint returns a function that puts the state back as it now is.
func (s *State) Checkpoint() (restore func()) {
	undo := &undoPoint{state: s}
	undo.save()
	return undo.restore
}

// IsIn reports whether the state is a recorded one: see [Model.Script].
func (s *State) IsIn(epoch int) bool { return s.epoch == epoch }
