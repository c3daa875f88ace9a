package compare_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/recording"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

func mustLoad(path string) *evidence.Capture {
	capture, err := evidence.Load(path)
	if err != nil {
		log.Fatal(err)
	}
	return capture
}

// An environment is learned from one capture, and judged against another recording of the application.
func Example() {
	ctx := context.Background()
	env, err := simulator.New(ctx, []*evidence.Capture{mustLoad("../../testdata/gitea/capture.har.gz")}, simulator.Options{})
	if err != nil {
		log.Fatal(err)
	}
	probe := compare.Loaded(mustLoad("../../testdata/gitea/probes/01-reads.har.gz"))
	result, err := compare.Run(ctx, env, []compare.Probe{probe}, compare.Options{})
	if err != nil {
		log.Fatal(err)
	}
	first := result.Probes[0].Results[0]
	fmt.Println(first.Method, first.Path, first.Equal)
	// Output: GET /api/v1/user true
}

// A stage of your own leaves health checks out, and a pass of your own accepts text in another case.
func Example_customStageAndPass() {
	skipHealth := pipeline.Stage[*step.Routed, *step.Routed]{
		Name: "skip-health",
		Run: func(_ context.Context, s *step.Routed) (*step.Routed, error) {
			if s.Record.Request.Path == "/health" {
				s.LeftOut = "health-check"
			}
			return s, nil
		},
	}
	anyCase := &step.Pass{
		Name: "any-case",
		Doc:  "text that differs only in case",
		Excuse: func(p *step.Place) bool {
			live, env := p.Values()
			return strings.EqualFold(live.Raw(), env.Raw())
		},
	}

	answers := func(health, shelf string) *evidence.Capture {
		get := func(ordinal int, path, body string) evidence.Record {
			return evidence.Record{
				Ordinal: ordinal, Origin: "https://shop.test", Request: evidence.Request{Method: "GET", Path: path},
				Status: 200, Response: evidence.NewBody("application/json", body),
			}
		}
		return &evidence.Capture{Label: "shop", Records: []evidence.Record{get(0, "/health", health), get(1, "/shelf", shelf)}}
	}
	live, mock := answers(`{"load":3}`, `{"genre":"Poetry"}`), answers(`{"load":0}`, `{"genre":"POETRY"}`)
	env := recording.New("mock", func(context.Context, string) (*evidence.Capture, error) { return mock, nil })

	result, err := compare.Run(context.Background(), env, []compare.Probe{compare.Loaded(live)}, compare.Options{
		With:   []*step.Pass{anyCase},
		Stages: func(s *compare.Stages) { s.Route = pipeline.Then(s.Route, skipHealth) },
	})
	if err != nil {
		log.Fatal(err)
	}
	probe := result.Probes[0]
	fmt.Println(probe.Equal, "of", probe.Steps, probe.Excused, probe.Unobserved)
	// Output: 1 of 1 [{any-case 1}] [{0 health-check}]
}
