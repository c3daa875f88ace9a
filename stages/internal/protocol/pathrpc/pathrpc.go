// Package pathrpc is the carrier of calls that name their operation at the end of the path, such as /runs/create,
// /chat.postMessage and /shop.BookService/GetBook. The arguments are in the query and the body, and the answer is the
// whole body.
//
// One request cannot show that it is such a call: POST /books/search is common in REST. [Find] looks at them all.
package pathrpc

import (
	"errors"
	"net/http"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// A carrier has the operations below one endpoint.
type carrier struct {
	endpoint string
	// names holds those that were recorded.
	names map[string]bool
}

func (c *carrier) Split(request *evidence.Request) ([]protocol.Operation, error) {
	name, isBelow := strings.CutPrefix(request.Path, c.endpoint+"/")
	intent := protocol.REST.Intent(request)
	if !isBelow || !c.names[name] || intent == protocol.Describe {
		return nil, nil
	}
	arguments, err := argumentsOf(request)
	if err != nil {
		return nil, err
	}
	operation := protocol.Operation{Endpoint: c.endpoint, Name: name, Arguments: arguments}
	if verbOf(name) == protocol.NoVerb && request.Method == http.MethodGet {
		// GET /models/alias reads what POST /models/alias writes. With a verb, both methods call one operation.
		operation.Intent = protocol.Read
	}
	return []protocol.Operation{operation}, nil
}

// verbOf returns the verb in the last segment of a path.
func verbOf(path string) protocol.Verb {
	verb, _ := protocol.VerbIn(names.Split(path[strings.LastIndexByte(path, '/')+1:]))
	return verb
}

// argumentsOf joins the query and the body. The body wins where both have a name.
func argumentsOf(request *evidence.Request) (protocol.Input, error) {
	input := protocol.InputOf(request.Body)
	if !input.Value.Exists() && request.Body.Text != "" {
		return input, errors.New("the body is neither JSON nor a form")
	}
	if input.Value.Exists() && input.Value.Kind() != jsonview.Object {
		return input, nil
	}
	var b jsonview.Builder
	b.BeginObject()
	for name, v := range protocol.Nest(evidence.ParseQuery(request.Query)).Members() {
		if !input.Value.Get(name).Exists() {
			b.Key(name)
			b.Value(decoded(v))
		}
	}
	for name, v := range input.Value.Members() {
		b.Key(name)
		b.Value(v)
	}
	b.End()
	return protocol.Input{Value: b.Finish(), Untyped: input.Untyped || !input.Value.Exists()}, nil
}

// decoded returns the object that a value of the query spells, as in ?input={"id":7}, or else the value.
func decoded(v jsonview.Value) jsonview.Value {
	inner, err := jsonview.Parse(v.Text())
	if err != nil || inner.Kind() != jsonview.Object {
		return v
	}
	return inner
}

func (*carrier) SplitAnswer(record *evidence.Record, _ []protocol.Operation) []protocol.Answer {
	answer := protocol.REST.DecodeAnswer(record.Status, record.Response)
	if answer.Outcome.Succeeded() && saysFailure(record.Response.JSON) {
		answer.Outcome = protocol.Rejected
	}
	return []protocol.Answer{answer}
}

// saysFailure reports whether a body is an error, though its status is that of a success.
//
//	{"ok": false}, {"error": "no such book"}, {"status": "error"} and {"code": 1, "message": "no such book", "data": null}
func saysFailure(body jsonview.Value) bool {
	for _, flag := range []string{"ok", "success"} {
		if v := body.Get(flag); v.Kind() == jsonview.Bool {
			return v.Raw() == "false"
		}
	}
	if body.Get("id").Exists() {
		return false // It is a row, whose members say how the thing itself is doing.
	}
	switch failure := body.Get("error"); failure.Kind() {
	case jsonview.Object:
		return failure.First().Exists()
	case jsonview.String:
		return failure.Text() != ""
	}
	if code, isNumber := body.Get("code").Int(); isNumber && (body.Get("message").Exists() || body.Get("msg").Exists()) {
		return code != 0 && code != http.StatusOK
	}
	return failureWords[body.Get("status").Text()] || failureWords[body.Get("stat").Text()]
}

var failureWords = names.SetOf("error fail")

func (*carrier) Join(_ *evidence.Request, _ []protocol.Operation, replies []protocol.Reply) (protocol.Response, error) {
	return protocol.Response{Status: replies[0].Code, Body: replies[0].Payload}, nil
}
