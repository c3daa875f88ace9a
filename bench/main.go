// Bench generates workloads, runs fidelity and its peers on them in turn, checks the reports, and prints each
// target's ratio. Run it from the root of the checkout:
//
//	go run ./bench
//
// It exits with 1 if a run fails or a report is wrong. A missed target is printed, and is no failure.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
)

func main() {
	var b bench
	names := flag.String("workloads", strings.Join(suiteNames(), ","), "the workloads to run")
	generate := flag.Bool("generate", false, "write the inputs to -dir, and run nothing")
	flag.IntVar(&b.repeats, "repeats", 3, "runs of each command; the median counts")
	flag.StringVar(&b.dir, "dir", "", "keep the inputs and reports in this `folder`, and use the inputs already there")
	flag.StringVar(&b.fidelity, "binary", "", "measure this `file` instead of building ./cmd/fidelity")
	flag.StringVar(&b.corpus, "corpus", "../shared/corpus", "the real workload: a `folder` of APP/capture.har.gz and APP/probes")
	flag.Parse()

	chosen, err := chooseSuites(*names)
	switch {
	case err != nil:
	case flag.NArg() > 0 || b.repeats < 1 || *generate && b.dir == "":
		err = errors.New("bench takes no arguments, -repeats is at least 1, and -generate needs -dir")
	case *generate:
		err = b.generate(chosen)
	default:
		err = b.run(chosen)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func suiteNames() (names []string) {
	for _, s := range suites {
		names = append(names, s.name)
	}
	return names
}

func chooseSuites(names string) (chosen []suite, err error) {
	for name := range strings.SplitSeq(names, ",") {
		i := slices.Index(suiteNames(), name)
		if i < 0 {
			return nil, fmt.Errorf("no workload %q: there are %s", name, strings.Join(suiteNames(), ", "))
		}
		chosen = append(chosen, suites[i])
	}
	return chosen, nil
}
