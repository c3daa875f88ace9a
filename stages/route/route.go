// Package route is the second stage: it fits each live request to a tool, which says which segments of its path are
// values to translate.
package route

import (
	"context"

	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/step"
)

// Stage returns the stage.
func Stage() pipeline.Stage[*step.Ordered, *step.Routed] {
	return pipeline.Stage[*step.Ordered, *step.Routed]{Name: "route", Run: route}
}

func route(_ context.Context, s *step.Ordered) (*step.Routed, error) {
	routed := &step.Routed{Ordered: s}
	if s.IsMade() {
		routed.Live = s.Probe.Router.Route(&s.Record.Request)
	}
	return routed, nil
}
