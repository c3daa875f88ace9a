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
		if inBody(d.Category) {
			details.Marks = append(details.Marks, report.Mark{Live: d.Pointer, Env: d.EnvPointer, Category: d.Category, ExcusedBy: d.ExcusedBy})
		}
	}
	return details
}

func inBody(category report.Category) bool {
	switch category {
	case report.Status, report.Refused, report.NotServed, report.NoTool, report.UnmappedID:
		return false
	}
	return true
}
