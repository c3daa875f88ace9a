package route_test

import (
	"context"
	"fmt"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
)

func ExampleStage() {
	capture := &evidence.Capture{Records: []evidence.Record{{Request: evidence.Request{Method: "GET", Path: "/api/books/7"}}}}
	probe := &step.Probe{Capture: capture, Router: route.EveryCall(capture)}
	routed, _ := route.Stage().Apply(context.Background(), &step.Ordered{Probe: probe, Record: &capture.Records[0]})
	fmt.Println(routed.Live.Tool.Name, routed.Live.Args)
	// Output: get_books_by_id [7]
}
