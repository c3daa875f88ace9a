package translate_test

import (
	"context"
	"fmt"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/learn"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
	"github.com/fidelity/fidelity/stages/translate"
)

func ExampleStage() {
	capture := &evidence.Capture{Records: []evidence.Record{{Request: evidence.Request{Method: "GET", Path: "/books/702"}}}}
	probe := &step.Probe{Capture: capture, Router: route.EveryCall(capture)}
	probe.Memory = learn.Memories(step.Description{}, learn.Options{MaxBody: 1 << 20})(probe)
	routed, _ := route.Stage().Apply(context.Background(), &step.Ordered{Probe: probe, Record: &capture.Records[0]})

	// An earlier step teaches that the live book 702 is book 2 in the environment.
	body := func(text string) evidence.Body { return evidence.NewBody("application/json", text) }
	earlier := &step.Ordered{Probe: probe, Record: &evidence.Record{Response: body(`{"book_id":702}`)}}
	_, _ = learn.Stage().Apply(context.Background(), &step.Replayed{
		Translated: &step.Translated{Routed: &step.Routed{Ordered: earlier}}, Answer: step.Answer{Body: body(`{"book_id":2}`)},
	})

	translated, _ := translate.Stage().Apply(context.Background(), routed)
	fmt.Println(translated.Call.Request.Path)
	// Output: /books/2
}
