package protocol

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Carrier is a protocol whose requests carry named operations, as JSON-RPC does. It knows only the envelope.
// What an operation does, and what its arguments mean, is learned.
type Carrier interface {
	Splitter
	// SplitAnswer returns a recorded answer to each of the operations that Split found in the record's request.
	// A failure is Rejected unless the protocol says more, and an operation with no answer is Unanswered.
	SplitAnswer(record *evidence.Record, operations []Operation) []Answer
	// Join returns the response that gives each operation its reply. An error refuses the whole request.
	Join(request *evidence.Request, operations []Operation, replies []Reply) (Response, error)
}

// A Splitter finds the operations in requests.
type Splitter interface {
	// Split returns the operations of a request, in order. It returns none for a request of another protocol, and an
	// error for one of its own that it cannot read.
	Split(request *evidence.Request) ([]Operation, error)
}

// An Operation is one named call with its arguments.
type Operation struct {
	// Endpoint is the path that the operations of one API share, such as "/rpc".
	Endpoint string
	// Name tells the operation from the others of its endpoint, such as "book.get".
	Name string
	// Intent is Read or Submit if the protocol declares whether the operation writes, and otherwise Unstated.
	Intent Intent
	// Arguments is an object, or an array if they are given by position. It is absent if there are none.
	Arguments Input
	// Parameters go to the operation's handler as they are, beside those that are made from the arguments.
	Parameters []evidence.QueryPair
	// Envelope is the carrier's own: what it needs to find and to write this operation's answer.
	Envelope any
}

// A Reply is an answer that was made for an operation.
type Reply struct {
	Answer
	// Like is a recorded call that got such an answer. It shows the status and the envelope. It is never nil.
	Like *evidence.Record
}

// A Response is the replies to a request's operations, in their envelope.
type Response struct {
	Status int
	Body   evidence.Body
	// Payload is the JSON Pointer of the first operation's payload in the body.
	Payload string
}

// BodyOf returns a value as a body of a recorded one's media type. An absent value gives no body.
func BodyOf(v jsonview.Value, like evidence.Body) evidence.Body {
	if !v.Exists() {
		return evidence.Body{MediaType: like.MediaType}
	}
	return evidence.Body{Kind: evidence.JSONBody, MediaType: like.MediaType, Text: v.Raw(), JSON: v}
}

// JSONOf returns a body's JSON, whatever its media type says. It is absent if the body is not JSON.
func JSONOf(body evidence.Body) jsonview.Value {
	if body.Kind != evidence.TextBody {
		return body.JSON
	}
	v, err := jsonview.Parse(body.Text)
	if err != nil {
		return jsonview.Value{}
	}
	return v
}
