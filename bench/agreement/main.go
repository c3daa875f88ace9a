// Command agreement prints how often the simulator answers as the application did, by application: with exact replay
// as the floor, at each level of trust, and with the application's own second run as the ceiling.
//
//	go run ./bench/agreement [-corpus FOLDER] [-further]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/fidelity/fidelity/bench/internal/faults"
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

func main() {
	corpus := flag.String("corpus", "../shared/corpus", "a folder of applications, each with capture.har.gz, probes and twins")
	further := flag.Bool("further", false, "print what each probe's twin, as further evidence, does to the other probes")
	flag.Parse()
	measureAll := run
	if *further {
		measureAll = runFurther
	}
	if err := measureAll(*corpus); err != nil {
		fmt.Fprintln(os.Stderr, "agreement:", err)
		os.Exit(2)
	}
}

// A score is steps that agree, of steps.
type score struct{ equal, steps int }

const heading = "application\tsteps\treplay\tconfirmed\tseen\tassumed\ttwins\town capture\tby rules alone"

func run(corpus string) error {
	captures, err := filepath.Glob(filepath.Join(corpus, "*", "capture.har.gz"))
	if err != nil || len(captures) == 0 {
		return fmt.Errorf("%s holds no application", corpus)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	write := func(name string, scores []score) {
		_, _ = fmt.Fprintf(table, "%s\t%d", name, scores[0].steps)
		for _, s := range scores {
			_, _ = fmt.Fprintf(table, "\t%.3f", float64(s.equal)/float64(max(s.steps, 1)))
		}
		_, _ = fmt.Fprintln(table)
	}
	_, _ = fmt.Fprintln(table, heading)
	var totals []score
	for _, path := range captures {
		scores, err := measure(context.Background(), path)
		if err != nil {
			return err
		}
		write(filepath.Base(filepath.Dir(path)), scores)
		totals = append(totals, make([]score, len(scores)-len(totals))...)
		for i, s := range scores {
			totals[i] = score{totals[i].equal + s.equal, totals[i].steps + s.steps}
		}
	}
	write("all", totals)
	return table.Flush()
}

// measure returns one application's scores, in the order of the heading.
func measure(ctx context.Context, path string) (scores []score, err error) {
	capture, err := evidence.Load(path)
	if err != nil {
		return nil, err
	}
	app, err := faults.Load(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	type trial struct {
		env    step.Environment
		probes []*evidence.Capture
	}
	var trials []trial
	var env *simulator.Simulator
	for _, options := range []simulator.Options{{ReplayOnly: true}, {Trust: simulator.Confirmed}, {Trust: simulator.Seen}, {Trust: simulator.Assumed}} {
		if env, err = simulator.New(ctx, []*evidence.Capture{capture}, options); err != nil {
			return nil, err
		}
		trials = append(trials, trial{env, app.Probes})
	}
	for _, t := range append(trials, trial{app.TwinEnvironment(), app.Probes}, trial{env, []*evidence.Capture{capture}}) {
		var probes []compare.Probe
		for _, probe := range t.probes {
			probes = append(probes, compare.Loaded(probe))
		}
		result, err := compare.Run(ctx, t.env, probes, compare.Options{})
		if err != nil {
			return nil, err
		}
		scores = append(scores, score{result.Summary.Equal, result.Summary.Steps})
	}
	own := env.Inspect().Reproduction
	return append(scores, score{own.ByRules, own.Calls}), nil
}
