package compare

import (
	"time"

	"github.com/fidelity/fidelity/pipeline"
)

// The work outside the stages, as Options.Timed names it.
const (
	learningNoise  = "learn noise"
	loadingProbes  = "load probes"
	openingSession = "open the other side"
)

// timeStages has each stage report its time. The wait for the step before is added later, so it is not counted.
func (r *runner) timeStages() {
	if r.Timed == nil {
		return
	}
	s := &r.stages
	s.Order = pipeline.Timed(s.Order, r.Timed)
	s.Route = pipeline.Timed(s.Route, r.Timed)
	s.Translate = pipeline.Timed(s.Translate, r.Timed)
	s.Replay = pipeline.Timed(s.Replay, r.Timed)
	s.Learn = pipeline.Timed(s.Learn, r.Timed)
	s.Normalise = pipeline.Timed(s.Normalise, r.Timed)
	s.Diff = pipeline.Timed(s.Diff, r.Timed)
	s.Aggregate = pipeline.Timed(s.Aggregate, r.Timed)
}

// timeSince reports the time of some work that is not a stage.
func (r *runner) timeSince(work string, start time.Time) {
	if r.Timed != nil {
		r.Timed(work, time.Since(start))
	}
}
