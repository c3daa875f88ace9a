package model

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/step"
)

// Rerun makes the first capture's calls by the rules alone, and tells of each that wanted picks whether they gave its
// recorded answer. Fresh values are taken from the capture, clocks are not compared, and after each write the state is
// set right, so that one wrong rule does not hide the rest.
func (m *Model) Rerun(wanted func(*Event) bool, verdict func(event *Event, reproduced, replayed bool)) {
	s := NewState(m)
	for _, event := range m.Calls {
		isChecked := event.Handler.Withheld == "" && wanted(event)
		mayWrite := len(event.Changes) > 0 || event.Handler.Writes != nil
		if !isChecked && !mayWrite {
			continue
		}
		result := s.repeat(event, event.Recording.Sent)
		if isChecked {
			verdict(event, result.reproduces(event.Recording), result.Replayed != "")
		}
	}
}

// reproduces reports whether the result has a recording's status and body.
func (r *Result) reproduces(recording *Recording) bool {
	if r.Outcome != step.Answered || r.Status != recording.Status {
		return false
	}
	want := &recording.Response
	if r.Body.JSON.Exists() && want.JSON.Exists() {
		return EqualButTimes(r.Body.JSON, want.JSON)
	}
	if want.Kind == evidence.UnrecordedBody || want.Kind == evidence.CutBody {
		return true // There is nothing to hold it against.
	}
	return r.Body.Text == want.Text
}
