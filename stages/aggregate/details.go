package aggregate

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

func (t *totals) details(s *step.Judged) *report.Details {
	request := func(r *evidence.Request) report.Request {
		return report.Request{Path: t.show.Text(r.Path), Query: t.show.Text(r.Query), Body: t.show.Whole(r.Body)}
	}
	details := &report.Details{
		Request: request(&s.Record.Request), Translated: request(&s.Call.Request),
		Live: t.show.Whole(s.Record.Response), Env: t.show.Whole(s.Answer.Body), Marks: []report.Mark{},
	}
	for _, d := range s.Differences {
		if d.IsInBody() {
			mark := report.Mark{Live: d.Pointer, Env: d.EnvPointer, Category: d.Category, ExcusedBy: d.ExcusedBy, Unverified: isDoubt(&d)}
			details.Marks = append(details.Marks, mark)
		}
	}
	return details
}
