// Package model holds what a capture shows of an application, and the interpreter that answers calls from it.
package model

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/step"
)

// A Model is a learned application.
type Model struct {
	Router     *evidence.Router
	Handlers   []*Handler
	Origin     string
	Issued     map[string]bool
	ReplayOnly bool
}

// Bodies is the kinds of request body that a handler takes.
type Bodies struct{ Object, Array, Text bool }

// A Handler answers one route.
type Handler struct {
	Withheld   string
	Reads      bool
	Bodies     Bodies
	Recordings []*Recording
	lines      map[string][]*Recording
	exemplar   *Recording
}

// NewReplay returns a handler that only replays.
func NewReplay(method string) *Handler {
	sends := method == "POST" || method == "PUT" || method == "PATCH"
	return &Handler{Reads: !sends && method != "DELETE", Bodies: Bodies{Object: sends}}
}

// Describe says what the handler does.
func (h *Handler) Describe() string { return "Replays a recorded answer." }

// A Result is an answer and how it came about.
type Result struct {
	step.Answer
	View, Replayed, Key string
	Exact               bool
	Recording           *Recording
}

// Collection names the collection that the answer is about.
func (r *Result) Collection(path string) (template, collection string) { return path, path }

// Decline returns the result of a call that is not answered.
func Decline(outcome step.Outcome, reason string) Result {
	return Result{Answer: step.Answer{Outcome: outcome, Reason: reason}}
}

// A State is one session's changes.
type State struct{ model *Model }

// NewState returns the initial state.
func NewState(m *Model) *State { return &State{m} }

// Holds reports whether id is a key.
func (s *State) Holds(string) bool { return false }

// Size estimates the changes' bytes.
func (s *State) Size() int { return 0 }

// Run answers a call.
func (s *State) Run(h *Handler, request *Request) Result {
	r, exact, source := h.sameCall(request, 0), true, step.FromSameCall
	if r == nil {
		source = step.FromOtherCall
		if r, exact = h.nearest(request); r == nil {
			return Decline(step.NotServed, "no-call: the capture has no answer to this tool")
		}
	}
	return Result{Recording: r, Exact: exact, Answer: step.Answer{Status: r.Status, Body: r.Response, Headers: r.Headers, Source: source, Origin: r.Origin}}
}
