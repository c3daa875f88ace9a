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
	steps, made := make([]*step.Ordered, len(records)), 0
	for i, record := range records {
		s := &step.Ordered{Probe: probe, Record: record, Position: -1, LeftOut: record.Unusable}
		switch steps[i] = s; {
		case record.Unusable != "":
			continue
		case record.Origin != probe.Origin && !probe.EveryOrigin:
			s.LeftOut = evidence.OtherOrigin
			continue
		case record.Status == 0:
			s.LeftOut = evidence.NoResponse
		}
		s.Position, made = made, made+1
	}
	return steps, nil
}
