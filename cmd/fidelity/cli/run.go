package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// runFlags is what compare, diff and replay share.
type runFlags struct {
	reportFlags
	options                   compare.Options
	with, without             []string
	checks, noChecks, headers []string
	noise                     []string
}

func (a *app) registerRun(cmd *cobra.Command, f *runFlags, defaultFormat string) {
	flags, o := cmd.Flags(), &f.options
	f.register(cmd, defaultFormat)
	flags.BoolVar(&o.Details, "details", false, "keep the requests, the answers and the id map in the JSON report")
	flags.BoolVar(&o.ShowSecrets, "show-secrets", false, "do not mask values under names such as password and token")
	flags.BoolVar(&o.Strict, "strict", false, "turn off all these passes and checks, leaving the basic rules for ids and times")
	flags.StringSliceVar(&f.with, "pass", nil, "turn on the pass of this `NAME`, also under --strict")
	flags.StringSliceVar(&f.without, "no-pass", nil, "turn off the pass of this `NAME`")
	flags.StringSliceVar(&f.checks, "check", nil, "turn on the check of this `NAME`, also under --strict")
	flags.StringSliceVar(&f.noChecks, "no-check", nil, "turn off the check of this `NAME`")
	flags.StringSliceVar(&f.headers, "compare-header", nil, "compare the response header of this `NAME` too")
	flags.BoolVar(&o.ListUnverified, "list-unverified", false, "list each value that was excused with too little evidence to be sure")
	flags.StringArrayVar(&o.Ignore, "ignore", nil,
		"excuse a place in the body by this `RULE`: /items/*/rank, TOOL:/rank or 'GET /books/*:/rank'")
	flags.StringArrayVar(&f.noise, "noise", nil,
		"excuse what differs between probes and the twins of the same names at `PATH`")
	flags.Var((*size)(&o.MaxBody), "max-body",
		"compare bodies over this `SIZE` by status alone (default 32MiB; 256KiB under --strict)")
	flags.VarP((*positive)(&o.Jobs), "jobs", "j", "compare `N` probes at once (default: one a core)")
	flags.Var(&f.shard, "shard", "take only part `I/N` of the probes, such as 2/8; \"fidelity report\" merges the parts")
	flags.BoolVar(&o.KeepGoing, "keep-going", false,
		"if some probes cannot be read, report the rest; the exit status is still 2")
	a.registerMeasures(cmd)
	markPaths(cmd, "noise")
	completeFrom(cmd, "pass", a.passNames())
	completeFrom(cmd, "no-pass", a.passNames())
	completeFrom(cmd, "check", checkNames(a.checks()))
	completeFrom(cmd, "no-check", checkNames(a.checks()))
}

// A run is one comparison, from its checked flags to its report.
type run struct {
	*app
	in       *inputFlags
	plan     reportPlan
	options  compare.Options
	shard    report.Shard
	probes   []string // of all shards
	partners []string // in a diff, each probe's other side
	settings string   // what shapes the report and is not in it, for telling shards apart
	captures []string // the evidence's ids
	warnings warnings
	// read reads a probe or a twin.
	read func(ctx context.Context, path string) (*evidence.Capture, error)
}

// newRun checks the flags. live is the probes and, in a diff, the live files that have no partner; twins pair with these.
// otherInputs is every other file that the run reads, so that no output replaces one.
func (a *app) newRun(f *runFlags, in *inputFlags, probes, live, otherInputs []string) (*run, error) {
	r := &run{app: a, in: in, options: f.options, shard: report.Shard(f.shard), probes: probes}
	r.read = func(ctx context.Context, path string) (*evidence.Capture, error) { return a.readCapture(ctx, in, path) }
	r.options.Log, r.options.Stages, in.jobs = a.log(), a.ext.Stages, f.options.Jobs
	if err := a.choosePasses(&r.options, f.with, f.without); err != nil {
		return nil, err
	}
	if err := a.chooseChecks(&r.options, f.checks, f.noChecks, f.headers); err != nil {
		return nil, err
	}
	r.options.Headers = a.ext.Headers
	headers, err := r.options.WantedHeaders()
	if err != nil {
		return nil, err
	}
	in.headers = headers
	twins, err := in.list(f.noise)
	if err != nil {
		return nil, err
	}
	if err := r.pairTwins(live, twins); err != nil {
		return nil, err
	}
	inputs := slices.Concat(live, twins, otherInputs, []string{a.config})
	r.plan, err = a.planReport(&f.reportFlags, in.limits(), inputs)
	if err != nil {
		return nil, err
	}
	if err := a.measures.start(append(inputs, f.baseline), r.plan.outputs); err != nil {
		return nil, err
	}
	r.options.Timed = a.measures.timings.recorder()
	r.plan.details = f.options.Details
	r.options.Details = f.options.Details || r.plan.outputs.wants("html")
	return r, nil
}

