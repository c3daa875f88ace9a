package compare

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/aggregate"
	"github.com/fidelity/fidelity/stages/check"
	"github.com/fidelity/fidelity/stages/diff"
	"github.com/fidelity/fidelity/stages/learn"
	"github.com/fidelity/fidelity/stages/normalise"
	"github.com/fidelity/fidelity/stages/order"
	"github.com/fidelity/fidelity/stages/replay"
	"github.com/fidelity/fidelity/stages/replay/guard"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
	"github.com/fidelity/fidelity/stages/translate"
)

// Stages are the eight stages of a comparison. From Translate to Normalise one step is in flight at a time, since
// each is translated with the ids that the steps before it taught.
//
// Whatever stands in the fields, the checks run after Normalise, the ignore rules and the noise apply after Diff, and
// the probe is settled before Aggregate: see [aggregate.Settle].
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

// setStages makes the built-in stages, lets the user change them, and then adds what no change may lose.
func (r *runner) setStages(standing func(*step.Judged, *step.Difference)) {
	rules := diff.Options{Ignore: r.ignore, Noise: r.noise, ShowSecrets: r.ShowSecrets, Strict: r.Strict}
	builtIn := Stages{
		Order:     order.Stage(),
		Route:     route.Stage(),
		Translate: translate.Stage(),
		Replay:    replay.Stage(),
		Learn:     learn.Stage(),
		Normalise: normalise.Stage(r.passes),
		Diff:      diff.Stage(rules),
		Aggregate: aggregate.Stage(aggregate.Options{ShowSecrets: r.ShowSecrets, Secrets: r.secrets}),
	}
	if r.about.RealData {
		builtIn.Replay = guard.Round(builtIn.Replay, guard.Options{ReadOnly: r.ReadOnly, SameIDs: r.SameIDs})
	}
	s := builtIn
	if r.Stages != nil {
		r.Stages(&s)
		r.addedStages = s.addedTo(&builtIn)
		s.refuseNil()
	}
	for _, c := range r.checks {
		s.Normalise = pipeline.Then(s.Normalise, check.Stage(c))
	}
	s.Diff = diff.Finish(s.Diff, rules)
	s.Aggregate = pipeline.Then(aggregate.Settle(standing), s.Aggregate)
	r.stages = s
	r.timeStages()
	r.newMemory = learn.Memories(r.about, learn.Options{
		Passes: r.passes, Strict: r.Strict, MaxBody: r.MaxBody, Details: r.Details, ListUnverified: r.ListUnverified,
	})
}

// addedTo names the stages that are not built in, in the order they run.
func (s *Stages) addedTo(builtIn *Stages) []string {
	return slices.Concat(
		added(s.Order, builtIn.Order), added(s.Route, builtIn.Route),
		added(s.Translate, builtIn.Translate), added(s.Replay, builtIn.Replay),
		added(s.Learn, builtIn.Learn), added(s.Normalise, builtIn.Normalise),
		added(s.Diff, builtIn.Diff), added(s.Aggregate, builtIn.Aggregate),
	)
}

func added[In, Out any](stage, builtIn pipeline.Stage[In, Out]) []string {
	names := stage.Parts()
	if len(names) == 1 && reflect.ValueOf(stage.Run).Pointer() != reflect.ValueOf(builtIn.Run).Pointer() {
		return names // It was replaced or wrapped, though it may have kept the name.
	}
	if i := slices.Index(names, builtIn.Name); i >= 0 {
		return slices.Delete(names, i, i+1)
	}
	return names
}

// refuseNil has a stage that returns nil fail under its own name, where the next would panic.
func (s *Stages) refuseNil() {
	s.Route, s.Translate, s.Replay = notNil(s.Route), notNil(s.Translate), notNil(s.Replay)
	s.Learn, s.Normalise, s.Diff, s.Aggregate = notNil(s.Learn), notNil(s.Normalise), notNil(s.Diff), notNil(s.Aggregate)
}

func notNil[In, Out any](stage pipeline.Stage[In, *Out]) pipeline.Stage[In, *Out] {
	run := stage.Run
	stage.Run = func(ctx context.Context, item In) (*Out, error) {
		out, err := run(ctx, item)
		if out == nil && err == nil {
			return nil, errors.New("it returned nil; to leave a step out, set its LeftOut")
		}
		return out, err
	}
	return stage
}
