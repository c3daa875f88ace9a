// Package trpc is the carrier of tRPC's calls. A query is a GET with its input in the URL, and a mutation is a POST.
//
//	GET /trpc/book.get?input={"id":7}  =>  {"result": {"data": …}}
//	GET /trpc/book.get,book.list?batch=1&input={"0":{"id":7}}  =>  [{"result": {"data": …}}, {"error": …}]
package trpc

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

type carrier struct{ endpoint string }

// Find returns a carrier for each endpoint at which some answer has tRPC's envelope.
func Find(records []*evidence.Record) (carriers []protocol.Carrier) {
	found := map[string]bool{}
	for _, record := range records {
		answer := record.Response.JSON
		if isBatch(&record.Request) {
			answer = answer.First()
		} else if parameter(&record.Request, "input") == "" {
			continue // The envelope alone is too common to tell.
		}
		if answer.Len() != 1 || !answer.Get("result").Get("data").Exists() {
			continue
		}
		if endpoint, _ := splitPath(record.Request.Path); !found[endpoint] {
			found[endpoint] = true
			carriers = append(carriers, carrier{endpoint})
		}
	}
	return carriers
}

func splitPath(path string) (endpoint, procedures string) {
	at := strings.LastIndexByte(path, '/')
	return path[:max(at, 0)], evidence.DecodeSegment(path[at+1:])
}

func parameter(request *evidence.Request, name string) string {
	for _, pair := range evidence.ParseQuery(request.Query) {
		if pair.Name == name {
			return pair.Value
		}
	}
	return ""
}

func isBatch(request *evidence.Request) bool { return parameter(request, "batch") == "1" }

func (c carrier) Split(request *evidence.Request) ([]protocol.Operation, error) {
	endpoint, procedures := splitPath(request.Path)
	intent := protocol.REST.Intent(request)
	if endpoint != c.endpoint || procedures == "" || intent != protocol.Read && intent != protocol.Submit {
		return nil, nil
	}
	input, text := request.Body.JSON, request.Body.Text
	if intent == protocol.Read {
		text = parameter(request, "input")
		input, _ = jsonview.Parse(text) // It is absent if it is not JSON.
	}
	if text != "" && !input.Exists() {
		return nil, errors.New("the input is not JSON")
	}
	var operations []protocol.Operation
	batched := isBatch(request)
	for i, name := range strings.Split(procedures, ",") {
		arguments := input
		if batched {
			arguments = input.Get(strconv.Itoa(i))
		}
		operations = append(operations, protocol.Operation{
			Endpoint: endpoint, Name: name, Intent: intent, Arguments: protocol.Input{Value: argumentsOf(arguments)},
		})
	}
	return operations, nil
}

// argumentsOf returns an input as arguments. A lone value is the first by position.
func argumentsOf(input jsonview.Value) jsonview.Value {
	if isTyped(input) {
		input = input.Get("json")
	}
	if !input.Exists() || input.Kind() == jsonview.Null {
		return jsonview.Value{}
	}
	if input.Kind() == jsonview.Object {
		return input
	}
	var b jsonview.Builder
	b.BeginArray()
	b.Value(input)
	b.End()
	return b.Finish()
}

func (carrier) SplitAnswer(record *evidence.Record, operations []protocol.Operation) []protocol.Answer {
	answers := make([]protocol.Answer, len(operations))
	batched := isBatch(&record.Request)
	for i := range operations {
		answer := record.Response.JSON
		if batched {
			answer = answer.Index(i)
		}
		answers[i] = answerOf(answer, record)
	}
	return answers
}

func answerOf(answer jsonview.Value, record *evidence.Record) protocol.Answer {
	if result := answer.Get("result"); result.Exists() {
		data := result.Get("data")
		if isTyped(data) {
			data = data.Get("json")
		}
		return protocol.Answer{Outcome: protocol.Done, Code: http.StatusOK, Payload: protocol.BodyOf(data, record.Response)}
	}
	failure := answer.Get("error")
	if !failure.Exists() {
		return protocol.Answer{}
	}
	status := record.Status
	for _, pointer := range []string{"/data/httpStatus", "/json/data/httpStatus"} {
		if stated, ok := failure.At(pointer).Int(); ok {
			status = int(stated) // The response's own status is that of the whole batch.
		}
	}
	return protocol.Answer{Outcome: protocol.Rejected, Code: status, Payload: protocol.BodyOf(failure, record.Response)}
}

func (carrier) Join(request *evidence.Request, _ []protocol.Operation, replies []protocol.Reply) (protocol.Response, error) {
	response := protocol.Response{Status: replies[0].Code, Payload: "/result/data"}
	if typedData(replies[0].Like).Exists() {
		response.Payload += "/json"
	}
	var b jsonview.Builder
	if isBatch(request) {
		response.Payload = "/0" + response.Payload
		b.BeginArray()
	}
	for _, reply := range replies {
		if reply.Code != replies[0].Code {
			response.Status = http.StatusMultiStatus
		}
		write(&b, reply)
	}
	if isBatch(request) {
		b.End()
	}
	response.Body = protocol.BodyOf(b.Finish(), replies[0].Like.Response)
	return response, nil
}

func write(b *jsonview.Builder, reply protocol.Reply) {
	b.BeginObject()
	defer b.End()
	if reply.Outcome.Failed() {
		b.Key("error")
		b.Value(reply.Payload.JSON)
		return
	}
	b.Key("result")
	b.BeginObject()
	defer b.End()
	if !reply.Payload.JSON.Exists() {
		return
	}
	b.Key("data")
	if typedData(reply.Like).Exists() {
		writeTyped(b, reply.Payload.JSON, reply.Like)
	} else {
		b.Value(reply.Payload.JSON)
	}
}