// pairTwins gives every shard all the twins, so that all learn the same noise.
func (r *run) pairTwins(live, twins []string) error {
	partners, spare := pairByName(live, twins)
	if len(live) == 1 && len(twins) == 1 {
		partners, spare = twins, nil
	}
	if len(twins) > 0 && len(spare) == len(twins) {
		return usagef("--noise: no twin has the name of a live recording (the first is %s)", twins[0])
	}
	for _, path := range spare {
		r.log().Info("this twin has no live recording of its name", "file", path)
	}
	for i, twin := range partners {
		if twin != "" {
			r.options.Twins = append(r.options.Twins, compare.Twin{Live: r.probe(i, live[i]), Again: r.probe(i, twin)})
		}
	}
	return nil
}

func (r *run) probe(position int, path string) compare.Probe {
	return compare.Probe{Label: r.in.label(path), Load: func(ctx context.Context) (*evidence.Capture, error) {
		capture, err := r.read(ctx, path)
		if err == nil {
			err = capture.CheckProbe()
		}
		if err != nil {
			return nil, blame(err, "probe", position)
		}
		r.warnings.add(path, capture.Warnings()...)
		if slices.Contains(r.captures, capture.ID) {
			r.warnings.add(path, "it is also evidence, so it shows what the environment remembers, not what it has learned")
		}
		return capture, nil
	}}
}

func (r *run) noteEvidence(captures []*evidence.Capture) {
	for _, capture := range captures {
		r.captures = append(r.captures, capture.ID)
	}
}

// judge runs this shard's probes against env.
func (r *run) judge(ctx context.Context, env step.Environment) (*report.Report, error) {
	var probes []compare.Probe
	var files []string
	for i, path := range r.probes {
		if r.shard.Of == 0 || r.shard.Has(i) {
			probes, files = append(probes, r.probe(i, path)), append(files, path)
			if r.partners != nil {
				files = append(files, r.partners[i])
			}
		}
	}
	progress := r.showProgress("comparing", r.in, files, len(probes))
	defer progress.stop()
	r.options.Progress = func(*report.Probe) { progress.probesDone.Add(1) }
	return compare.Run(ctx, env, probes, r.options)
}

// finish warns, checks the gates and writes the report. A probe that failed is an error, after the report is written.
func (r *run) finish(ctx context.Context, result *report.Report) error {
	r.measures.timings.countSteps(result.Summary.Steps)
	defer r.measures.timings.begin("write the report")()
	if r.shard.Of > 0 {
		settings := fmt.Sprint(r.settings, r.captures, r.plan.details, r.options.ShowSecrets, r.options.ListUnverified, r.options.Headers) + r.ownSettings()
		r.shard.Run = runDigest(settings, slices.Concat(r.probes, r.partners))
		result.Shard = &r.shard
	}
	var failures []error
	for i := range result.Probes {
		p := &result.Probes[i]
		if p.Failure != "" {
			failures = append(failures, fmt.Errorf("probe %s: %s", p.Label, p.Failure))
		} else if looksForeign(p, result.Command) {
			r.warnings.add(p.Label,
				"it looks like a recording of another application: hardly any of its calls is known to the other side")
		}
	}
	for _, line := range r.warnings.lines() {
		r.warn("%s", line)
	}
	err := r.deliver(ctx, r.plan, result)
	if len(failures) > 0 && (err == nil || errors.Is(err, errFailed)) {
		return incompleteError{errors.Join(failures...)}
	}
	return err
}

// finishAsDiff is finish, except that with no gate any difference fails the run.
func (r *run) finishAsDiff(ctx context.Context, result *report.Report) error {
	if err := r.finish(ctx, result); err != nil {
		return err
	}
	if result.Gates == nil && result.Differs() {
		return errFailed
	}
	return nil
}

// An incompleteError names the probes that failed in a report which was written all the same.
type incompleteError struct{ error }
