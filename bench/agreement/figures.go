package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/fidelity/fidelity/bench/internal/faults"
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// A score is steps that agree, of steps.
type score struct{ equal, steps int }

func (s *score) add(more score) { s.equal, s.steps = s.equal+more.equal, s.steps+more.steps }

func (s score) String() string { return fmt.Sprintf("%.3f", float64(s.equal)/float64(max(s.steps, 1))) }

func scoreOf(r *report.Report) score { return score{r.Summary.Equal, r.Summary.Steps} }

// figures is one row of the table.
type figures struct {
	replay, agreement, twins score
	// own is how much of its own capture the rules reproduce.
	own                      score
	confirmed, seen, assumed score
	// falseSuccesses counts the calls that failed live and succeeded in the simulator, and falseConfirmed those with
	// only confirmed answers given.
	falseSuccesses, falseConfirmed int
}

func (f *figures) scores() []*score {
	return []*score{&f.replay, &f.agreement, &f.twins, &f.own, &f.confirmed, &f.seen, &f.assumed}
}

func (f *figures) add(more figures) {
	for i, s := range more.scores() {
		f.scores()[i].add(*s)
	}
	f.falseSuccesses += more.falseSuccesses
	f.falseConfirmed += more.falseConfirmed
}

func (f *figures) write(table io.Writer, name string) {
	row := fmt.Sprint(name, "\t", f.agreement.steps)
	for _, s := range f.scores() {
		row += "\t" + s.String()
	}
	share := score{f.confirmed.equal, f.agreement.equal}
	_, _ = fmt.Fprintf(table, "%s\t%s\t%d\t%d\n", row, share, f.falseSuccesses, f.falseConfirmed) // Flush reports any error.
}

// measure returns the figures of the application whose capture is at a path.
func measure(ctx context.Context, path string) (figures, error) {
	capture, err := evidence.Load(path)
	if err != nil {
		return figures{}, err
	}
	app, err := faults.Load(filepath.Dir(path))
	if err != nil {
		return figures{}, err
	}
	envs := []step.Environment{app.TwinEnvironment()}
	var learned *simulator.Simulator
	for _, options := range []simulator.Options{{ReplayOnly: true}, {Trust: simulator.Confirmed}, {}} {
		if learned, err = simulator.New(ctx, []*evidence.Capture{capture}, options); err != nil {
			return figures{}, err
		}
		envs = append(envs, learned)
	}
	var probes []compare.Probe
	for _, probe := range app.Probes {
		probes = append(probes, compare.Loaded(probe))
	}
	reports := make([]*report.Report, len(envs))
	for i, env := range envs {
		if reports[i], err = compare.Run(ctx, env, probes, compare.Options{Details: true}); err != nil {
			return figures{}, err
		}
	}
	twins, replayed, strict, usual := reports[0], reports[1], reports[2], reports[3]
	own := learned.Inspect().Reproduction
	return figures{
		replay: scoreOf(replayed), agreement: scoreOf(usual), twins: scoreOf(twins), own: score{own.ByRules, own.Calls},
		confirmed: graded(usual, report.Confirmed), seen: graded(usual, report.Seen), assumed: graded(usual, report.Assumed),
		falseSuccesses: falseSuccesses(usual), falseConfirmed: falseSuccesses(strict),
	}, nil
}

func graded(r *report.Report, grade report.Grade) score {
	for _, row := range r.Grades {
		if row.Grade == grade {
			return score{row.Equal, row.Steps}
		}
	}
	return score{}
}

func falseSuccesses(r *report.Report) (n int) {
	for _, probe := range r.Probes {
		for _, s := range probe.Results {
			if s.EnvStatus != nil && s.Details != nil && failed(s.LiveStatus, s.Details.Live) && !failed(*s.EnvStatus, s.Details.Env) {
				n++
			}
		}
	}
	return n
}

// failed reports whether an answer is an error, by its status or, as in GraphQL and JSON-RPC, by its body.
func failed(status int, body report.Body) bool {
	const firstError = 400
	v, _ := jsonview.Parse(body.Text) // What is not JSON has no such members.
	return status >= firstError || v.Get("errors").First().Exists() || v.Get("error").Kind() == jsonview.Object
}
