package aggregate_test

import (
	"context"
	"fmt"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/aggregate"
	"github.com/fidelity/fidelity/stages/learn"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
)

func ExampleStage() {
	probe := &step.Probe{Capture: &evidence.Capture{Label: "shop.har"}}
	probe.Router = route.EveryCall(probe.Capture)
	probe.Memory = learn.Memories(step.Description{}, learn.Options{})(probe)
	judged := func(ordinal int, leftOut evidence.Reason) *step.Judged {
		ordered := &step.Ordered{Probe: probe, Record: &evidence.Record{Ordinal: ordinal}, LeftOut: leftOut}
		return &step.Judged{Replayed: &step.Replayed{Translated: &step.Translated{Routed: &step.Routed{Ordered: ordered}}}}
	}
	finished := &step.Finished{Probe: probe, Steps: []*step.Judged{judged(0, ""), judged(1, evidence.OtherOrigin)}}
	result, _ := aggregate.Stage(aggregate.Options{}).Apply(context.Background(), finished)
	fmt.Println(result.Label, result.Equal, "of", result.Steps, result.Unobserved)
	// Output: shop.har 1 of 1 [{1 other-origin}]
}
