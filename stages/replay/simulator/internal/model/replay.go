package model

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// These bound the work of one call. Recordings beyond them are not compared one by one.
const (
	maxBodiesCompared   = 256
	maxRecordingsRanked = 512
)

// replay answers with a recording of the same call. A read that has none gets the nearest, unless that is about another entity.
func (c *call) replay() Result {
	h := c.handler
	epoch := 0
	if c.event != nil {
		epoch = c.event.Recording.Epoch
	}
	if r := h.sameCall(c.Request, epoch); r != nil {
		return h.replayed(c.State.polled(r), step.FromSameCall, true)
	}
	if !h.Reads && !c.State.model.ReplayOnly {
		return refuse("the capture does not show what this call changes, so only the recorded requests are answered")
	}
	r, exact := h.nearest(c.Request)
	if r == nil {
		return Decline(step.NotServed, "no-call: the capture has no answer to this tool")
	}
	if !c.State.model.ReplayOnly && r.isAboutOtherThan(c.Request) {
		return refuse("the capture shows this answer only for other entities")
	}
	return h.replayed(r, step.FromOtherCall, exact)
}

// isAboutOtherThan reports whether a recording's answer repeats a key of its path for which a request has another.
// Such an answer cannot be the request's.
//
//	GET /books/7/sales => {"book_id": 7, "sold": 90} is no answer to GET /books/8/sales
func (r *Recording) isAboutOtherThan(request *Request) bool {
	for i, key := range r.Sent.Args {
		if i < len(request.Args) && request.Args[i] != key && holdsKey(r.Response.JSON, key) {
			return true
		}
	}
	return false
}

// holdsKey reports whether some member has a key. A small number may be there by chance, so its member must be named as an id is.
func holdsKey(v Value, key string) bool {
	for child := v.First(); child.Exists(); child = child.Next() {
		if holdsKey(child, key) {
			return true
		}
		isKey := child.IsScalar() && child.Text() == key
		if isKey && (!scalar.IsCounter(key) || names.IDs.HasAny(names.Split(child.Key()))) {
			return true
		}
	}
	return false
}

// replayed returns a recording's answer as it is.
func (h *Handler) replayed(r *Recording, source step.Source, exact bool) Result {
	result := Result{Replayed: cmp.Or(h.ReplayReason, UnrecordedRequest), Recording: r, Exact: exact, Handler: h, Answer: step.Answer{
		Status: r.Status, Body: r.Response, Headers: r.Headers, Source: source, Origin: r.Origin,
	}}
	if reply := h.replyFor(r.Sent); reply != nil && r.mayShowEntities() {
		result.Entities = reply.Entities
	}
	return result
}

// sameCall returns a recording of this very request: the first in an epoch, or else the last before it, or else the
// first of all. It returns nil if there is none.
func (h *Handler) sameCall(request *Request, epoch int) *Recording {
	same := h.byQuestion[h.Question(request)]
	if same == nil {
		same = h.byLine[request.Line()]
		if request.Body.Kind != evidence.NoBody || h.Bodies != (Bodies{}) {
			same = h.sameBodyInLine(same, request)
		}
	}
	if len(same) == 0 {
		return nil
	}
	at, found := searchEpoch(same, epoch)
	if !found {
		at = max(at-1, 0)
	}
	return same[at]
}

// sameBodyInLine returns the recordings that sent a request's body, given those of its line. In a long line, such as
// that of a page's beacons, the later ones are found by their hashes.
func (h *Handler) sameBodyInLine(line []*Recording, request *Request) []*Recording {
	same := withSameBody(line, request)
	if same == nil && len(line) > maxBodiesCompared {
		return withSameBody(h.byBody[bodyKeyOf(request)], request)
	}
	return same
}

// A bodyKey is shared by the requests that have one line and one body, member order aside.
type bodyKey struct {
	line, text string
	json       uint64
}

func bodyKeyOf(request *Request) bodyKey {
	if request.JSON.Exists() {
		return bodyKey{line: request.Line(), json: request.JSON.Hash()}
	}
	return bodyKey{line: request.Line(), text: request.Body.Text}
}

func withSameBody(recordings []*Recording, request *Request) []*Recording {
	var same []*Recording
	for _, r := range recordings[:min(len(recordings), maxBodiesCompared)] {
		if r.Sent.SameBody(request) {
			same = append(same, r)
		}
	}
	return same
}

// pathValueWeight makes one value of the path count for more than any number of the query's.
const pathValueWeight = 1 << 16

// nearest returns the recording that has most of the request's path values, then most of the values of its query
// and body. The earliest wins a tie. It is exact if it has them all.
func (h *Handler) nearest(request *Request) (best *Recording, exact bool) {
	comparesBodies := h.Reads && request.JSON.Exists()
	if same := h.byLine[request.Line()]; len(same) > 0 && !same[0].failed() && !comparesBodies {
		return same[0], true
	}
	bestScore := -1
	for _, r := range h.Recordings[:min(len(h.Recordings), maxRecordingsRanked)] {
		if best != nil && r.failed() {
			continue // Another call's error says nothing of this one, and is only better than no answer.
		}
		score := sharedValues(request, r.Sent)
		if comparesBodies {
			score += likeness(request.JSON, r.Sent.JSON)
		}
		if best == nil || score > bestScore || best.failed() {
			best, bestScore = r, score
		}
	}
	return best, !comparesBodies && bestScore == len(request.Args)*pathValueWeight+len(request.Pairs)
}

// likeness counts the scalars that two bodies share, less the members that only one has.
func likeness(a, b Value) (score int) {
	if a.Kind() != jsonview.Object || b.Kind() != jsonview.Object {
		if jsonview.Equal(a, b) {
			return 1
		}
		return 0
	}
	score = -a.Len() - b.Len()
	for name, v := range a.Members() {
		if other := b.Get(name); other.Exists() {
			score += 2 + likeness(v, other)
		}
	}
	return score
}

// sharedValues weighs the values of a request's path and query that a recorded one has too.
func sharedValues(request, recorded *Request) int {
	score := 0
	for i, arg := range request.Args {
		if i < len(recorded.Args) && recorded.Args[i] == arg {
			score += pathValueWeight
		}
	}
	for _, pair := range request.Pairs {
		isSame := func(other evidence.QueryPair) bool { return other.Name == pair.Name && other.Value == pair.Value }
		if slices.ContainsFunc(recorded.Pairs, isSame) {
			score++
		}
	}
	return score
}
