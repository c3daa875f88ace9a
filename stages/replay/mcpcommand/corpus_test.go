//go:build unix

package mcpcommand_test

import (
	"context"
	"flag"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/mcpcommand"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

var apps = flag.String("apps", "json-server", "a pattern for the corpus's applications to run; * is all")

// unvouched is the built-in simulator less its headers and its word on generated values, which no server can give.
type unvouched struct{ *simulator.Simulator }

type unvouchedSession struct{ *simulator.Session }

func (u unvouched) Describe() step.Description {
	description := u.Simulator.Describe()
	description.Proof, description.NoHeaders = nil, true
	return description
}

func (u unvouched) Open(context.Context, step.Script) (step.Session, error) {
	return unvouchedSession{u.NewSession()}, nil
}

func (u unvouchedSession) Answer(ctx context.Context, call *step.Call) (step.Answer, error) {
	answer, err := u.Session.Answer(ctx, call)
	answer.Proof, answer.Headers = nil, nil
	return answer, err
}

func TestOurOwnServerGetsTheSimulatorsVerdicts(t *testing.T) {
	files := must(filepath.Glob("../../../../shared/corpus/" + *apps + "/capture.har.gz"))
	if len(files) == 0 {
		t.Skip("there is no ../shared")
	}
	for _, file := range files {
		captures := []*evidence.Capture{must(evidence.Load(file))}
		builtIn := unvouched{must(simulator.New(t.Context(), captures, simulator.Options{}))}
		served := must(mcpcommand.New(t.Context(), self("SERVE_CAPTURE", file), captures, mcpcommand.Options{}))
		var probes []compare.Probe
		for _, probe := range must(filepath.Glob(filepath.Join(filepath.Dir(file), "probes", "*"))) {
			probes = append(probes, compare.Loaded(must(evidence.Load(probe))))
		}
		for _, strict := range []bool{true, false} {
			want := must(compare.Run(t.Context(), builtIn, probes, compare.Options{Strict: strict}))
			got := must(compare.Run(t.Context(), served, probes, compare.Options{Strict: strict}))
			for i, probe := range want.Probes {
				for j, wanted := range probe.Results {
					result := got.Probes[i].Results[j]
					if result.Grade != "" && wanted.Grade == "assumed" {
						// Only the built-in one knows that the application made the writes which it declined.
						result.Grade, result.GradeReasons = wanted.Grade, wanted.GradeReasons
					}
					if !reflect.DeepEqual(result, wanted) {
						t.Errorf("%s, %s, strict %v:\n got %+v\nwant %+v", file, probe.Label, strict, result, wanted)
					}
				}
			}
			t.Logf("%s, strict %v: %d of %d steps agree", file, strict, got.Summary.Equal, got.Summary.Steps)
		}
	}
}
