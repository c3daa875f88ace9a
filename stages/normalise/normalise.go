// Package normalise is the sixth stage: it offers each place where two answers differ to the passes, and keeps those
// that none excuses. It also holds the built-in passes.
package normalise

import (
	"context"

	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/step"
)

// Stage returns the stage. The first of the passes that excuses a place is credited with it.
func Stage(passes []*step.Pass) pipeline.Stage[*step.Learned, *step.Normalised] {
	run := func(_ context.Context, s *step.Learned) (*step.Normalised, error) {
		out := &step.Normalised{Learned: s}
		if s.Places == nil {
			return out, nil
		}
		for place := range (*judge.Comparison)(s.Places).Places() {
			if f, kept := place.Close(excuser(passes, (*step.Place)(place))); kept {
				out.Findings = append(out.Findings, step.Finding{
					Category: f.Category, Pointer: f.Pointer, Pattern: f.Pattern, EnvPointer: f.EnvPointer, Live: f.Live, Env: f.Env,
					Paired: f.Paired, Secret: f.Secret, ExcusedBy: f.By, Trial: (*step.Trial)(f.Trial),
				})
			}
		}
		return out, nil
	}
	return pipeline.Stage[*step.Learned, *step.Normalised]{Name: "normalise", Run: run}
}

func excuser(passes []*step.Pass, place *step.Place) string {
	for _, pass := range passes {
		if pass.Excuse(place) {
			return pass.Name
		}
	}
	return ""
}
