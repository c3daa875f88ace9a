package diverge

import (
	"context"
	"errors"
	"strings"

	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/pipeline"
)

// formatVersion changes when a field of the JSON is renamed, retyped or dropped.
const formatVersion = 1

// A Report is a comparison that is ready to be written. Of Result, Tree and Folders, one is set.
// Its turns are as they were recorded: it is the Write methods that mask secrets.
type Report struct {
	// Result is set for two runs. Its fields are the JSON's own.
	*Result
	// Alike says that all the runs are known to have behaved alike, or that every file has a partner that did.
	Alike         bool     `json:"identical"`
	Runs          []Run    `json:"runs,omitempty"`
	Tree          *Tree    `json:"tree,omitempty"`
	Folders       *Folders `json:"folders,omitempty"`
	FormatVersion int      `json:"format_version"`
	// Outcome is OutcomeIdentical exactly if Alike is set.
	Outcome Outcome `json:"outcome"`

	display display
	walk    *walk // for two runs, to show them whole
}

// A Run describes one of the runs in a Report.
type Run struct {
	Name      string `json:"name"`
	Format    string `json:"format,omitempty"`
	ID        string `json:"id,omitempty"`
	Turns     int    `json:"turns"`
	ToolCalls int    `json:"tool_calls"`
}

// A LoadFunc reads the run of a name, as transcript.Load does. It is called concurrently. For a stray file in a folder
// it may return nil and no error, and the file is passed over.
type LoadFunc func(ctx context.Context, name string) (*session.Session, error)

// Runs loads the named runs, at most jobs at once, and compares them: two as a Result, and more as a Tree.
// If jobs is not positive, it uses every core. An error names every run that could not be read.
func (c *Comparer) Runs(ctx context.Context, load LoadFunc, jobs int, names []string) (*Report, error) {
	type loaded struct {
		run *run
		err error
	}
	all, err := pipeline.Spread(ctx, jobs, names, func(ctx context.Context, name string) (loaded, error) {
		r, err := loadRun(ctx, load, name)
		return loaded{r, err}, nil
	})
	if err != nil {
		return nil, err
	}
	var runs []*run
	var errs []error
	for _, l := range all {
		errs = append(errs, l.err)
		if l.run != nil {
			runs = append(runs, l.run)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	if len(runs) < 2 {
		return nil, errors.New("a comparison needs at least two runs")
	}
	return c.report(runs), nil
}

func loadRun(ctx context.Context, load LoadFunc, name string) (*run, error) {
	s, err := load(ctx, name)
	if s == nil || err != nil {
		return nil, err
	}
	return newRun(name, s), nil
}

func (c *Comparer) report(runs []*run) *Report {
	c = c.knowing(runs...)
	r := &Report{FormatVersion: formatVersion, display: c.display}
	for _, one := range runs {
		calls, _ := countCalls(one.turns)
		r.Runs = append(r.Runs, Run{one.name, one.session.Format, strings.Clone(one.session.ID), len(one.turns), calls})
	}
	if len(runs) > 2 {
		r.Tree = c.tree(runs)
		r.Outcome = outcomeOf(r.Tree.Behaviours > 1, len(r.Tree.Gaps) > 0)
		r.Alike = r.Outcome == OutcomeIdentical
		return r
	}
	result, w := c.compare(runs[0], runs[1])
	r.Result, r.Alike, r.Outcome, r.walk = &result, result.Identical(), result.outcome(), w
	return r
}

// AllWarnings returns the warnings of every comparison in the report.
func (r *Report) AllWarnings() []string {
	switch {
	case r.Tree != nil:
		return r.Tree.Warnings
	case r.Folders != nil:
		var all []string
		for _, p := range r.Folders.Pairs {
			for _, warning := range p.Warnings {
				all = append(all, p.Name+": "+warning)
			}
		}
		return all
	}
	return r.Warnings
}

// caveats returns the report's warnings in two lists: the gaps, and the rest.
func (r *Report) caveats() (gaps, others []string) {
	switch {
	case r.Tree != nil:
		return splitWarnings(r.Tree.Warnings, len(r.Tree.Gaps))
	case r.Folders == nil:
		return splitWarnings(r.Warnings, len(r.Gaps))
	}
	for _, p := range r.Folders.Pairs {
		own, rest := p.caveats()
		gaps = append(gaps, own...) // Each names its file.
		for _, warning := range rest {
			others = append(others, p.Name+": "+warning)
		}
	}
	return gaps, others
}

// splitWarnings relies on a list of warnings starting with its gaps.
func splitWarnings(warnings []string, gaps int) (_, others []string) {
	gaps = min(gaps, len(warnings))
	return warnings[:gaps], warnings[gaps:]
}

// parted returns the divergence of two runs that are known to differ, or nil.
func (r *Report) parted() *Divergence {
	if r.Divergence == nil || r.Divergence.Kind == KindCannotTell {
		return nil
	}
	return r.Divergence
}
