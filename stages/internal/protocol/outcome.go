package protocol

import (
	"net/http"

	"github.com/fidelity/fidelity/evidence"
)

// An Outcome is how a call ended.
type Outcome uint8

// The outcomes, in three runs: neither a success nor a failure, the successes from Done, and the failures from Rejected.
const (
	// Unanswered is a call that got no response.
	Unanswered Outcome = iota
	// Pending is an interim response, such as a switch to another protocol.
	Pending
	// Unchanged says that the answer which the client holds is still right.
	Unchanged

	// Done is the plain success.
	Done
	// Created says that the call made something new.
	Created
	// DoneEmpty says that there is nothing to show.
	DoneEmpty
	// DoneOtherwise is any other success, such as work that was queued.
	DoneOtherwise
	// Redirected says that the answer is at another address.
	Redirected

	// Rejected is a fault of the request that no other outcome names, such as a bad value.
	Rejected
	// Unauthenticated asks the client to log in.
	Unauthenticated
	// Forbidden refuses this client. Some applications say it of what is not there.
	Forbidden
	// NotFound says that nothing is at the address.
	NotFound
	// Gone says that what was at the address has been removed.
	Gone
	// Unsupported says that the address does not take this intent.
	Unsupported
	// Conflict says that the state is not as the call requires.
	Conflict
	// WrongFormat says that the input's media type is not taken.
	WrongFormat
	// Throttled asks the client to come back later.
	Throttled
	// Broken is a fault of the server.
	Broken
)

// Answered reports whether there was a response at all.
func (o Outcome) Answered() bool { return o != Unanswered }

// Succeeded reports whether the call did what it asked.
func (o Outcome) Succeeded() bool { return o >= Done && o < Rejected }

// Failed reports whether the answer is an error.
func (o Outcome) Failed() bool { return o >= Rejected }

// Delivered reports whether a response is a success that holds the result. A redirect only points to it.
func Delivered(request *evidence.Request, status int, body evidence.Body) bool {
	outcome := Of(request).DecodeAnswer(status, body).Outcome
	return outcome.Succeeded() && outcome != Redirected
}

// EndedAlike reports whether two statuses are of one class, so that their bodies speak of the same thing.
//
//	200 and 201 are; 200 and 404 are not
func EndedAlike(a, b int) bool { return a/100 == b/100 }

// AnswerBody returns a response's body as it is judged. Where HTTP allows no body, one that the recording lacks counts
// as empty rather than as unknown.
//
//	a 204, or the answer to a HEAD
func AnswerBody(request *evidence.Request, status int, body evidence.Body) evidence.Body {
	if body.Kind != evidence.UnrecordedBody {
		return body
	}
	hasNone := status == http.StatusNoContent || status == http.StatusResetContent || status == http.StatusNotModified
	if hasNone || request.Method == http.MethodHead {
		return evidence.Body{}
	}
	return body
}
