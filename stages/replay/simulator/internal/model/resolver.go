package model

import "github.com/fidelity/fidelity/stages/internal/protocol"

// A Resolver answers the requests of an API whose calls choose what is shown, as those of GraphQL do. It reads the
// tables itself, and writes through bindings.
type Resolver interface {
	protocol.Splitter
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

// Checkpoint returns a function that puts the state back as it now is. It is good until the call ends.
func (s *State) Checkpoint() (restore func()) {
	undo := &undoPoint{state: s}
	undo.save()
	return undo.restore
}

// Doubt notes why the answer to the call in flight is not confirmed. With no reason, it only says that the resolver
// has graded the answer.
func (s *State) Doubt(grade Grade, reason string) {
	if s.inquiry != nil {
		s.inquiry.assessed = true
		s.inquiry.doubt(Doubt{grade, reason})
	}
}

// Shows notes that the answer rests on a row, and so shares what doubt there is of it.
func (s *State) Shows(row *Row) {
	s.Doubt(row.Table.Drift.Grade, row.Table.Drift.Reason)
	s.readsRow(row.Table, row.Key)
}

// Repeats notes that the answer is a recording which was made in some recorded state.
func (s *State) Repeats(epoch int) {
	if s.epoch == epoch && !s.taints.strayed {
		s.Doubt(Confirmed, "")
		return
	}
	s.readsTable(nil)
	s.Doubt(inAnotherState.Grade, inAnotherState.Reason)
}

// NextNumber returns the next of a named sequence that starts after some number.
func (s *State) NextNumber(sequence string, after int64) int64 {
	next := max(s.sequences[sequence], after) + 1
	setEntry(&s.journal, &s.sequences, sequence, next)
	return next
}

// IsNew reports whether a row was not in the initial state.
func (s *State) IsNew(row *Row) bool { return row.Table.initial(row.Key) == nil }

// IsIn reports whether the state is a recorded one: see [Model.Script].
func (s *State) IsIn(epoch int) bool { return s.epoch == epoch }
