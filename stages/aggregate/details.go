package aggregate

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/structure"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

func (t *totals) details(s *step.Judged) *report.Details {
	request := func(r *evidence.Request) report.Request {
		return report.Request{Path: t.show.Text(r.Path), Query: t.show.Text(r.Query), Body: t.show.Whole(r.Body)}
	}
	live, env := bodiesOf(s)
	details := &report.Details{
		Request: request(&s.Record.Request), Translated: request(&s.Call.Request),
		Live: t.show.Whole(live), Env: t.show.Whole(env), Marks: []report.Mark{},
	}
	for _, d := range s.Differences {
		if d.IsInBody() {
			mark := report.Mark{Live: d.Pointer, Env: d.EnvPointer, Category: d.Category, ExcusedBy: d.ExcusedBy, Unverified: isDoubt(&d)}
			details.Marks = append(details.Marks, mark)
		}
	}
	return details
}

// bodiesOf returns the two answers as they were judged, such as XML as objects, since the marks point into those. A text
// is kept whole, though only its changed lines were judged.
func bodiesOf(s *step.Judged) (live, env evidence.Body) {
	liveSide, envSide := s.Sides()
	if liveSide.Body.Kind != evidence.JSONBody || !structure.Of(s.Record.Response).Exists() || !structure.Of(s.Answer.Body).Exists() {
		return s.Record.Response, s.Answer.Body
	}
	return liveSide.Body, envSide.Body
}
