package model

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/step"
)

// An API is the operations that one carrier brings to one endpoint.
type API struct {
	// Carrier is a [protocol.Carrier], or else the Resolver.
	Carrier  protocol.Splitter
	Bindings map[OperationID]*Binding
	// Resolver, if it is not nil, answers in the place of a carrier.
	Resolver Resolver
}

// Sorted returns the bindings in order of name.
func (a *API) Sorted() []*Binding {
	return slices.SortedFunc(maps.Values(a.Bindings), func(x, y *Binding) int {
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Intent, y.Intent))
	})
}

// An OperationID tells an operation from the others of its API.
type OperationID struct {
	Name   string
	Intent protocol.Intent
}

// IDOf returns an operation's id.
func IDOf(operation protocol.Operation) OperationID {
	return OperationID{operation.Name, operation.Intent}
}

// carry answers a request that carries operations. Each is restated and run, and their answers are joined. If one is
// refused, so is the request, and nothing changes.
func (s *State) carry(h *Handler, request *Request) Result {
	carrier, isCarrier := h.Carries.Carrier.(protocol.Carrier)
	if !isCarrier {
		return h.Carries.Resolver.Resolve(s, h, request)
	}
	operations, err := carrier.Split(request.Request)
	if len(operations) == 0 {
		return h.ReplayUnread(request, err)
	}
	undo := &undoPoint{state: s}
	var first Result
	replies := make([]protocol.Reply, len(operations))
	for i, operation := range operations {
		b := h.Carries.Bindings[IDOf(operation)]
		if b == nil {
			undo.restore()
			return refuse("the capture has no call of " + operation.Name)
		}
		if b.Intent.MayWrite() && len(operations) > 1 {
			undo.save()
		}
		var result Result
		result, replies[i] = s.operate(b, operation)
		if result.Outcome != step.Answered {
			undo.restore()
			return refuse(operation.Name + ": " + result.Reason)
		}
		if i == 0 {
			first = result
		}
	}
	response, err := carrier.Join(request.Request, operations, replies)
	if err != nil {
		undo.restore()
		return refuse(err.Error())
	}
	first.Status, first.Body = response.Status, response.Body
	first.Entities = response.Payload + first.Entities
	return first
}

// ReplayUnread answers a request in which the carrier found no operation. Only its own recording can.
func (h *Handler) ReplayUnread(request *Request, cause error) Result {
	if r := h.sameCall(request, 0); r != nil {
		return h.replayed(r, step.FromSameCall, true)
	}
	if cause != nil {
		return refuse(cause.Error())
	}
	return refuse("the request names no operation")
}

// operate runs one operation. The result says how it was answered, and the reply holds the answer.
func (s *State) operate(b *Binding, operation protocol.Operation) (Result, protocol.Reply) {
	if odd := b.sameOdd(operation); odd != nil {
		result := Result{Replayed: UnrecordedRequest, Recording: odd.Recording, Exact: true}
		result.Source, result.Origin = step.FromSameCall, odd.Recording.Origin
		return result, protocol.Reply{Answer: odd.Answer, Like: odd.Recording.Record}
	}
	arguments := b.Signature.Read(operation.Arguments.Value)
	if b.Digest.Applies(arguments) {
		return s.Digest(b.Digest, arguments[0])
	}
	requests, err := b.Restate(operation)
	if err != nil {
		return refuse(err.Error()), protocol.Reply{}
	}
	undo := &undoPoint{state: s}
	if len(requests) > 1 {
		undo.save() // A write to several rows is made to all or to none.
	}
	var results []Result
	for i := range requests {
		result := s.runRestated(b, &requests[i])
		if result.Outcome != step.Answered {
			undo.restore()
			return result, protocol.Reply{}
		}
		if result.Recording.Carried.Answer.Outcome.Failed() || result.Recording.failed() && len(requests) == 1 {
			undo.restore()
			return spoken(result, result.Body)
		}
		results = append(results, result)
	}
	return b.joinResults(results, arguments[0])
}

func (b *Binding) sameOdd(operation protocol.Operation) *Carried {
	at := slices.IndexFunc(b.Odd, func(odd *Carried) bool {
		recorded, sent := odd.Arguments.Value, operation.Arguments.Value
		return IsBlank(recorded) && IsBlank(sent) || jsonview.Equal(recorded, sent)
	})
	if at < 0 {
		return nil
	}
	return b.Odd[at]
}

// runRestated runs one request of a binding's route. It refuses where a route of its own would give a near answer.
func (s *State) runRestated(b *Binding, restated *evidence.Request) Result {
	if b.Handler == nil {
		return refuse("the capture shows only the answers to other arguments")
	}
	call := protocol.REST.Decode(restated)
	var keys []string
	for i, part := range b.Address {
		if part.Key != nil {
			keys = append(keys, call.Address.Written[i])
		}
	}
	for _, pair := range call.Parameters {
		if _, taken := slices.BinarySearch(b.Query, pair.Name); !taken {
			return refuse("the capture does not show what the argument " + pair.Name + " does")
		}
	}
	request := Decode(restated, keys)
	for _, name := range b.Unexplained {
		if _, sent := request.Param(name); sent && b.Handler.sameCall(request, 0) == nil {
			return refuse("no rule gives what the argument " + name + " does, so only its recorded values are answered")
		}
	}
	if member := s.untestable(b, request); member != "" && b.Handler.sameCall(request, 0) == nil {
		return refuse("the capture does not show " + member + " for every entity that the filter tests")
	}
	result := s.assess(b.Handler, request)
	if result.Outcome != step.Answered {
		return result
	}
	if result.Source == step.FromOtherCall || result.Recording.Carried == nil {
		return refuse("the capture shows only the answers to other arguments")
	}
	carried := result.Recording.Carried
	if result.Recording.failed() && carried.Answer.Outcome.Succeeded() && carried.Writes != b.Intent.MayWrite() {
		// A read's null says nothing of what a write answers, which may be false or an error.
		return refuse("there is no such entity, and the capture never shows this operation's answer to that")
	}
	return result
}

// joinResults gives the results of an operation's successful requests the operation's own layout.
func (b *Binding) joinResults(results []Result, arguments Value) (Result, protocol.Reply) {
	first := results[0]
	if !first.Body.JSON.Exists() {
		return spoken(first, first.Body)
	}
	if path := b.Output.unknown(arguments, b.Layout.Rows.Each(first.Body.JSON)); path != nil {
		return refuse("the capture does not show " + path.String() + " for every entity that is asked for"), protocol.Reply{}
	}
	payloads := make([]Value, len(results))
	for i, result := range results {
		payloads[i] = result.Body.JSON
	}
	var payload Value
	payload, first.Entities = b.Layout.Spoken(payloads, first.Entities)
	return spoken(first, protocol.BodyOf(payload, first.Body))
}

// spoken returns a result in terms of the call that was really recorded, and its payload with that call's outcome.
func spoken(result Result, payload evidence.Body) (Result, protocol.Reply) {
	carried := result.Recording.Carried
	answer := carried.Answer
	answer.Payload = payload
	result.Recording, result.Restated = carried.Recording, true
	return result, protocol.Reply{Answer: answer, Like: carried.Recording.Record}
}
