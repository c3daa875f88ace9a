// Package order is the first stage: it puts a probe's records in the order they were made, and marks those that
// cannot be compared.
package order

import (
	"context"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/step"
)

// Stage returns the stage. It yields every record, so that none is dropped without being counted.
func Stage() pipeline.Stage[*step.Probe, []*step.Ordered] {
	return pipeline.Stage[*step.Probe, []*step.Ordered]{Name: "order", Run: order}
}

func order(_ context.Context, probe *step.Probe) ([]*step.Ordered, error) {
	records := probe.Capture.InOrder()
	steps := make([]*step.Ordered, len(records))
	made := 0
	for i, record := range records {
		s := &step.Ordered{Probe: probe, Record: record, Position: -1, LeftOut: whyLeftOut(probe, record)}
		// A call that had no response is made all the same, since it may have changed the application.
		if s.LeftOut == "" || s.LeftOut == evidence.NoResponse {
			s.Position = made
			made++
		}
		steps[i] = s
	}
	return steps, nil
}

// whyLeftOut returns the reason that a record cannot be compared, or "".
func whyLeftOut(probe *step.Probe, record *evidence.Record) evidence.Reason {
	switch {
	case record.Unusable != "":
		return record.Unusable
	case probe.OnlyAPI && record.BrowserTraffic() != "":
		return record.BrowserTraffic()
	case record.Origin != probe.Origin && !probe.EveryOrigin:
		return evidence.OtherOrigin
	case record.Status == 0 || record.Aborted && !probe.Strict:
		return evidence.NoResponse
	}
	return ""
}
