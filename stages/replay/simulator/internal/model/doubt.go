package model

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/stages/step"
)

// This file grades an answer: it gathers doubts while the call runs, and the weakest gives the grade.

// A Doubt is one reason why an answer is not confirmed. It names routes, members and fields, and holds no value that
// could be a credential. The zero Doubt is none.
type Doubt struct {
	Grade  Grade
	Reason string
}

// The doubts that several places have.
var (
	inAnotherState = Doubt{Seen, "the answer is a recording that was made in another state"}
	untested       = Doubt{Seen, "no hidden call has tested how this is answered"}
	tooManyParts   = Doubt{Assumed, "the request has too many parts to grade"}
)

// weaker returns the doubt of the lower grade, or d if they are alike.
func (d Doubt) weaker(other Doubt) Doubt {
	if d.Reason == "" || other.Reason != "" && other.Grade < d.Grade {
		return other
	}
	return d
}

// An inquiry gathers what bears on the grade of the call in flight. A nil one gathers nothing.
type inquiry struct {
	// doubts holds those that stand whatever the answer is, and ofRules those that a recording of the call dispels.
	doubts, ofRules []Doubt
	// traits holds those of the handler's run, and written the rows that it changed or was about to.
	traits  []trait
	written []rowID
	// fields holds the traits of what a resolver has read.
	fields []trait
	// named holds the tables whose rows the body describes, as {"tags": [{"name": "new"}]} does, and may make.
	named []*Table
	// assessed says that some handler's run was graded.
	assessed bool
}

func (s *State) openInquiry() *inquiry {
	s.inquiry, s.spareTraits = &inquiry{traits: s.spareTraits[:0]}, nil
	return s.inquiry
}

// closeInquiry ends an inquiry, whose traits are good until the next one opens.
func (s *State) closeInquiry(q *inquiry) { s.inquiry, s.spareTraits = nil, q.traits }

func (q *inquiry) doubt(d Doubt) {
	if q != nil && d.Reason != "" && !slices.Contains(q.doubts, d) {
		q.doubts = append(q.doubts, d)
	}
}

func (q *inquiry) doubtRules(d Doubt) {
	if q != nil && d.Reason != "" && !slices.Contains(q.ofRules, d) {
		q.ofRules = append(q.ofRules, d)
	}
}

// distrust refuses an answer whose grade is below the one that is trusted.
func distrust(grade, trust Grade, reason string) Result {
	return refuse("the answer would be graded " + grade.String() + ", and only " + trust.String() + " is trusted: " + reason)
}

// followsWithheld reports whether a success was recorded in a state that no session can reach.
func (m *Model) followsWithheld(r *Recording) bool {
	if r == nil || r.failed() {
		return false
	}
	first := m.FirstWithheld[r.Capture]
	return first != nil && first.Ordinal < r.Ordinal
}

func (s *State) doubtIgnored(q *inquiry, request *Request) {
	for _, name := range request.Ignored[:min(len(request.Ignored), mostTraits)] {
		if !slices.Contains(s.model.CacheBusters, name) {
			q.doubt(Doubt{Assumed, "the query name " + name + " was ignored, since no recorded call has it"})
		}
	}
	if request.BodyIgnored {
		q.doubt(Doubt{Assumed, "the body was ignored, since no recorded call has one"})
	}
}

// gradeOf returns the weakest of some doubts' grades, and their reasons with the weakest first.
func gradeOf(doubts []Doubt) (grade Grade, reasons []string) {
	const mostReasons = 8 // They must fit in a header.
	if len(doubts) == 0 {
		return Confirmed, nil
	}
	slices.SortStableFunc(doubts, func(a, b Doubt) int { return cmp.Compare(a.Grade, b.Grade) })
	for _, d := range doubts[:min(len(doubts), mostReasons)] {
		reasons = append(reasons, d.Reason)
	}
	if more := len(doubts) - mostReasons; more > 0 {
		reasons = append(reasons, "and "+plural(more, "more reason"))
	}
	return doubts[0].Grade, reasons
}

