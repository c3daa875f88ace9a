package model

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// A Recording is one answered call of a capture, fitted to a route.
type Recording struct {
	*evidence.Record
	EvidenceID string
	// Args holds the path's parameters as written.
	Args []string
	// Sent is the request, decoded.
	Sent *Request
	// Capture is the position of the recording's capture.
	Capture int
	// Epoch is the recorded state that the call was made in: see Model.Script.
	Epoch int
	// Unexplained says that the rules do not give this answer.
	Unexplained bool
	// PinnedKeys holds the keys that the answer listed, if no rule selects them.
	PinnedKeys []string
	// Repeats holds the further recordings of this read in this state, up to the last one that had a new answer.
	Repeats []*Recording
	// Carried is the operation that the recording restates, or nil if it is a call as it was made.
	Carried *Carried
}

func (r *Recording) outcome() protocol.Outcome {
	return protocol.Of(&r.Request).DecodeAnswer(r.Status, r.Response).Outcome
}

func (r *Recording) failed() bool { return r.outcome().Failed() }

// mayShowEntities reports whether the answer is neither an error nor a pointer to another answer.
func (r *Recording) mayShowEntities() bool {
	outcome := r.outcome()
	return !outcome.Failed() && outcome != protocol.Redirected && outcome != protocol.Unchanged
}

// Record adds a recording to those that the handler can replay. Recordings come in the order they were made.
func (h *Handler) Record(r *Recording) {
	if !r.outcome().Answered() {
		return
	}
	if r.Sent == nil {
		r.Sent = Decode(&r.Request, r.Args)
	}
	if h.byLine == nil {
		h.byLine, h.byBody = map[string][]*Recording{}, map[bodyKey][]*Recording{}
	}
	line := r.Sent.Line()
	h.byLine[line] = insertByEpoch(h.byLine[line], r)
	if len(h.byLine[line]) > maxBodiesCompared && r.Sent.Body.Kind != evidence.NoBody {
		key := bodyKeyOf(r.Sent)
		h.byBody[key] = insertByEpoch(h.byBody[key], r)
	}
	h.Recordings = append(h.Recordings, r)
}

// insertByEpoch puts a recording after the others of its epoch.
func insertByEpoch(recordings []*Recording, r *Recording) []*Recording {
	if len(recordings) == 0 || recordings[len(recordings)-1].Epoch <= r.Epoch {
		return append(recordings, r) // Within one capture they come in order.
	}
	at, _ := searchEpoch(recordings, r.Epoch+1)
	return slices.Insert(recordings, at, r)
}

// searchEpoch returns where the first recording of an epoch is, or would be.
func searchEpoch(recordings []*Recording, epoch int) (at int, found bool) {
	return slices.BinarySearchFunc(recordings, epoch, func(r *Recording, epoch int) int { return cmp.Compare(r.Epoch, epoch) })
}

// Pin records the rows that a recording listed, where no rule selects them. It is for use while learning.
func (h *Handler) Pin(r *Recording, keys []string) {
	r.PinnedKeys = append([]string{}, keys...) // Not nil, even with no keys.
	h.hasPinned = true
}

// MarkUnexplained notes that the rules do not give a recording's answer. It is for use while learning.
func (h *Handler) MarkUnexplained(r *Recording) {
	r.Unexplained = true
	h.hasUnexplained = true
}
