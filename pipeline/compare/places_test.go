package compare_test

import (
	"context"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/step"
)

func TestAStepKeepsItsOwnPlaces(t *testing.T) {
	var kept []*step.Normalised
	keep := pipeline.Stage[*step.Normalised, *step.Normalised]{
		Name: "keep",
		Run: func(_ context.Context, s *step.Normalised) (*step.Normalised, error) {
			kept = append(kept, s)
			return s, nil
		},
	}
	diffOf(t, "GET /a => [1]\nGET /b => [«2|3»]\nGET /c => [4]", compare.Options{
		Stages: func(s *compare.Stages) { s.Diff = pipeline.Then(keep, s.Diff) },
	})
	var got []string
	for _, s := range kept {
		got = append(got, s.Places.Request.Path, s.Places.Live.Raw(), s.Places.Env.Raw())
	}
	if want := "/a [1] [1] /b [2] [3] /c [4] [4]"; strings.Join(got, " ") != want {
		t.Errorf("once the probe has ended, its steps show %q, want %q", got, want)
	}
}
