package normalise

import (
	"slices"

	"github.com/fidelity/fidelity/stages/normalise/internal/pass/bodies"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/clocks"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/dates"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/echoes"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/embedded"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/generated"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/ids"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/origin"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/references"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/revalidation"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/times"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/tokens"
	"github.com/fidelity/fidelity/stages/normalise/internal/pass/unordered"
	"github.com/fidelity/fidelity/stages/step"
)

// StrictPasses returns the passes that are always on, in the order they apply.
func StrictPasses() []*step.Pass { return copies(ids.Pass, clocks.Pass, generated.Pass) }

// OptionalPasses returns the passes that are on unless the judge is strict, in the order they apply.
func OptionalPasses() []*step.Pass {
	return copies(
		references.Pass,
		embedded.Pass,
		tokens.Pass,
		dates.Pass,
		unordered.Pass,
		origin.Pass,
		times.Pass,
		echoes.Pass,
		revalidation.Pass,
		bodies.Pass,
	)
}

// copies lets a caller change the passes that it is given.
func copies(passes ...step.Pass) []*step.Pass {
	all := make([]*step.Pass, len(passes))
	for i, pass := range passes {
		pass.Spans = slices.Clone(pass.Spans)
		all[i] = &pass
	}
	return all
}
