package recording_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/recording"
)

func ExampleNew() {
	live, err := evidence.Load("../../../testdata/gitea/probes/01-reads.har.gz")
	if err != nil {
		log.Fatal(err)
	}
	twins := recording.New("twins", func(_ context.Context, label string) (*evidence.Capture, error) {
		return evidence.Load("../../../testdata/gitea/twins/" + label)
	})
	result, err := compare.Run(context.Background(), twins, []compare.Probe{compare.Loaded(live)}, compare.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*result.Summary.Agreement)
	// Output: 1
}
