package compare

import (
	"context"
	"fmt"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/aggregate"
	"github.com/fidelity/fidelity/stages/diff"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
)

// The largest bodies that are compared whole, unless the options say otherwise.
const (
	defaultMaxBody = 32 << 20
	strictMaxBody  = 256 << 10
)

// A runner holds what all the probes of a run share.
type runner struct {
	Options
	env           step.Environment
	about         step.Description
	passes        []*step.Pass
	checks        []*step.Check
	headers       []string // the response headers that are asked for
	ignore, noise []diff.Rule
	stages        Stages
	secrets       *aggregate.Secrets
	addedStages   []string
	newMemory     func(*step.Probe) *step.Memory
}

// newRunner checks the options, before any work is done.
func newRunner(env step.Environment, options Options) (*runner, error) {
	passes, err := choosePasses(options)
	if err != nil {
		return nil, err
	}
	checks, err := chooseChecks(options)
	if err != nil {
		return nil, err
	}
	headers, err := options.WantedHeaders()
	if err != nil {
		return nil, err
	}
	r := &runner{Options: options, env: env, about: env.Describe(), passes: passes, checks: checks, headers: headers}
	r.secrets = &aggregate.Secrets{Jobs: options.Jobs}
	seen := map[string]bool{}
	for _, text := range options.Ignore {
		rule, err := diff.ParseRule(text)
		if err != nil {
			return nil, err
		}
		if !seen[text] {
			seen[text], r.ignore = true, append(r.ignore, rule)
		}
	}
	if r.MaxBody <= 0 {
		r.MaxBody = defaultMaxBody
		if r.Strict {
			r.MaxBody = strictMaxBody
		}
	}
	return r, nil
}

func (r *runner) describeJudge() report.Judge {
	judge := report.Judge{
		Strict: r.Strict, Ignore: ruleTexts(r.ignore), Noise: ruleTexts(r.noise), MaxBody: r.MaxBody, Stages: r.addedStages,
	}
	for _, pass := range r.passes {
		judge.Passes = append(judge.Passes, pass.Name)
		if r.Details {
			judge.PassDocs = append(judge.PassDocs, pass.Doc)
		}
	}
	for _, c := range r.checks {
		judge.Checks = append(judge.Checks, c.Name)
	}
	return judge
}

func ruleTexts(rules []diff.Rule) []string {
	texts := make([]string, len(rules))
	for i, rule := range rules {
		texts[i] = rule.String()
	}
	return texts
}

// An unreadableError is about one probe's files, so the other probes go on.
type unreadableError struct{ cause error }

func (e *unreadableError) Error() string { return e.cause.Error() }

func (r *runner) load(ctx context.Context, p Probe) (*evidence.Capture, error) {
	defer r.timeSince(loadingProbes, time.Now())
	loaded, err := p.Load(ctx)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, &unreadableError{err}
	}
	capture := *loaded
	capture.Label = p.Label
	if err := capture.CheckProbe(); err != nil {
		return nil, &unreadableError{err}
	}
	return &capture, nil
}

// judge takes one probe through the eight stages.
func (r *runner) judge(ctx context.Context, p Probe) (result *report.Probe, err error) {
	capture, err := r.load(ctx, p)
	if err != nil {
		return nil, err
	}
	probe := &step.Probe{Capture: capture, Origin: capture.Origin(), EveryOrigin: r.about.EveryOrigin, Router: r.about.Router}
	if probe.Router == nil {
		probe.Router, probe.EveryCall = route.EveryCall(capture), true
	}
	probe.Strict, probe.HasHeaders = r.Strict, !r.about.NoHeaders
	probe.OnlyAPI = !r.Strict && !probe.EveryCall
	ordered, err := r.order(ctx, probe)
	if err != nil {
		return nil, err
	}
	if err := r.open(ctx, probe, ordered); err != nil {
		return nil, err
	}
	if probe.Session != nil {
		defer func() {
			if closeErr := probe.Session.Close(); err == nil && closeErr != nil {
				result, err = nil, fmt.Errorf("%s: closing the environment: %w", p.Label, closeErr)
			}
		}()
	}
	probe.Memory = r.newMemory(probe)

	line := pipeline.NewLine(ctx)
	translate, normalise := pipeline.Feedback(r.stages.Translate, r.stages.Normalise)
	routed := pipeline.Through(line, pipeline.From(ordered), r.stages.Route)
	translated := pipeline.Through(line, routed, translate)
	replayed := pipeline.Through(line, translated, r.stages.Replay)
	learned := pipeline.Through(line, replayed, r.stages.Learn)
	normalised := pipeline.Through(line, learned, normalise)
	judged, err := pipeline.Collect(line, pipeline.Through(line, normalised, r.stages.Diff))
	if err != nil {
		return nil, err
	}
	return r.stages.Aggregate.Apply(ctx, &step.Finished{Probe: probe, Steps: judged})
}
