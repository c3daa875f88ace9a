package compare

import (
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/aggregate"
	"github.com/fidelity/fidelity/stages/diff"
	"github.com/fidelity/fidelity/stages/learn"
	"github.com/fidelity/fidelity/stages/normalise"
	"github.com/fidelity/fidelity/stages/order"
	"github.com/fidelity/fidelity/stages/replay"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
	"github.com/fidelity/fidelity/stages/translate"
)

// Stages are the eight stages of a comparison. From Translate to Normalise one step is in flight at a time, since
// each is translated with the ids that the steps before it taught.
type Stages struct {
	Order     pipeline.Stage[*step.Probe, []*step.Ordered]
	Route     pipeline.Stage[*step.Ordered, *step.Routed]
	Translate pipeline.Stage[*step.Routed, *step.Translated]
	Replay    pipeline.Stage[*step.Translated, *step.Replayed]
	Learn     pipeline.Stage[*step.Replayed, *step.Learned]
	Normalise pipeline.Stage[*step.Learned, *step.Normalised]
	Diff      pipeline.Stage[*step.Normalised, *step.Judged]
	Aggregate pipeline.Stage[*step.Finished, *report.Probe]
}

// setStages makes the built-in stages, and lets the user change them.
func (r *runner) setStages(standing func(*step.Judged, *step.Difference)) {
	r.stages = Stages{
		Order:     order.Stage(),
		Route:     route.Stage(),
		Translate: translate.Stage(),
		Replay:    replay.Stage(),
		Learn:     learn.Stage(),
		Normalise: normalise.Stage(r.passes),
		Diff:      diff.Stage(diff.Options{Ignore: r.ignore, Noise: r.noise, ShowSecrets: r.ShowSecrets}),
		Aggregate: aggregate.Stage(aggregate.Options{ShowSecrets: r.ShowSecrets, Standing: standing}),
	}
	if r.Stages != nil {
		r.Stages(&r.stages)
	}
	r.timeStages()
	r.newMemory = learn.Memories(r.about, learn.Options{Passes: r.passes, Strict: r.Strict, MaxBody: r.MaxBody, Details: r.Details})
}
