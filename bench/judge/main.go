// Command judge prints the judge's false alarms and the planted faults that it catches, by application.
//
//	go run ./bench/judge [-corpus FOLDER,...] [-each N] [-releases] [-misses]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/fidelity/fidelity/bench/internal/faults"
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/simulator"
)

func main() {
	corpus := flag.String("corpus", "../shared/corpus,../shared/apps/*", "folders of applications, each with capture.har.gz, probes and twins")
	releases := flag.Bool("releases", false, "plant faults as a release makes them, in every answer at once, and total them by kind")
	each := flag.Int("each", 100, "faults of each kind to plant in each application")
	misses := flag.Bool("misses", false, "list the faults that the default passes missed")
	flag.Parse()
	measure := run
	if *releases {
		measure = runReleases
	}
	if err := measure(*corpus, *each, *misses); err != nil {
		fmt.Fprintln(os.Stderr, "judge:", err)
		os.Exit(2)
	}
}

// A row holds the results of diff --strict, diff and compare.
type row [3]faults.Result

// applications lists the folders that have twins, in some folders that are given as patterns between commas.
func applications(corpus string) (folders []string, err error) {
	for pattern := range strings.SplitSeq(corpus, ",") {
		twins, _ := filepath.Glob(filepath.Join(pattern, "*", "twins")) // A malformed pattern matches nothing.
		if len(twins) == 0 {
			return nil, fmt.Errorf("%s holds no application with twins", pattern)
		}
		for _, folder := range twins {
			folders = append(folders, filepath.Dir(folder))
		}
	}
	return folders, nil
}

func run(corpus string, each int, listMisses bool) error {
	folders, err := applications(corpus)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "application\tsteps\tfalse alarms, strict\tdefault\tcaught by diff, strict\tdefault\tat its step\tcaught by compare")
	var total row
	for _, folder := range folders {
		name := filepath.Base(folder)
		results, err := measure(folder, each)
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintln(table, name+"\t"+results.String())
		for i, r := range results {
			t := &total[i]
			t.Agreed, t.Steps, t.Planted, t.Caught, t.AtStep = t.Agreed+r.Agreed, t.Steps+r.Steps, t.Planted+r.Planted, t.Caught+r.Caught, t.AtStep+r.AtStep
			for _, miss := range r.Missed {
				if listMisses && i > 0 {
					fmt.Println("missed by", [...]string{1: "diff", 2: "compare"}[i], name, miss)
				}
			}
		}
	}
	_, _ = fmt.Fprintln(table, "all\t"+total.String())
	return table.Flush()
}

func measure(folder string, each int) (results row, err error) {
	ctx := context.Background()
	app, err := faults.Load(folder)
	if err != nil {
		return results, err
	}
	for i, strict := range []bool{true, false} {
		if results[i], err = app.Measure(ctx, app.TwinEnvironment(), compare.Options{Strict: strict}, faults.Kinds, each); err != nil {
			return results, err
		}
	}
	capture, err := evidence.Load(filepath.Join(folder, "capture.har.gz"))
	if err != nil {
		return results, err
	}
	env, err := simulator.New(ctx, []*evidence.Capture{capture}, simulator.Options{})
	if err != nil {
		return results, err
	}
	results[2], err = app.Measure(ctx, env, compare.Options{}, faults.Kinds, each)
	return results, err
}

func (r row) String() string {
	alarms := func(r faults.Result) string { return rate(r.Steps-r.Agreed, r.Steps) }
	caught := func(r faults.Result) string { return rate(r.Caught, r.Planted) }
	return fmt.Sprintf("%d\t%s\t%s\t%s\t%s\t%s\t%s", r[0].Steps, alarms(r[0]), alarms(r[1]), caught(r[0]), caught(r[1]), rate(r[1].AtStep, r[1].Planted), caught(r[2]))
}
