package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// Run answers a call as the package comment describes, and grades the answer. It refuses one that is graded below the
// model's Trust, and nothing then changes.
func (s *State) Run(h *Handler, request *Request) Result {
	undo, trust := &undoPoint{state: s}, s.model.Trust
	defer s.endCall()
	if trust > Assumed && (!h.Reads || h.Writes != nil) {
		undo.save()
	}
	q := s.openInquiry()
	s.doubtIgnored(q, request)
	result := s.respond(h, request)
	s.closeInquiry(q)
	if result.Outcome != step.Answered {
		return result
	}
	// A recording that is set aside from the rules holds until something is written. The demand to log in always does.
	stillHolds := result.Exact && (s.epoch == 0 && !s.taints.strayed || result.Recording.failed())
	if !q.assessed && !stillHolds {
		q.doubt(untested)
		if s.tablesOf(h, request) != nil {
			s.stray() // It is a write, which may have done otherwise in the application.
		}
	}
	if result.Replayed != "" && s.model.followsWithheld(result.Recording) {
		q.doubt(Doubt{Seen, "the answer is a recording that was made after a write which is withheld"})
	}

	grade, reasons := gradeOf(q.doubts)
	if grade < trust {
		undo.restore()
		return distrust(grade, trust, reasons[0])
	}
	result.Grade, result.Doubts = report.Grade(grade.String()), reasons
	return result
}

// respond is Run without the grade.
func (s *State) respond(h *Handler, request *Request) Result {
	request.Pairs = slices.DeleteFunc(request.Pairs, func(pair evidence.QueryPair) bool {
		return slices.Contains(s.model.CacheBusters, pair.Name)
	})
	if result, ok := s.answerAside(h, request); ok {
		return result
	}
	result := s.dispatch(h, request)
	if h == s.model.Login {
		s.noteLogin(request, &result)
	}
	return result
}

func (s *State) dispatch(h *Handler, request *Request) Result {
	if h.Carries != nil {
		return s.carry(h, request)
	}
	result := s.assess(h, request)
	if h.Table != nil {
		return result
	}
	// A replayed answer echoes the recorded call, where it should echo this one.
	if name, ok := protocol.EchoedMember(request.JSON, result.Body.JSON); ok {
		result.Body = bodyLike(&result.Body, Path{name}.Replace(result.Body.JSON, request.JSON.Get(name)))
	}
	return result
}

func (s *State) run(h *Handler, request *Request) Result {
	if h.Withheld != "" {
		return Decline(step.NotServed, h.Withheld)
	}
	if event := s.model.NextEvent(s.epoch, h, request); event != nil {
		result := s.repeat(event, request)
		s.epoch = event.Next
		return withRecording(result, h, event.Recording)
	}
	if r := s.stillTrue(h, request); r != nil {
		return withRecording(readResult(h, request), h, s.polled(r))
	}
	if moved := h.madeAt(request, s.clockReading()); moved != nil && h.Reads {
		request = moved // The rows have the capture's times, so a window that ends now must end at the state's.
	}
	putsBefore := s.puts
	result := s.interpret(h, request, nil)
	if s.puts != putsBefore {
		s.epoch = offScript
	}
	return result
}

// NextEvent returns the event that repeats a request in a recorded state, or nil.
func (m *Model) NextEvent(epoch int, h *Handler, request *Request) *Event {
	if epoch == offScript || epoch >= len(m.Script) {
		return nil
	}
	for _, event := range m.Script[epoch] {
		sent := event.Recording.Sent
		if event.Handler != h {
			continue
		}
		if sent.Line() == request.Line() && sent.SameBody(request) {
			return event
		}
		if question := h.Question(request); question != "" && question == h.Question(sent) {
			return event
		}
	}
	return nil
}

// repeat runs a recorded call by the rules, and then stores what it was seen to change, in case they missed some of it.
func (s *State) repeat(event *Event, request *Request) Result {
	result := s.interpret(event.Handler, request, event)
	for _, change := range event.Changes {
		s.put(change.Table, change.Key, s.corrected(change))
	}
	return result
}

// corrected returns the row that the rules made, with the columns that were seen to change as they were recorded.
func (s *State) corrected(change Change) *Row {
	made := s.Row(change.Table, change.Key)
	if made == nil || change.Row == nil {
		return change.Row
	}
	draft := made.Draft()
	for _, column := range change.Columns {
		draft.Set(column, change.Row.Get(column))
	}
	return s.inMainView(draft)
}

// stillTrue returns a recording of the same call that is better than the rules' answer: one made in this very state,
// or one that the rules do not explain and whose table has not changed. It returns nil if there is none.
func (s *State) stillTrue(h *Handler, request *Request) *Recording {
	unexplainedHold := h.hasUnexplained && h.Table != nil && s.changes(h.Table) == nil
	if s.epoch == offScript && !unexplainedHold {
		return nil
	}
	r := h.sameCall(request, max(s.epoch, 0))
	if r == nil || r.Response.Kind == evidence.UnrecordedBody {
		return nil
	}
	if h.Writes != nil && !r.failed() {
		return nil // The call has an effect, which only the rules can make.
	}
	if r.Epoch == s.epoch {
		return r
	}
	if unexplainedHold && r.Unexplained && r.Epoch == 0 {
		return r
	}
	return nil
}

// readResult says how the rules would answer a read, without running them.
func readResult(h *Handler, request *Request) Result {
	result := Result{Handler: h}
	reply := h.replyFor(request)
	if reply == nil {
		return result
	}
	result.View, result.Entities = h.readView(), reply.Entities
	if h.Target == PathRow {
		result.Key = request.lastArg()
	}
	return result
}

// withRecording gives a result the answer of a recording. It counts as replayed unless the rules give that answer too.
func withRecording(result Result, h *Handler, r *Recording) Result {
	if result.View == "" || r.Unexplained {
		return h.replayed(r, step.FromSameCall, true)
	}
	result.Recording, result.Exact = r, true
	result.Status, result.Body, result.Headers, result.Origin = r.Status, r.Response, r.Headers, r.Origin
	if r.failed() {
		result.View, result.Source, result.Entities = ErrorView, step.FromMissing, ""
	}
	return result
}
