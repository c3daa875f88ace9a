// Package observed makes an environment's answer of an exchange with an application whose state is not known.
package observed

import (
	"errors"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/step"
)

// ErrOtherOrigin is a session's answer to a call that a replay left out of its twin. The step is then left out here too.
var ErrOtherOrigin = errors.New("the call is to another origin than the application's")

// Answer returns a record's response. origin is the application's.
func Answer(record *evidence.Record, origin string) step.Answer {
	return step.Answer{
		Status: record.Status, Body: record.Response, Headers: record.Headers, Origin: origin,
		Entities: entitiesIn(record.Response.JSON), Start: record.Start, Duration: record.Duration,
		BareID: answersBareID(record),
	}
}

// answersBareID reports whether a call is a create that answers one bare number or word, which is then the new id.
func answersBareID(record *evidence.Record) bool {
	speaks := protocol.Of(&record.Request)
	answer := speaks.DecodeAnswer(record.Status, record.Response)
	return speaks.Intent(&record.Request) == protocol.Submit && answer.Outcome == protocol.Created && answer.Payload.JSON.IsScalar()
}

// entitiesIn returns the pointer of an envelope's only object or array of objects, or the root.
func entitiesIn(body jsonview.Value) string {
	var found []string
	for key, member := range body.Members() {
		if key == "id" || key == "uuid" || key == "guid" {
			return ""
		}
		if member.Kind() == jsonview.Array && member.First().Kind() == jsonview.Object || member.Get("id").Exists() {
			found = append(found, key)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return "/" + jsonview.EscapeToken(found[0])
}
