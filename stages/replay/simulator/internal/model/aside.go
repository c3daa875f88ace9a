package model

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/step"
)

// A login says whether a session's client has made the call that logs it in. It matters only where that call is all
// that shows it, as with a cookie.
type login uint8

const (
	loginUnknown login = iota
	loginAhead
	loginDone
)

// ExpectLogin tells a new state whether its client is going to make the model's Login call. One that is not has
// logged in before.
func (s *State) ExpectLogin(ahead bool) {
	s.login = loginDone
	if ahead {
		s.login = loginAhead
	}
}

// noteLogin takes in the result of a call to the Login route. One that the model refused counts as a success, or else
// a password that was never recorded would shut the client out of every route.
func (s *State) noteLogin(request *Request, result *Result) {
	if !protocol.Of(request.Request).DecodeAnswer(result.Status, result.Body).Outcome.Failed() {
		s.login = loginDone
		s.markChanged()
	}
}

// isLoggedOut reports whether a request gets the answer that was recorded before the login. A client of which nothing
// is known, such as an agent, counts as logged in.
func (s *State) isLoggedOut(sender evidence.Sender) bool {
	return s.login == loginAhead || s.login == loginUnknown && sender.Anonymous
}

// answerAside gives the recordings that the rules were not learned from: the answer to a client that has not logged
// in, and those in other media types.
func (s *State) answerAside(h *Handler, request *Request) (Result, bool) {
	if h.Challenge != nil && s.isLoggedOut(request.Sender) {
		return h.replayed(h.Challenge, step.FromSameCall, true), true
	}
	for _, other := range h.Alternatives {
		if !other.IsAskedFor(request.Sender) {
			continue
		}
		if r := other.Handler.sameCall(request, 0); r != nil {
			return other.Handler.replayed(r, step.FromSameCall, true), true
		}
		return refuse("the capture does not show the answer to this call as " + other.MediaType), true
	}
	return Result{}, false
}

// An Alternative holds a route's answers in another media type than its usual one.
//
//	GET /report gives JSON, and with Accept: text/csv a table
type Alternative struct {
	// Accept is the header that asked for them.
	Accept, MediaType string
	Handler           *Handler
}

// IsAskedFor reports whether a client wants this type rather than the usual one.
func (a *Alternative) IsAskedFor(sender evidence.Sender) bool {
	return sender.Prefers(a.MediaType) || sender.Accept == a.Accept
}
