// Command agreement prints how often the simulator answers as the application did, by application and by family: with
// exact replay as the floor, and with the application's own second run as the ceiling. It also prints how far the
// grade "confirmed" can be trusted.
//
//	go run ./bench/agreement [-corpus FOLDER] [-further]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"
)

func main() {
	corpus := flag.String("corpus", "", "a folder of applications, each with capture.har.gz, probes and twins (default: every family in ../shared)")
	further := flag.Bool("further", false, "print what each probe's twin, as further evidence, does to the other probes of the first family")
	flag.Parse()
	families := []string{*corpus}
	if *corpus == "" {
		families, _ = filepath.Glob("../shared/apps/*") // The pattern is well formed.
		families = append([]string{"../shared/corpus"}, families...)
	}
	var err error
	if *further {
		err = runFurther(families[0])
	} else {
		err = run(os.Stdout, families)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "agreement:", err)
		os.Exit(2)
	}
}

const heading = "application\tsteps\treplay\tagreement\ttwins\town capture\tconfirmed\tseen\tassumed\tconfirmed share\t" +
	"false successes\twith --trust confirmed"

// browserFamily is left out of the last total. Its steps are mostly a page's repeated reads, which would swamp the others.
const browserFamily = "browser"

func run(w io.Writer, families []string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, heading) // Flush reports any error.
	var all figures
	for _, folder := range families {
		captures, _ := filepath.Glob(filepath.Join(folder, "*", "capture.har.gz"))
		var family figures
		for _, path := range captures {
			app, err := measure(context.Background(), path)
			if err != nil {
				return err
			}
			app.write(table, filepath.Base(filepath.Dir(path)))
			family.add(app)
		}
		if len(captures) > 0 {
			family.write(table, "= "+filepath.Base(folder))
		}
		if filepath.Base(folder) != browserFamily {
			all.add(family)
		}
	}
	if all.agreement.steps == 0 {
		return fmt.Errorf("%s holds no application", families[0])
	}
	all.write(table, "= all but "+browserFamily)
	return table.Flush()
}
