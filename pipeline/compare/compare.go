// Package compare replays probes of an application against an environment, and reports where they disagree.
// It wires the eight stages together.
package compare

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-logr/logr"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// A Probe is one recorded sequence. It is loaded when a worker needs it, and dropped when it has been judged.
type Probe struct {
	Label string
	Load  func(context.Context) (*evidence.Capture, error)
}

// Loaded returns a probe that is in memory already.
func Loaded(capture *evidence.Capture) Probe {
	return Probe{capture.Label, func(context.Context) (*evidence.Capture, error) { return capture, nil }}
}

// A Twin is two recordings of one sequence against the real application. What differs between them is noise.
type Twin struct{ Live, Again Probe }

// Options configures a run. The zero Options uses every core and the default passes.
type Options struct {
	// Jobs is the number of probes judged at once. The report does not depend on it.
	Jobs int
	Log  logr.Logger

	// Strict turns the optional passes and the built-in checks off.
	Strict bool
	// With adds passes, built-in or not, and Without removes optional ones by name. A pass with the name of an optional
	// one takes its place.
	With    []*step.Pass
	Without []string
	// Checks adds checks, built-in or not, and WithoutChecks removes any by name.
	Checks        []*step.Check
	WithoutChecks []string
	// Headers names response headers that a stage reads. See [Options.WantedHeaders].
	Headers []string
	// MaxBody is the largest body, in bytes, that is compared whole. Zero means 32 MiB, or 256 KiB if Strict.
	MaxBody int
	// Ignore holds rules in the syntax of [diff.ParseRule].
	Ignore []string
	// Twins teach which places vary from run to run, by tool and pointer.
	Twins []Twin

	// ReadOnly leaves out every call that may write. SameIDs says that the environment was seeded with the probes' ids, so
	// that a write may name one which no answer has shown. Both are for an environment with [step.Description.RealData].
	ReadOnly, SameIDs bool

	// Details keeps bodies, translations and id maps in the report.
	Details bool
	// ListUnverified lists each value that was accepted unverified, and what would settle it.
	ListUnverified bool
	// ShowSecrets leaves the values of passwords, tokens and keys unmasked in the report.
	ShowSecrets bool
	// KeepGoing reports a probe that cannot be read as a failure, and judges the others.
	KeepGoing bool

	// Stages may replace stages, or add to them with [pipeline.Then]. The report names those that it adds.
	Stages func(*Stages)
	// Progress is called as each probe ends, one call at a time, in no fixed order.
	Progress func(*report.Probe)
	// Timed is told how long each piece of work took: each item in a stage, under the stage's name, and "learn noise",
	// "load probes" and "open the other side". Several goroutines call it at once.
	Timed func(work string, took time.Duration)
}

// Run judges every probe against a fresh session of env, and merges the results in the order given.
//
// If probes cannot be read, the error names them all. Any other error, a panic in a stage, or the end of ctx stops
// every goroutine before Run returns.
func Run(ctx context.Context, env step.Environment, probes []Probe, options Options) (*report.Report, error) {
	r, err := newRunner(env, options)
	if err != nil {
		return nil, err
	}
	out, err := r.run(ctx, probes)
	if !r.ShowSecrets {
		err = r.secrets.Mask(env, out, err)
	}
	if err != nil {
		return nil, err
	}
	out.Total()
	return out, nil
}

// run returns a report that lacks its totals.
func (r *runner) run(ctx context.Context, probes []Probe) (*report.Report, error) {
	if err := r.learnNoise(ctx); err != nil {
		return nil, err
	}
	r.setStages(nil)
	results, err := r.all(ctx, probes)
	if err != nil {
		return nil, err
	}
	out := &report.Report{
		Environment: report.Environment{
			Name: r.about.Name, ManifestID: r.about.ManifestID, EvidenceID: r.about.EvidenceID, State: r.about.State,
			Rules: r.about.Rules, RulesSHA256: r.about.RulesSHA256,
		},
		Probes: results, Judge: r.describeJudge(),
	}
	if r.about.Router != nil {
		out.Environment.Origin = r.about.Router.Manifest().Origin
	}
	return out, nil
}

// An outcome is a probe's result, or why it could not be read.
type outcome struct {
	result     *report.Probe
	unreadable error
}

func (r *runner) all(ctx context.Context, probes []Probe) ([]report.Probe, error) {
	var progress sync.Mutex
	outcomes, err := pipeline.Spread(ctx, r.Jobs, probes, func(ctx context.Context, probe Probe) (outcome, error) {
		result, err := r.judge(ctx, probe)
		bad, unreadable := errors.AsType[*unreadableError](err)
		if err != nil && !unreadable {
			return outcome{}, err
		}
		if unreadable {
			result, err = failed(probe.Label, bad.cause), bad.cause
		}
		r.Log.V(1).Info("judged a probe", "probe", probe.Label, "steps", result.Steps, "equal", result.Equal)
		if r.Progress != nil {
			progress.Lock()
			defer progress.Unlock()
			r.Progress(result)
		}
		return outcome{result, err}, nil
	})
	if err != nil {
		return nil, err
	}
	results, errs := make([]report.Probe, len(outcomes)), make([]error, len(outcomes))
	for i, o := range outcomes {
		results[i], errs[i] = *o.result, o.unreadable
	}
	if r.KeepGoing {
		return results, nil
	}
	return results, errors.Join(errs...)
}

func failed(label string, cause error) *report.Probe {
	return &report.Probe{
		Label: label, Failure: cause.Error(),
		Results: []report.Step{}, Unobserved: []report.Unobserved{}, Excused: []report.Excused{}, Causes: []report.Cause{},
	}
}
