package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/fidelity/fidelity/bench/internal/faults"
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/simulator"
)

// runFurther prints, for each application, by how many steps agreement on the other probes changes when one probe's
// twin is a further capture: the worst change, and then each in the order of the probes.
func runFurther(corpus string) error {
	captures, err := filepath.Glob(filepath.Join(corpus, "*", "capture.har.gz"))
	if err != nil || len(captures) == 0 {
		return fmt.Errorf("%s holds no application", corpus)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "application\tworst\twith each twin")
	for _, path := range captures {
		changes, err := changesByTwin(context.Background(), path)
		if err != nil {
			return err
		}
		if len(changes) > 0 {
			_, _ = fmt.Fprintf(table, "%s\t%+d\t%+d\n", filepath.Base(filepath.Dir(path)), slices.Min(changes), changes)
		}
	}
	return table.Flush()
}

func changesByTwin(ctx context.Context, path string) (changes []int, err error) {
	capture, err := evidence.Load(path)
	if err != nil {
		return nil, err
	}
	app, err := faults.Load(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	alone, err := agreeing(ctx, []*evidence.Capture{capture}, app.Probes)
	if err != nil {
		return nil, err
	}
	for i, probe := range app.Probes {
		further, err := agreeing(ctx, []*evidence.Capture{capture, app.Twins[probe.Label]}, app.Probes)
		if err != nil {
			return nil, err
		}
		change := 0
		for other := range app.Probes {
			if other != i {
				change += further[other] - alone[other]
			}
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// agreeing returns how many steps of each probe agree with what is learned from some captures.
func agreeing(ctx context.Context, captures, probes []*evidence.Capture) (equal []int, err error) {
	env, err := simulator.New(ctx, captures, simulator.Options{})
	if err != nil {
		return nil, err
	}
	var loaded []compare.Probe
	for _, probe := range probes {
		loaded = append(loaded, compare.Loaded(probe))
	}
	result, err := compare.Run(ctx, env, loaded, compare.Options{})
	if err != nil {
		return nil, err
	}
	for _, probe := range result.Probes {
		equal = append(equal, probe.Equal)
	}
	return equal, nil
}
