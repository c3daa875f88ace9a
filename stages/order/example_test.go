package order_test

import (
	"context"
	"fmt"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/order"
	"github.com/fidelity/fidelity/stages/step"
)

func ExampleStage() {
	const app = "https://shop.test"
	probe := &step.Probe{Origin: app, Capture: &evidence.Capture{Records: []evidence.Record{
		{Ordinal: 0, Start: time.Unix(30, 0), Origin: app, Status: 200},
		{Ordinal: 1, Start: time.Unix(10, 0), Origin: "https://cdn.test", Status: 200},
		{Ordinal: 2, Start: time.Unix(20, 0), Origin: app},
	}}}
	steps, _ := order.Stage().Apply(context.Background(), probe)
	for _, s := range steps {
		fmt.Printf("%d %v %q\n", s.Record.Ordinal, s.IsMade(), s.LeftOut)
	}
	// Output:
	// 1 false "other-origin"
	// 2 true "no-response"
	// 0 true ""
}
