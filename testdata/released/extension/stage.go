package main

import (
	"context"

	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/step"
)

// skipHealthChecks leaves out a load balancer's calls. The report lists each with its reason.
var skipHealthChecks = pipeline.Stage[*step.Ordered, *step.Ordered]{
	Name: "skip-health-checks",
	Run: func(_ context.Context, s *step.Ordered) (*step.Ordered, error) {
		if s.Record.Request.Path == "/healthz" {
			s.LeftOut = "health-check"
		}
		return s, nil
	},
}
