package protocol

// An Outcome is how a call ended.
type Outcome uint8

// The outcomes that are neither a success nor a failure.
const (
	// Unanswered is a call that got no response.
	Unanswered Outcome = iota
	// Pending is an interim response, such as a switch to another protocol.
	Pending
	// Unchanged says that the answer which the client holds is still right.
	Unchanged
)

// The successes.
const (
	// Done is the plain success.
	Done Outcome = iota + 10
	// Created says that the call made something new.
	Created
	// DoneEmpty says that there is nothing to show.
	DoneEmpty
	// DoneOtherwise is any other success, such as work that was queued.
	DoneOtherwise
	// Redirected says that the answer is at another address.
	Redirected
)

// The failures.
const (
	// Rejected is a fault of the request that no other outcome names, such as a bad value.
	Rejected Outcome = iota + 20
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
func (o Outcome) Succeeded() bool {
	switch o {
	case Done, Created, DoneEmpty, DoneOtherwise, Redirected:
		return true
	}
	return false
}

// Failed reports whether the answer is an error.
func (o Outcome) Failed() bool {
	switch o {
	case Unanswered, Pending, Unchanged:
		return false
	}
	return !o.Succeeded()
}
