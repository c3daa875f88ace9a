// Package jsonrpc is the carrier of calls that name a method in their body: JSON-RPC 2.0 with its batches and
// notifications, JSON-RPC 1.0, and the dialect that has "arguments" and a "tag".
package jsonrpc

import (
	"errors"
	"net/http"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// Carrier is the protocol.
var Carrier protocol.Carrier = carrier{}

type carrier struct{}

// A dialect names the members of the envelope.
type dialect struct{ arguments, id, payload string }

var (
	// standard is {"method": "m", "params": …, "id": 1}, which is answered with a "result" or an "error".
	standard = dialect{arguments: "params", id: "id", payload: "result"}
	// tagged is {"method": "m", "arguments": …, "tag": 1}. Its "result" is "success", or else the error's text.
	tagged = dialect{arguments: "arguments", id: "tag", payload: "arguments"}
)

// An envelope is what a call says besides its method and arguments.
type envelope struct {
	dialect
	callID jsonview.Value
	// notifies says that the call wants no answer.
	notifies bool
}

func envelopeOf(operation protocol.Operation) envelope {
	e, _ := operation.Envelope.(envelope)
	return e
}

func (carrier) Split(request *evidence.Request) ([]protocol.Operation, error) {
	if request.Method != http.MethodPost {
		return nil, nil
	}
	calls := partsOf(protocol.JSONOf(request.Body))
	var operations []protocol.Operation
	for _, call := range calls {
		if isCall(call) {
			operations = append(operations, operationOf(request.Path, call))
		}
	}
	if len(operations) > 0 && len(operations) < len(calls) {
		return nil, errors.New("the batch holds something that is no call of a method")
	}
	return operations, nil
}

// partsOf returns the elements of a batch, or else the one value.
func partsOf(body jsonview.Value) []jsonview.Value {
	if body.Kind() != jsonview.Array {
		return []jsonview.Value{body}
	}
	var parts []jsonview.Value
	for _, part := range body.Elements() {
		parts = append(parts, part)
	}
	return parts
}

// isCall reports whether a value states the protocol's version, or else has nothing but an envelope's members.
// {"method": "card", "amount": 5} is a payment, and {"method": "card", "id": 5} may be one.
func isCall(v jsonview.Value) bool {
	if method := v.Get("method"); method.Kind() != jsonview.String || method.Text() == "" {
		return false
	}
	if v.Get("jsonrpc").Exists() {
		return true
	}
	d := dialectOf(v)
	for name := range v.Members() {
		if name != "method" && name != d.arguments && name != d.id {
			return false
		}
	}
	if d == tagged {
		return true
	}
	return v.Get(d.arguments).Exists() && v.Get(d.id).Exists()
}

func dialectOf(call jsonview.Value) dialect {
	if !call.Get("jsonrpc").Exists() && (call.Get(tagged.arguments).Exists() || call.Get(tagged.id).Exists()) {
		return tagged
	}
	return standard
}

func operationOf(path string, call jsonview.Value) protocol.Operation {
	d := dialectOf(call)
	id := call.Get(d.id)
	name, arguments := forwarded(call.Get("method").Text(), call.Get(d.arguments))
	// Some clients repeat the name in the path, for the server's log: /rpc/shop.book.read or /rpc/shop.book/read.
	at := max(strings.LastIndexByte(name, '.'), 0)
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/"+name), "/"+name[:at]+"/"+strings.TrimPrefix(name[at:], "."))
	return protocol.Operation{
		Endpoint: path, Name: name, Arguments: protocol.Input{Value: arguments},
		Envelope: envelope{dialect: d, callID: id, notifies: d == standard && !id.Exists()},
	}
}

func (carrier) SplitAnswer(record *evidence.Record, operations []protocol.Operation) []protocol.Answer {
	body := protocol.JSONOf(record.Response)
	answers := make([]protocol.Answer, len(operations))
	for i, operation := range operations {
		e := envelopeOf(operation)
		outcome, payload := e.read(e.answerIn(body, len(operations)))
		isSilent := e.notifies && !outcome.Answered()
		if isSilent && protocol.REST.DecodeAnswer(record.Status, record.Response).Outcome.Succeeded() {
			outcome = protocol.DoneEmpty
		}
		answers[i] = protocol.Answer{Outcome: outcome, Code: record.Status, Payload: protocol.BodyOf(payload, record.Response)}
	}
	return answers
}

// answerIn finds a call's answer. Those of a batch may come in any order.
func (e envelope) answerIn(body jsonview.Value, calls int) jsonview.Value {
	if body.Kind() != jsonview.Array && calls == 1 {
		return body
	}
	for _, answer := range body.Elements() {
		if !e.notifies && jsonview.Equal(answer.Get(e.id), e.callID) {
			return answer
		}
	}
	return jsonview.Value{}
}

func (d dialect) read(answer jsonview.Value) (protocol.Outcome, jsonview.Value) {
	result, failure := answer.Get("result"), answer.Get("error")
	switch {
	case failure.Exists() && failure.Kind() != jsonview.Null:
		return protocol.Rejected, failure
	case !result.Exists():
		return protocol.Unanswered, jsonview.Value{}
	case d == tagged && result.Text() != "success":
		return protocol.Rejected, result
	}
	return protocol.Done, answer.Get(d.payload)
}

func (carrier) Join(request *evidence.Request, operations []protocol.Operation, replies []protocol.Reply) (protocol.Response, error) {
	isBatch := protocol.JSONOf(request.Body).Kind() == jsonview.Array
	response := protocol.Response{Status: replies[0].Code, Payload: "/" + envelopeOf(operations[0]).payload}
	var b jsonview.Builder
	if isBatch {
		response.Status, response.Payload = http.StatusOK, "/0"+response.Payload
		b.BeginArray()
	}
	written := 0
	for i, operation := range operations {
		e := envelopeOf(operation)
		if e.notifies && !answeredNotification(replies[i].Like) {
			continue
		}
		if replies[i].Outcome == protocol.DoneEmpty {
			return response, errors.New(operation.Name + " was recorded only as a notification, so its result is not known")
		}
		e.write(&b, replies[i])
		written++
	}
	like := replies[0].Like
	if written == 0 {
		return silence(like), nil
	}
	if isBatch {
		b.End()
	}
	response.Body = protocol.BodyOf(b.Finish(), like.Response)
	return response, nil
}

// answeredNotification reports whether a recorded call had no id and got an answer, as some servers give.
func answeredNotification(like *evidence.Record) bool {
	call := protocol.JSONOf(like.Request.Body)
	return call.Kind() == jsonview.Object && !call.Get(standard.id).Exists() && protocol.JSONOf(like.Response).Exists()
}

// silence returns the response to a request of nothing but notifications.
func silence(like *evidence.Record) protocol.Response {
	if like.Response.Kind == evidence.NoBody {
		return protocol.Response{Status: like.Status, Body: like.Response}
	}
	return protocol.Response{Status: http.StatusNoContent}
}

// write writes one answer with the members of a recorded one, such as its version.
func (e envelope) write(b *jsonview.Builder, reply protocol.Reply) {
	holder := e.payload
	if reply.Outcome.Failed() {
		holder = "error"
		if e.dialect == tagged {
			holder = "result"
		}
	}
	b.BeginObject()
	for name, v := range e.likeAnswer(reply).Members() {
		if name != holder && name != e.id {
			b.Key(name)
			b.Value(v)
		}
	}
	if reply.Payload.JSON.Exists() {
		b.Key(holder)
		b.Value(reply.Payload.JSON)
	}
	if e.callID.Exists() {
		b.Key(e.id)
		b.Value(e.callID)
	}
	b.End()
}

// likeAnswer returns a recorded answer that ended as the reply does.
func (e envelope) likeAnswer(reply protocol.Reply) jsonview.Value {
	for _, answer := range partsOf(protocol.JSONOf(reply.Like.Response)) {
		if outcome, _ := e.read(answer); outcome.Failed() == reply.Outcome.Failed() {
			return answer
		}
	}
	return jsonview.Value{}
}