// assess runs a handler, notes the doubts of its answer, and marks the rows that a doubtful write leaves in doubt.
func (s *State) assess(h *Handler, request *Request) Result {
	q, epoch := s.inquiry, s.epoch
	if q == nil {
		return s.run(h, request)
	}
	q.assessed = true
	q.traits, q.written, q.named, q.ofRules = q.traits[:0], nil, nil, nil // A call may run several handlers.
	earlier := len(q.doubts)
	result := s.run(h, request)
	if result.Outcome != step.Answered {
		return result
	}

	isRecorded := result.Exact && result.Source != step.FromOtherCall && result.Recording.Epoch == epoch && !s.taints.strayed
	switch {
	case isRecorded:
		q.doubts = q.doubts[:earlier] // The call was recorded in this very state.
	case result.Source == step.FromOtherCall:
		q.doubt(Doubt{Assumed, "the answer is the recording of another call"})
	case result.Replayed != "" || result.Exact && len(q.traits) == 0:
		s.doubtRecording(h, result.Recording, epoch) // No rule had a part in the answer.
	case h.Reads && h.Table != nil && h.Table.Standing && h.repeatsRecording(request, &result):
		s.doubtRecording(h, h.sameCall(request, 0), epoch) // No rule keeps such a document up to date.
	case !h.Reads || !h.repeatsRecording(request, &result):
		// The answer is as good as the rules, unless it is a read that a recording bears out.
		h.track.doubt(q, h)
		for _, d := range q.ofRules {
			q.doubt(d)
		}
	}
	if h.Table != nil && !result.Recording.failed() {
		q.doubt(h.Table.Drift)
		if !isRecorded {
			s.doubtTable(h.Table, epoch)
		}
	}
	if request.Sender.Anonymous && result.Recording.Request.Sender.Authorized {
		q.doubt(Doubt{Assumed, "the call has no credential, and the recorded one had"})
	}
	if !h.Reads {
		s.taintAfter(h, &result, q.doubts)
	}
	return result
}

// doubtTable notes the fields of a table that change by no rule, for an answer that was made from its rows in an epoch.
func (s *State) doubtTable(t *Table, epoch int) {
	s.inquiry.doubt(t.Drift)
	if epoch != 0 || s.taints.strayed {
		s.inquiry.doubt(s.model.Follows[t])
	}
}

// doubtRecording notes why a recording of the same call may no longer hold.
func (s *State) doubtRecording(h *Handler, r *Recording, epoch int) {
	s.inquiry.doubt(s.taints.ofTable(h.Table))
	switch {
	case !h.Reads && !r.failed():
		s.inquiry.doubt(Doubt{Assumed, "the answer is a recording, and no rule says what the call changes"})
	case r.Epoch != epoch && !h.isSteady(r):
		s.inquiry.doubt(inAnotherState)
	}
}

// isSteady reports whether a call was recorded before any write and after some, and always had one answer.
func (h *Handler) isSteady(r *Recording) bool {
	line := h.byLine[r.Sent.Line()]
	if len(line) > maxBodiesCompared {
		return false // Those that would not be compared may have other answers.
	}
	same := withSameBody(line, r.Sent)
	if len(same) == 0 || same[0].Epoch != 0 || same[len(same)-1].Epoch == 0 {
		return false
	}
	return !slices.ContainsFunc(same, func(other *Recording) bool {
		return other.Status != r.Status || other.Response.Text != r.Response.Text
	})
}

// repeatsRecording reports whether the rules gave just the answer that this call was recorded with at the start.
func (h *Handler) repeatsRecording(request *Request, result *Result) bool {
	r := h.sameCall(request, 0)
	return r != nil && r.Status == result.Status && r.Response.Text == result.Body.Text && result.hasHeadersOf(r)
}

// doubtFill notes that a row is shown with a value that was never recorded for it.
func (s *State) doubtFill(row *Row, column *Column) {
	if s != nil && s.inquiry != nil && column != nil && !column.Live {
		s.inquiry.doubtRules(Doubt{Seen, row.Table.Name + "." + column.Name + " was never recorded for this row"})
	}
}

// Eval returns the recorded value, and notes the doubt.
func (u Unexplained) Eval(e *Env) Value {
	if e != nil && e.State != nil {
		e.State.inquiry.doubtRules(Doubt{Assumed, "no rule gives one of the values, so it is taken from a recording"})
	}
	return u.Value
}
