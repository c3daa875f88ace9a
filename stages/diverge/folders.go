package diverge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/pipeline"
)

// Folders is the outcome of comparing two folders' runs in pairs.
type Folders struct {
	// Identical, Diverged and CannotTell count the Pairs.
	Identical  int    `json:"identical"`
	Diverged   int    `json:"diverged"`
	CannotTell int    `json:"cannot_tell,omitempty"`
	Pairs      []Pair `json:"pairs"`
	// Unpaired lists the files that have no partner, and Unreadable the errors of those that could not be read.
	Unpaired   []string `json:"unpaired,omitempty"`
	Unreadable []string `json:"unreadable,omitempty"`
	// Excused adds up the pairs' own.
	Excused []Excused `json:"excused,omitempty"`
}

// A Pair is the comparison of two files of one name.
type Pair struct {
	Name string `json:"name"`
	*Report
}

// Folders pairs two lists of files by name, less any ".gz" or ".zst", and compares at most jobs pairs at once. If jobs is not
// positive, it uses every core. If some files cannot be read, it returns an error that names them all, and with it
// the report of the rest.
func (c *Comparer) Folders(ctx context.Context, load LoadFunc, jobs int, a, b []string) (*Report, error) {
	byName := map[string][2]string{}
	for side, paths := range [][]string{a, b} {
		for _, path := range slices.Sorted(slices.Values(paths)) {
			name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".zst")
			if byName[name][side] != "" { // both a file and its compressed copy
				name = filepath.Base(path)
			}
			both := byName[name]
			both[side] = path
			byName[name] = both
		}
	}
	names := slices.Sorted(maps.Keys(byName))
	outcomes, err := pipeline.Spread(ctx, jobs, names, func(ctx context.Context, name string) (pairOutcome, error) {
		return c.comparePair(ctx, load, name, byName[name]), ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	f := &Folders{Pairs: []Pair{}, Excused: c.excused(nil)}
	var errs []error
	for _, o := range outcomes {
		f.add(o)
		errs = append(errs, o.errs...)
	}
	if len(f.Pairs) == 0 && len(errs) == 0 {
		return nil, fmt.Errorf("no transcript has a partner of the same name (%s found); name the files to compare them as a tree",
			plural(len(f.Unpaired), "transcript"))
	}
	r := &Report{Folders: f, FormatVersion: formatVersion, display: c.display}
	r.Outcome = outcomeOf(f.Diverged+len(f.Unpaired) > 0, f.CannotTell+len(f.Unreadable) > 0)
	r.Alike = r.Outcome == OutcomeIdentical
	return r, errors.Join(errs...)
}

type pairOutcome struct {
	Pair
	unpaired string
	errs     []error
}

func (c *Comparer) comparePair(ctx context.Context, load LoadFunc, name string, paths [2]string) (o pairOutcome) {
	var runs []*run
	for _, path := range paths {
		if path == "" {
			continue
		}
		if r, err := loadRun(ctx, load, path); err != nil {
			o.errs = append(o.errs, err)
		} else if r != nil {
			runs = append(runs, r)
		}
	}
	if len(runs) == 2 {
		o.Pair = Pair{name, c.report(runs)}
		o.walk, o.display = nil, o.display.withoutRuns(!o.Alike) // let go of the transcripts
	} else if len(runs) == 1 && len(o.errs) == 0 {
		o.unpaired = runs[0].name
	}
	return o
}

func (f *Folders) add(o pairOutcome) {
	for _, err := range o.errs {
		f.Unreadable = append(f.Unreadable, err.Error())
	}
	if o.unpaired != "" {
		f.Unpaired = append(f.Unpaired, o.unpaired)
	}
	if o.Report == nil {
		return
	}
	f.Pairs = append(f.Pairs, o.Pair)
	switch o.Outcome {
	case OutcomeIdentical:
		f.Identical++
	case OutcomeDiverged:
		f.Diverged++
	case OutcomeCannotTell:
		f.CannotTell++
	}
	for i, row := range o.Excused {
		f.Excused[i].Count += row.Count
	}
}
