package compare_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/aggregate"
	"github.com/fidelity/fidelity/stages/diff"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// mine returns a stage named "mine" that applies a function.
func mine[T any](change func(T) T) pipeline.Stage[T, T] {
	return pipeline.Stage[T, T]{Name: "mine", Run: func(_ context.Context, item T) (T, error) { return change(item), nil }}
}

func leaveOut(path string) func(*compare.Stages) {
	return func(s *compare.Stages) {
		s.Route = pipeline.Then(mine(func(o *step.Ordered) *step.Ordered {
			if o.Record.Request.Path == path {
				o.LeftOut = "mine"
			}
			return o
		}), s.Route)
	}
}

func reorder(change func([]*step.Ordered) []*step.Ordered) func(*compare.Stages) {
	return func(s *compare.Stages) { s.Order = pipeline.Then(s.Order, mine(change)) }
}

func TestAStageLeavesOutAndAddsSteps(t *testing.T) {
	const (
		three = "GET /a => 1\nGET /ping => 2\nGET /b => 3"
		extra = "GET /a => 1\nGET /ping => 2\nGET /b => 3«|\nGET /extra => 4»"
	)
	added := &evidence.Record{
		Ordinal: 9, Status: 200, Request: evidence.Request{Method: "GET", Path: "/extra"}, Response: evidence.NewBody("application/json", "4"),
	}
	// The result is spelled: equal/steps, what is left out, the leftovers.
	for _, c := range []struct {
		name, calls string
		stages      func(*compare.Stages)
		want        string
	}{
		{"left out", three, leaveOut("/ping"), "2/2 [{1 mine}] []"},
		{"a real leftover stays", extra, leaveOut("/ping"), "2/2 [{1 mine}] [{3 GET /extra}]"},
		{"a read that the other side made more often", three + "«|\nGET /ping => 2»", leaveOut("/ping"), "2/2 [{1 mine}] []"},
		{"but not a write", "POST /ping => 1«|\nPOST /ping => 1»", leaveOut("/ping"), "0/0 [{0 mine}] [{1 POST /ping}]"},
		{"left out in Order", three, reorder(func(all []*step.Ordered) []*step.Ordered {
			all[1].LeftOut, all[1].Position = "mine", -1
			return all
		}), "2/2 [{1 mine}] []"},
		{"dropped", three, reorder(func(all []*step.Ordered) []*step.Ordered { return all[1:2] }),
			"1/1 [{0 dropped-by-stage} {2 dropped-by-stage}] []"},
		{"added", extra, reorder(func(all []*step.Ordered) []*step.Ordered { return append(all, &step.Ordered{Record: added}) }), "4/4 [] []"},
		{"added, though the other side never made it", three, reorder(func(all []*step.Ordered) []*step.Ordered {
			return append(all, &step.Ordered{Record: added})
		}), "3/4 [] []"},
		{"added to be made, and not compared", three, reorder(func(all []*step.Ordered) []*step.Ordered {
			return slices.Insert(all, 0, &step.Ordered{Record: added, LeftOut: evidence.NoResponse})
		}), "3/3 [{9 no-response}] []"},
		{"repeated", "GET /a => 1«|\nGET /a => 1»", reorder(func(all []*step.Ordered) []*step.Ordered { return append(all, all...) }),
			"2/2 [] []"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := diffOf(t, c.calls, compare.Options{Stages: c.stages})
			p := r.Probes[0]
			if got := fmt.Sprintf("%d/%d %v %v", p.Equal, p.Steps, p.Unobserved, p.Leftovers); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if !slices.Equal(r.Judge.Stages, []string{"mine"}) {
				t.Errorf("the report names %q", r.Judge.Stages)
			}
		})
	}
}

func TestAStageThatReturnsNilIsNamed(t *testing.T) {
	for want, stages := range map[string]func(*compare.Stages){
		"record 0 (GET /a): stage mine: it returned nil": func(s *compare.Stages) {
			s.Route = pipeline.Then(mine(func(*step.Ordered) *step.Ordered { return nil }), s.Route)
		},
		"record 0 (GET /a): stage diff: it returned nil": func(s *compare.Stages) {
			s.Diff = pipeline.Then(s.Diff, mine(func(*step.Judged) *step.Judged { return nil }))
		},
		"stage order: step 1 has no record": reorder(func(all []*step.Ordered) []*step.Ordered { return append(all, nil) }),
	} {
		live, other := sides("GET /a => 1")
		_, err := compare.Run(t.Context(), recorded(other), []compare.Probe{compare.Loaded(live)}, compare.Options{Stages: stages})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// countStanding is an Aggregate that knows nothing of rules.
var countStanding = pipeline.Stage[*step.Finished, *report.Probe]{
	Name: "aggregate",
	Run: func(_ context.Context, probe *step.Finished) (*report.Probe, error) {
		out := &report.Probe{Steps: len(probe.Steps)}
		for _, s := range probe.Steps {
			if !slices.ContainsFunc(s.Differences, func(d step.Difference) bool { return d.ExcusedBy == "" }) {
				out.Equal++
			}
		}
		return out, nil
	},
}

func TestAReplacedStageLosesNoRule(t *testing.T) {
	const calls = `GET /a => {"took":«1|2»}
		GET /b => {"load":«1|2»}
		GET /c => {"name":"«x|y»"}
		GET /bad => 1`
	live, again := sides(`GET /b => {"load":«1|3»}`)
	for name, stages := range map[string]func(*compare.Stages){
		"Diff":             func(s *compare.Stages) { s.Diff = diff.Stage(diff.Options{}) },
		"Aggregate":        func(s *compare.Stages) { s.Aggregate = aggregate.Stage(aggregate.Options{}) },
		"an own Aggregate": func(s *compare.Stages) { s.Aggregate = countStanding },
	} {
		options := withGrumpy()
		options.Stages, options.Ignore = stages, []string{"/took"}
		options.Twins = []compare.Twin{{Live: compare.Loaded(live), Again: compare.Loaded(again)}}
		r := diffOf(t, calls, options)
		if got := fmt.Sprint(r.Summary.Equal, r.Judge.Noise); got != "2 [value get_b:/load]" {
			t.Errorf("%s: got %s", name, got)
		}
	}
	r := diffOf(t, calls, compare.Options{Stages: func(s *compare.Stages) { s.Aggregate = countStanding }})
	if !slices.Equal(r.Judge.Stages, []string{"aggregate"}) {
		t.Errorf("a stage that took a built-in one's name is reported as %q", r.Judge.Stages)
	}
}
