package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/fidelity/fidelity/bench/internal/faults"
)

// runReleases prints how many of each kind of release fault diff catches, over all the applications.
func runReleases(corpus string, each int, listMisses bool) error {
	folders, err := applications(corpus)
	if err != nil {
		return err
	}
	totals := make([]faults.ReleaseResult, len(faults.ReleaseKinds))
	for _, folder := range folders {
		app, err := faults.Load(folder)
		if err != nil {
			return err
		}
		for i, kind := range faults.ReleaseKinds {
			r, err := app.MeasureRelease(context.Background(), kind, each)
			if err != nil {
				return err
			}
			t := &totals[i]
			t.Planted, t.Caught, t.Probes, t.ProbesCaught = t.Planted+r.Planted, t.Caught+r.Caught, t.Probes+r.Probes, t.ProbesCaught+r.ProbesCaught
			for _, miss := range r.Missed {
				if listMisses {
					fmt.Printf("missed: %s: %s: %s\n", kind.Name, filepath.Base(folder), miss)
				}
			}
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "fault\tcaught by some probe\tby each probe that shows it")
	for i, t := range totals {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", faults.ReleaseKinds[i].Name, rate(t.Caught, t.Planted), rate(t.ProbesCaught, t.Probes))
	}
	return table.Flush()
}

func rate(part, whole int) string {
	return fmt.Sprintf("%.2f%% (%d/%d)", 100*float64(part)/float64(max(whole, 1)), part, whole)
}
