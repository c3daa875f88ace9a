package model

import "slices"

// This file grades the fields that a [Resolver] reads from the tables itself. Its writes are graded as any others are.

// NoteField notes that the answer shows rows of a table through a field, such as "books" or "authors.books", whose
// arguments have some traits.
func (s *State) NoteField(name string, t *Table, traits []string) {
	q := s.inquiry
	if q == nil {
		return
	}
	s.doubtTable(t, s.epoch)
	q.noteField(trait{kind: selects, name: name})
	for _, detail := range traits {
		q.noteField(trait{kind: selects, name: name, detail: detail})
	}
}

func (q *inquiry) noteField(t trait) {
	if len(q.fields) >= mostTraits {
		q.doubt(tooManyParts)
	} else if !slices.Contains(q.fields, t) {
		q.fields = append(q.fields, t)
	}
}

// AssessFields grades the fields that were noted, by the record of a handler that stands for them.
func (s *State) AssessFields(h *Handler) {
	if q := s.inquiry; q != nil {
		for _, t := range q.fields {
			q.doubt(h.track.doubtOf(t))
		}
		q.fields = nil
	}
}

// TryFields makes a trial of a recorded read. answer answers it from this state, and reports whether it was right.
func (s *State) TryFields(event *Event, answer func() bool) *Trial {
	q := &inquiry{}
	s.inquiry = q
	right := answer()
	s.inquiry = nil
	return &Trial{Event: event, Checked: true, Reproduced: right, Right: right, traits: q.fields}
}
