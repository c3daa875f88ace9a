package replay_test

import (
	"context"
	"fmt"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay"
	"github.com/fidelity/fidelity/stages/step"
)

// teapot is a session that gives every call one answer.
type teapot struct{}

func (teapot) Answer(context.Context, *step.Call) (step.Answer, error) {
	return step.Answer{Status: 418}, nil
}

func (teapot) Close() error { return nil }

func ExampleStage() {
	ordered := &step.Ordered{Probe: &step.Probe{Session: teapot{}}}
	call := step.Call{Match: evidence.Match{Tool: &evidence.Tool{Name: "get_coffee"}}}
	replayed, _ := replay.Stage().Apply(context.Background(), &step.Translated{Routed: &step.Routed{Ordered: ordered}, Call: call})
	fmt.Println(replayed.Answer.Status)
	// Output: 418
}
