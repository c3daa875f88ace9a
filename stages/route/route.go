// Package route is the second stage: it fits each live request to a tool, which says which segments of its path are
// values to translate.
package route

import (
	"context"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/judge"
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

// EveryCall returns a router in which each of a recording's calls has a tool, pages and assets too. It serves an
// environment that has no routes of its own.
func EveryCall(capture *evidence.Capture) *evidence.Router {
	return evidence.NewRouter(judge.EveryCall(capture))
}
