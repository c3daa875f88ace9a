package model

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/step"
)

// Run answers a call.
//
// While a session has made only one capture's own writes, in order, its state is one that was recorded, and a call
// that was recorded in that state gets its recording. Every other call is answered by the rules.
func (s *State) Run(h *Handler, request *Request) Result {
	result := s.run(h, request)
	if id := request.JSON.Get("id"); h.Table == nil && id.Exists() && result.Body.JSON.Get("jsonrpc").Exists() {
		result.Body = bodyOf(Path{"id"}.Replace(result.Body.JSON, id), &result.Body) // JSON-RPC gives a call's id back
	}
	return result
}

func (s *State) run(h *Handler, request *Request) Result {
	if h.Withheld != "" {
		return Decline(step.NotServed, h.Withheld)
	}
	if event := s.model.Following(s.epoch, h, request); event != nil {
		result := s.repeat(event, request)
		s.epoch = event.Next
		return recorded(result, h, event.Recording)
	}
	if r := s.stillTrue(h, request); r != nil {
		result := Result{View: h.viewName(), Handler: h}
		if reply := choose(h, h.Replies, request); reply == nil {
			result.View = ""
		} else if result.Entities = reply.Entities; h.Target == PathRow {
			result.Key = request.Args[len(request.Args)-1]
		}
		return recorded(result, h, r)
	}
	puts := s.puts
	result := s.interpret(h, request, nil)
	if s.puts != puts {
		s.epoch = offScript
	}
	return result
}

// Following returns the event that repeats a request in a recorded state, or nil.
func (m *Model) Following(epoch int, h *Handler, request *Request) *Event {
	if epoch == offScript || epoch >= len(m.Script) {
		return nil
	}
	for _, event := range m.Script[epoch] {
		if sent := event.Recording.Sent; event.Handler == h && sent.Line() == request.Line() && sent.SameBody(request) {
			return event
		}
	}
	return nil
}

// stillTrue returns a recording of the same call that is better than the rules' answer: one made in this very state,
// or one that the rules do not explain and whose table has not changed.
func (s *State) stillTrue(h *Handler, request *Request) *Recording {
	untouched := h.unexplained && h.Table != nil && s.changes(h.Table) == nil
	if s.epoch == offScript && !untouched {
		return nil
	}
	r := h.sameCall(request, max(s.epoch, 0))
	switch {
	case r == nil || r.Response.Kind == evidence.UnrecordedBody:
		return nil
	case r.Status < 400 && h.Writes != nil:
		return nil // it has an effect
	case r.Epoch == s.epoch || untouched && r.Unexplained && r.Epoch == 0:
		return r
	}
	return nil
}

// recorded gives a result the answer of a recording.
func recorded(result Result, h *Handler, r *Recording) Result {
	if result.View == "" || r.Unexplained {
		return h.replayed(r, step.FromSameCall, true)
	}
	result.Recording, result.Exact = r, true
	result.Status, result.Body, result.Headers, result.Origin = r.Status, r.Response, r.Headers, r.Origin
	if r.Status >= 400 {
		result.View, result.Source, result.Entities = "missing", step.FromMissing, ""
	}
	return result
}

// repeat runs a recorded call by the rules, and then stores what it was seen to change.
func (s *State) repeat(event *Event, request *Request) Result {
	result := s.interpret(event.Handler, request, event)
	for _, change := range event.Changes {
		row := change.Row
		if made := s.Row(change.Table, change.Key); row != nil && made != nil {
			row = made.Draft()
			for _, column := range change.Columns {
				row.Set(column, change.Row.Get(column))
			}
			row = s.bake(row)
		}
		s.put(change.Table, change.Key, row)
	}
	return result
}

// Rerun makes the first capture's calls by the rules alone, and tells of each that wanted picks whether they gave its
// recorded answer. Fresh values are taken from the capture, clocks are not compared, and after each write the state is
// set right, so that one wrong rule does not hide the rest.
func (m *Model) Rerun(wanted func(*Event) bool, verdict func(event *Event, reproduced, replayed bool)) {
	s := NewState(m)
	for _, event := range m.Calls {
		check := event.Handler.Withheld == "" && wanted(event)
		if !check && len(event.Changes) == 0 && event.Handler.Writes == nil {
			continue
		}
		result := s.repeat(event, event.Recording.Sent)
		if check {
			r := event.Recording
			same := result.Outcome == step.Answered && result.Status == r.Status && sameBody(&result.Body, &r.Response)
			verdict(event, same, result.Replayed != "")
		}
	}
}

// MarkUnexplained notes that the rules do not give a recording's answer. It is for use while learning.
func (h *Handler) MarkUnexplained(r *Recording) { r.Unexplained, h.unexplained = true, true }

func sameBody(a, b *evidence.Body) bool {
	if a.JSON.Exists() && b.JSON.Exists() {
		return EqualButClocks(a.JSON, b.JSON)
	}
	return a.Text == b.Text || b.Kind == evidence.UnrecordedBody || b.Kind == evidence.CutBody
}

// EqualButClocks reports whether two values differ in nothing but the instants that their clocks name.
func EqualButClocks(a, b Value) bool {
	switch {
	case a.Raw() == b.Raw():
		return true
	case a.Kind() != b.Kind():
		return false
	case a.IsScalar():
		_, x, isClock := ParseClock(a)
		_, y, _ := ParseClock(b)
		return jsonview.Equal(a, b) || isClock && x == y && len(x.Layout) != len("2006-01-02")
	}
	y := b.First()
	for x := a.First(); x.Exists(); x, y = x.Next(), y.Next() {
		other := y
		if x.Key() != y.Key() {
			other = b.Get(x.Key())
		}
		if !y.Exists() || !EqualButClocks(x, other) {
			return false
		}
	}
	return !y.Exists()
}
