package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence"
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
	// Members holds the keys that the answer listed, if no rule selects them.
	Members []string
}

// Record adds a recording to those that the handler can replay. Recordings come in the order they were made.
func (h *Handler) Record(r *Recording) {
	if r.Status <= 0 {
		return
	}
	if r.Sent == nil {
		r.Sent = Decode(&r.Request, r.Args)
	}
	if h.lines == nil {
		h.lines = map[string][]*Recording{}
	}
	line := r.Sent.Line()
	at, _ := slices.BinarySearchFunc(h.lines[line], r.Epoch+1, func(r *Recording, epoch int) int { return r.Epoch - epoch })
	h.lines[line] = slices.Insert(h.lines[line], at, r)
	h.Recordings = append(h.Recordings, r)
}

// Pin records the rows that a recording listed, where no rule selects them.
func (h *Handler) Pin(r *Recording, keys []string) {
	r.Members, h.pinned = append([]string{}, keys...), true
}

// sameCall returns the recording of this very request that was made last, at or before an epoch; or else the first.
func (h *Handler) sameCall(request *Request, epoch int) *Recording {
	const maxBodies = 256
	line := h.lines[request.Line()]
	if request.Body.Kind != evidence.NoBody || h.Bodies != (Bodies{}) {
		var same []*Recording
		for _, r := range line[:min(len(line), maxBodies)] {
			if r.Sent.SameBody(request) {
				same = append(same, r)
			}
		}
		line = same
	}
	if len(line) == 0 {
		return nil
	}
	at, found := slices.BinarySearchFunc(line, epoch, func(r *Recording, epoch int) int { return r.Epoch - epoch })
	if !found {
		at = max(at-1, 0)
	}
	return line[at]
}

// nearest returns the recording that has most of the request's path values, then most of its query values. The
// earliest wins a tie. It is exact if it has them all.
func (h *Handler) nearest(request *Request) (best *Recording, exact bool) {
	const maxRanked, pathWeight = 512, 1 << 16
	if line := h.lines[request.Line()]; len(line) > 0 && line[0].Status < 400 {
		return line[0], true
	}
	bestScore := -1
	for _, r := range h.Recordings[:min(len(h.Recordings), maxRanked)] {
		score := 0
		if r.Status >= 400 && best != nil {
			continue // another call's error says nothing of this one
		}
		for i, arg := range request.Args {
			if i < len(r.Sent.Args) && r.Sent.Args[i] == arg {
				score += pathWeight
			}
		}
		for _, pair := range request.Pairs {
			if slices.ContainsFunc(r.Sent.Pairs, func(p evidence.QueryPair) bool { return p.Name == pair.Name && p.Value == pair.Value }) {
				score++
			}
		}
		if score > bestScore || best.Status >= 400 {
			best, bestScore = r, score
		}
	}
	return best, bestScore == len(request.Args)*pathWeight+len(request.Pairs)
}
