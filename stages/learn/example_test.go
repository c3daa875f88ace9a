package learn_test

import (
	"context"
	"fmt"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/learn"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
)

func ExampleStage() {
	probe := &step.Probe{Capture: &evidence.Capture{}}
	probe.Router = route.EveryCall(probe.Capture)
	probe.Memory = learn.Memories(step.Description{}, learn.Options{MaxBody: 16})(probe)
	for _, text := range []string{`{"id":7}`, `{"id":7,"title":"The Salt Road"}`} {
		body := evidence.NewBody("application/json", text)
		ordered := &step.Ordered{Probe: probe, Record: &evidence.Record{Response: body}}
		learned, _ := learn.Stage().Apply(context.Background(), &step.Replayed{
			Translated: &step.Translated{Routed: &step.Routed{Ordered: ordered}}, Answer: step.Answer{Body: body},
		})
		fmt.Println("by status alone:", learned.StatusOnly)
	}
	// Output:
	// by status alone: false
	// by status alone: true
}
