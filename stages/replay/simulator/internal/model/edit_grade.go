package model

import (
	"slices"

	"github.com/fidelity/fidelity/stages/report"
)

// Ask runs a learned handler as a part of the editor's call. Only the whole call is graded.
func (e *Editor) Ask(h *Handler, request *Request) Result {
	s := e.undo.state
	if !h.Reads || h.Writes != nil {
		e.Save()
	}
	e.asked = true
	s.doubtIgnored(s.inquiry, request)
	return s.respond(h, request)
}

// Overrule notes that the call gets an answer which a learned handler would not give.
func (e *Editor) Overrule() {
	e.undo.state.inquiry.doubt(Doubt{Assumed, "a handler answered a call that the learned one refused, and states no grade"})
}

// Finish ends the call with a result, and grades it as [State.Run] does. at is where the handler is written. stated is
// the grade that its author gives it, or nil. That takes the place of the call's own doubts, but not of those that
// earlier calls left with the rows that it read.
func (e *Editor) Finish(result Result, at string, stated *Grade) Result {
	s := e.undo.state
	q := s.inquiry
	s.inquiry = nil
	defer s.endCall()
	switch {
	case stated != nil:
		e.forgetOwnDoubts(q)
		if *stated < Confirmed {
			q.doubt(Doubt{*stated, "the handler at " + at + " is graded so"})
		}
	case !e.asked:
		q.doubt(Doubt{Assumed, "the handler at " + at + " answered, and states no grade"})
	case !q.assessed:
		q.doubt(untested)
	}
	grade, reasons := gradeOf(q.doubts)
	if trust := s.model.Trust; grade < trust {
		e.Undo()
		return distrust(grade, trust, reasons[0])
	}
	if grade < Confirmed {
		for _, id := range s.journal.written {
			s.taints.addRow(id, Doubt{grade, "it rests on rows that the handler at " + at + " left in doubt"})
		}
	}
	result.Grade, result.Doubts = report.Grade(grade.String()), reasons
	return result
}

// forgetOwnDoubts keeps only those that were with the state before the call.
func (e *Editor) forgetOwnDoubts(q *inquiry) {
	s := e.undo.state
	if e.undo.saved != nil {
		s.taints.journal.rewind(e.undo.saved.taints.journal)
		s.taints = e.undo.saved.taints
	}
	q.doubts = slices.DeleteFunc(q.doubts, func(d Doubt) bool {
		return !hasDoubt(s.taints.some, d) && !hasDoubt(s.taints.every, d) && !hasDoubt(s.taints.rows, d)
	})
}

func hasDoubt[K comparable](doubts map[K]Doubt, d Doubt) bool {
	for _, held := range doubts {
		if held == d {
			return true
		}
	}
	return false
}
