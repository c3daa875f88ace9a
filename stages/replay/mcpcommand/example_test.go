package mcpcommand_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/mcpcommand"
)

// A server that fails spoils its probe, and the report says why.
func Example() {
	ctx := context.Background()
	capture, err := evidence.Load("../../../testdata/samples/capture.har")
	if err != nil {
		log.Fatal(err)
	}
	env, err := mcpcommand.New(ctx, "exit 3", []*evidence.Capture{capture}, mcpcommand.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := compare.Run(ctx, env, []compare.Probe{compare.Loaded(capture)}, compare.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Probes[0].Failure)
	// Output: the server ended before it answered initialize: exit status 3
}
