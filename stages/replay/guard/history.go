package guard

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// A history is a probe's steps so far.
type history struct{ steps []*step.Replayed }

// failedCreate returns the step that made a row of this id in the recording and none on the server, or nil.
func (h *history) failedCreate(id, noun string) *step.Replayed {
	for _, s := range slices.Backward(h.steps) {
		request := &s.Record.Request
		if endedAlike(s) || !IsWrite(request) || !protocol.Delivered(request, s.Record.Status, s.Record.Response) {
			continue
		}
		if scalar.IsCounter(id) && judge.MemoryOf(s.Probe.Memory).Routes.Noun(s.Live) != noun {
			continue
		}
		named := slices.ContainsFunc(keysOf(request), func(k key) bool { return k.value == id && (k.in == inPath || isOwnID(k.names)) })
		if !named && liveAnswer(s).shows(id, isOwnID) {
			return s
		}
	}
	return nil
}

// sharesNumber reports whether both sides have given a row of this kind the number, beside its id.
//
//	GET /issues answered "id": 40, "number": 7 and "id": 93, "number": 7, so /issues/7 is one row
func (h *history) sharesNumber(number, noun string) bool {
	return slices.ContainsFunc(h.steps, func(s *step.Replayed) bool {
		isOfKind := judge.MemoryOf(s.Probe.Memory).Routes.Noun(s.Live) == noun
		return isOfKind && liveAnswer(s).shows(number, isNumber) && envAnswer(s).shows(number, isNumber)
	})
}

// shownOnlyLive returns a step whose recorded answer has a key for which the server's has no counterpart, or nil.
//
//	POST /posts answered "slug": "tides" in the recording, and "tides-2" on the server
func (h *history) shownOnlyLive(id string) (found *step.Replayed) {
	isCounter := scalar.IsCounter(id)
	for _, s := range h.steps {
		if s.LeftOut != "" || !liveAnswer(s).shows(id, isKey) {
			continue
		}
		onBothSides := endedAlike(s) && envAnswer(s).shows(id, isKey)
		if onBothSides && !isCounter {
			return nil // Unlike a number, a word is the key of one row.
		}
		if onBothSides || endedAlike(s) && isCounter && s.Probe.Memory.KnowsLive(id) {
			continue // It is the id of another kind of row.
		}
		if !endedAlike(s) && slices.ContainsFunc(keysOf(&s.Record.Request), func(k key) bool { return k.value == id }) {
			continue // The answer only repeats what was sent, and the server's failure says nothing of it.
		}
		found = s
	}
	return found
}

// endedAlike reports whether the server answered as the application did, as far as a success or a failure goes.
func endedAlike(s *step.Replayed) bool {
	request := &s.Record.Request
	return s.Answer.Outcome == step.Answered &&
		protocol.Delivered(request, s.Record.Status, s.Record.Response) == protocol.Delivered(request, s.Answer.Status, s.Answer.Body)
}
