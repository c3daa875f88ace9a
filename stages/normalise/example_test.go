package normalise_test

import (
	"context"
	"fmt"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/learn"
	"github.com/fidelity/fidelity/stages/normalise"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
)

func ExampleStage() {
	probe := &step.Probe{Capture: &evidence.Capture{}}
	probe.Router = route.EveryCall(probe.Capture)
	probe.Memory = learn.Memories(step.Description{}, learn.Options{MaxBody: 1 << 20})(probe)
	live := evidence.NewBody("application/json", `{"id":702,"at":"2026-01-05T06:30:00Z","stock":45}`)
	env := evidence.NewBody("application/json", `{"id":2,"at":"2027-11-23T19:02:41Z","stock":46}`)
	ordered := &step.Ordered{Probe: probe, Record: &evidence.Record{Response: live}}
	learned, _ := learn.Stage().Apply(context.Background(), &step.Replayed{
		Translated: &step.Translated{Routed: &step.Routed{Ordered: ordered}}, Answer: step.Answer{Body: env},
	})

	normalised, _ := normalise.Stage(normalise.StrictPasses()).Apply(context.Background(), learned)
	for _, f := range normalised.Findings {
		fmt.Println(f.Category, f.Pointer, f.Live.Raw(), f.Env.Raw())
	}
	// Output: value /stock 45 46
}
