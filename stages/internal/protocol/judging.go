package protocol

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// MayWrite reports whether a request may change an application.
func MayWrite(request *evidence.Request) bool { return Of(request).Intent(request).MayWrite() }

// Delivered reports whether a response is a success that holds the result itself, as a redirect does not.
func Delivered(request *evidence.Request, status int, body evidence.Body) bool {
	outcome := Of(request).DecodeAnswer(status, body).Outcome
	return outcome.Succeeded() && outcome != Redirected
}

// EndedAlike reports whether two statuses are of one class, so that their bodies speak of the same thing.
//
//	200 and 201 are; 200 and 404 are not
func EndedAlike(a, b int) bool { return a/100 == b/100 }

// AnswerBody returns a response's body as it is judged: one that has none by definition was not left out by its recorder.
func AnswerBody(request *evidence.Request, status int, body evidence.Body) evidence.Body {
	const noContent, resetContent, notModified = 204, 205, 304
	hasNone := request.Method == "HEAD" || status == noContent || status == resetContent || status == notModified
	if hasNone && body.Kind == evidence.UnrecordedBody {
		return evidence.Body{}
	}
	return body
}

// ResultMember returns the member that holds the result, if a payload is an envelope whose own id is the call's.
//
//	{"jsonrpc": "2.0", "id": 7, "result": …}
func ResultMember(payload jsonview.Value) (name string, ok bool) {
	return "result", payload.Get("jsonrpc").Exists()
}

// IsForm reports whether a body is written as a query is.
func IsForm(body evidence.Body) bool {
	return body.Kind == evidence.TextBody && strings.HasPrefix(body.MediaType, "application/x-www-form-urlencoded")
}
