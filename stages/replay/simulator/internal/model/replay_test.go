package model

import (
	"fmt"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func TestACallIsNotSteadyForWantOfLooking(t *testing.T) {
	var h Handler
	for epoch := range maxBodiesCompared + 1 {
		answer := evidence.Body{Kind: evidence.TextBody, Text: fmt.Sprint(epoch == maxBodiesCompared)}
		h.Record(&Recording{Epoch: epoch, Record: &evidence.Record{Status: 200, Request: evidence.Request{Method: "GET", Path: "/done"}, Response: answer}})
		if steady, want := h.isSteady(h.Recordings[0]), epoch > 0 && epoch < maxBodiesCompared; steady != want {
			t.Fatalf("after %d recordings, steady is %v", epoch+1, steady)
		}
	}
}

func TestEveryRequestOfALongLineFindsItsRecording(t *testing.T) {
	const calls = maxBodiesCompared + 10
	beacon := func(format string, n int) evidence.Request {
		text := fmt.Sprintf(format, n)
		return evidence.Request{Method: "POST", Path: "/track", Body: evidence.Body{Kind: evidence.JSONBody, Text: text, JSON: parse(t, text)}}
	}
	var h Handler
	for n := range calls {
		h.Record(&Recording{Record: &evidence.Record{Status: 200, Request: beacon(`{"event":"view","page":%d}`, n)}})
	}
	for n, want := range append(h.Recordings, nil) { // The last was never sent.
		request := beacon(`{"page":%d,"event":"view"}`, n)
		if h.sameCall(Decode(&request, nil), 0) != want {
			t.Errorf("page %d finds another recording than its own", n)
		}
	}
}
