package step_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/recording"
	"github.com/fidelity/fidelity/stages/step"
)

// Even the strict judge can be taught that some field holds ids. Identify maps them, where returning true would mask them.
func ExamplePass() {
	live, err := evidence.Load("../../testdata/gitea/probes/01-reads.har.gz")
	if err != nil {
		log.Fatal(err)
	}
	twins := recording.New("twins", func(_ context.Context, label string) (*evidence.Capture, error) {
		return evidence.Load("../../testdata/gitea/twins/" + label)
	})
	links := &step.Pass{
		Name:   "links",
		Doc:    "a URL stands for the entity that it names",
		Excuse: func(p *step.Place) bool { return p.Field() == "url" && p.Identify("links") },
	}
	result, err := compare.Run(context.Background(), twins, []compare.Probe{compare.Loaded(live)}, compare.Options{Strict: true, With: []*step.Pass{links}})
	if err != nil {
		log.Fatal(err)
	}
	last := result.Excused[len(result.Excused)-1]
	fmt.Println(last.By, last.Count > 0)
	// Output: links true
}
