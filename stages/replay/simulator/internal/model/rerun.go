package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/step"
)

// A Trial is one recorded call, made again by the rules alone.
type Trial struct {
	*Event
	// Index is the call's place in Model.Calls.
	Index int
	// Checked says that the answer was held against the recording. Reproduced says that they are alike, and Replayed
	// that the answer was the recording itself, for want of a rule.
	Checked, Reproduced, Replayed bool
	// Right says that the answer is reproduced with its headers too.
	Right bool
	// Missed holds the changes that were seen after the call, and that the rules did not make.
	Missed []Unruled

	traits []trait
}

// Rerun makes each capture's calls by the rules alone, and tells of each. It checks the answers of those that are
// served and that wanted picks. Fresh values are taken from the capture, clocks are not compared, and after each
// write the state is set right, so that one wrong rule does not hide the rest. Only a checked trial may be kept.
func (m *Model) Rerun(wanted func(*Event) bool, tell func(*Trial)) {
	var s *State
	for i, event := range m.Calls {
		if i == 0 || event.Recording.Capture != m.Calls[i-1].Recording.Capture {
			s = NewState(m)
		}
		for _, change := range event.Found {
			s.put(change.Table, change.Key, change.Row)
		}
		trial := &Trial{Event: event, Index: i, Checked: event.Handler.Withheld == "" && wanted(event)}
		s.try(trial)
		tell(trial)
	}
}

func (s *State) try(trial *Trial) {
	event, h := trial.Event, trial.Handler
	q := s.openInquiry()
	mayWrite := len(event.Changes) > 0 || h.Writes != nil
	if !trial.Checked && !mayWrite {
		if !event.Recording.failed() {
			c := &call{Env: Env{State: s, Request: event.Recording.Sent}, handler: h}
			c.noteRead() // The request alone tells these traits.
		}
		s.closeInquiry(q)
		trial.traits = q.traits
		return
	}
	before := make([]*Row, len(event.Changes))
	for i, change := range event.Changes {
		before[i] = s.Row(change.Table, change.Key)
	}
	result := s.interpret(h, event.Recording.Sent, event)
	s.closeInquiry(q)
	trial.traits, trial.Replayed = q.traits, result.Replayed != "" || slices.ContainsFunc(q.traits, trait.hasUnknownCause)
	if trial.Checked {
		trial.traits = slices.Clone(q.traits)
	}
	trial.Reproduced = trial.Checked && result.reproduces(event.Recording)
	trial.Right = trial.Reproduced && result.hasHeadersOf(event.Recording)
	written := make(map[rowID]bool, len(q.written))
	for _, id := range q.written {
		written[id] = true
	}
	for i, change := range event.Changes {
		own := written[rowID{change.Table, change.Key}]
		for _, column := range s.missedIn(change, before[i]) {
			trial.Missed = append(trial.Missed, Unruled{change.Table, column, own, []*Recording{event.Recording}})
		}
		s.put(change.Table, change.Key, s.corrected(change))
	}
}

// missedIn returns the columns in which the rules' row is not the recorded one. "" stands for the whole row.
func (s *State) missedIn(change Change, before *Row) (columns []string) {
	made := s.Row(change.Table, change.Key)
	if (made == nil) != (change.Row == nil) {
		return []string{""}
	}
	if made == nil {
		return nil
	}
	env := &Env{State: s}
	for _, name := range change.Columns {
		column := change.Table.Column(name)
		if column == nil || column.Live || IsHidden(name) {
			continue
		}
		if _, known := before.Lookup(name); before != nil && !known {
			continue // It was shown for the first time, and may not have changed.
		}
		if column.Embeds != nil {
			key := Path{name, column.Embeds.Key}
			if slices.Equal(made.Texts(key), change.Row.Texts(key)) {
				continue // A copy is brought up to date when it is shown.
			}
		}
		got, want := env.read(made, Path{name}), change.Row.Get(name)
		if !EqualButTimes(got, want) && !isAge(got) && !isAge(want) {
			columns = append(columns, name)
		}
	}
	return columns
}

// isAge reports whether a value tells the time in words, as "2 seconds ago" does. Clocks are not compared.
func isAge(v Value) bool { return v.Kind() == jsonview.String && strings.HasSuffix(v.Text(), " ago") }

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

// hasHeadersOf reports whether the result has as many links and locations as a recording, and the same totals.
func (r *Result) hasHeadersOf(recording *Recording) bool {
	return slices.Equal(headerOutline(r.Headers), headerOutline(recording.Headers))
}

func headerOutline(headers []evidence.Header) (outline []string) {
	for _, header := range headers {
		switch name := strings.ToLower(header.Name); {
		case name == "link" || name == "location":
			for range max(strings.Count(header.Value, "<"), 1) {
				outline = append(outline, name)
			}
		case strings.Contains(name, "total") || strings.Contains(name, "count"):
			outline = append(outline, name+": "+header.Value)
		}
	}
	slices.Sort(outline)
	return outline
}
