// Package carriertest checks what holds of every carrier.
package carriertest

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// Record returns a call, given its request line such as "GET /a?b=1" and its two bodies.
func Record(line, sent string, status int, answer string) *evidence.Record {
	method, target, _ := strings.Cut(line, " ")
	path, query, _ := strings.Cut(target, "?")
	return &evidence.Record{
		Request: evidence.Request{Method: method, Path: path, Query: query, Body: evidence.NewBody("application/json", sent)},
		Status:  status, Response: evidence.NewBody("application/json", answer),
	}
}

// RoundTrip splits a recorded call and joins its answers again. It fails unless the result is valid JSON that splits
// into the same outcomes. It returns the operations and the response, which are zero if the carrier declined.
func RoundTrip(t *testing.T, carrier protocol.Carrier, record *evidence.Record) ([]protocol.Operation, protocol.Response) {
	t.Helper()
	operations, err := carrier.Split(&record.Request)
	if err != nil || len(operations) == 0 {
		return nil, protocol.Response{}
	}
	answers := carrier.SplitAnswer(record, operations)
	if len(answers) != len(operations) {
		t.Fatalf("%d operations got %d answers", len(operations), len(answers))
	}
	var replies []protocol.Reply
	for _, answer := range answers {
		if !answer.Outcome.Answered() {
			return operations, protocol.Response{}
		}
		replies = append(replies, protocol.Reply{Answer: answer, Like: record})
	}
	response, err := carrier.Join(&record.Request, operations, replies)
	if err != nil {
		return operations, protocol.Response{}
	}
	if response.Body.Kind == evidence.JSONBody && evidence.NewBody("application/json", response.Body.Text).Kind != evidence.JSONBody {
		t.Fatalf("the response is not JSON: %s", response.Body.Text)
	}
	again := *record
	again.Status, again.Response = response.Status, response.Body
	for i, answer := range carrier.SplitAnswer(&again, operations) {
		if answer.Outcome.Failed() != answers[i].Outcome.Failed() {
			t.Fatalf("operation %d ended otherwise in %s", i, response.Body.Text)
		}
	}
	return operations, response
}
