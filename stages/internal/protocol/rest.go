package protocol

import (
	"net/http"
	"strings"

	"github.com/fidelity/fidelity/evidence"
)

// A Protocol turns HTTP into calls and answers, and back. The method is the intent, the path is the address, the query
// holds the parameters, the body is the input and the status is the outcome.
type Protocol struct{}

// REST is the only Protocol. Others, such as JSON-RPC, ride on it: see [Carrier].
var REST Protocol

// Of returns the protocol that a request speaks, which is always [REST].
func Of(*evidence.Request) Protocol { return REST }

// Intent is Decode(request).Intent, for callers that need no more.
func (Protocol) Intent(request *evidence.Request) Intent {
	switch request.Method {
	case http.MethodGet:
		return Read
	case http.MethodHead, http.MethodOptions:
		return Describe
	case http.MethodPost:
		return Submit
	case http.MethodPut:
		return Replace
	case http.MethodPatch:
		return Amend
	case http.MethodDelete:
		return Remove
	}
	return Unstated
}

// Decode says what a request asks for.
func (p Protocol) Decode(request *evidence.Request) Call {
	call := Call{Operation: request.Operation(), Intent: p.Intent(request), Address: splitPath(request.Path), Input: InputOf(request.Body)}
	if request.Query != "" {
		call.Parameters = evidence.ParseQuery(request.Query)
	}
	return call
}

// splitPath returns a path's segments, less one trailing slash or ".json".
func splitPath(path string) (address Address) {
	text := strings.TrimPrefix(path, "/")
	for _, suffix := range [...]string{"/", ".json"} {
		before, found := strings.CutSuffix(text, suffix)
		if found && before != "" && !strings.HasSuffix(before, "/") {
			text, address.Suffix = before, suffix
			break
		}
	}
	address.Written = strings.Split(text, "/")
	address.Parts = address.Written
	if !strings.Contains(text, "%") {
		return address
	}
	address.Parts = make([]string, len(address.Written))
	for i, segment := range address.Written {
		address.Parts[i] = evidence.DecodeSegment(segment)
	}
	return address
}

var methods = map[Intent]string{
	Read: http.MethodGet, Describe: http.MethodHead, Submit: http.MethodPost,
	Replace: http.MethodPut, Amend: http.MethodPatch, Remove: http.MethodDelete,
}

// Encode returns a request that decodes to the call.
func (Protocol) Encode(call Call) evidence.Request {
	pairs := make([]string, len(call.Parameters))
	for i, pair := range call.Parameters {
		pairs[i] = pair.Raw
	}
	request := evidence.Request{
		Method: methods[call.Intent],
		Path:   "/" + strings.Join(call.Address.Written, "/") + call.Address.Suffix,
		Query:  strings.Join(pairs, "&"),
	}
	if call.Input.Value.Exists() {
		request.Body = evidence.JSONBodyOf(call.Input.Value)
	}
	return request
}

// DecodeAnswer says what a response means. A status of 0 stands for a call that got none.
func (Protocol) DecodeAnswer(status int, body evidence.Body) Answer {
	return Answer{Outcome: outcomeOf(status), Code: status, Payload: body}
}

func outcomeOf(status int) Outcome {
	switch status {
	case http.StatusOK:
		return Done
	case http.StatusCreated:
		return Created
	case http.StatusNoContent:
		return DoneEmpty
	case http.StatusNotModified:
		return Unchanged
	case http.StatusUnauthorized:
		return Unauthenticated
	case http.StatusForbidden:
		return Forbidden
	case http.StatusNotFound:
		return NotFound
	case http.StatusMethodNotAllowed:
		return Unsupported
	case http.StatusConflict, http.StatusPreconditionFailed:
		return Conflict
	case http.StatusGone:
		return Gone
	case http.StatusUnsupportedMediaType:
		return WrongFormat
	case http.StatusTooManyRequests:
		return Throttled
	}
	return outcomeOfClass(status)
}

func outcomeOfClass(status int) Outcome {
	switch {
	case status <= 0:
		return Unanswered
	case status < 200:
		return Pending
	case status < 300:
		return DoneOtherwise
	case status < 400:
		return Redirected
	case status < 500:
		return Rejected
	}
	return Broken
}

// usualStatus returns the lowest status that has an outcome.
func usualStatus(outcome Outcome) int {
	for status := http.StatusContinue; status <= http.StatusInternalServerError; status++ {
		if outcomeOf(status) == outcome {
			return status
		}
	}
	return 0
}

// EncodeAnswer returns the response that gives an answer to a request.
func (Protocol) EncodeAnswer(_ *evidence.Request, answer Answer) (int, evidence.Body) {
	if answer.Code == 0 {
		return usualStatus(answer.Outcome), answer.Payload
	}
	return answer.Code, answer.Payload
}
