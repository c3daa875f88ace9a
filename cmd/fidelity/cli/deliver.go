package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/report"
)

// reportFlags says where a report goes, and what it must meet.
type reportFlags struct {
	outputFlags
	minAgreement share
	baseline     string
	// shard is set only by the commands that judge.
	shard shardFlag
}

func (f *reportFlags) register(cmd *cobra.Command, defaultFormat string) {
	others := slices.DeleteFunc([]string{"text", "json", "html", "junit", "markdown"}, func(s string) bool { return s == defaultFormat })
	f.outputFlags.register(cmd, append([]string{defaultFormat}, others...)...)
	cmd.Flags().Var(&f.minAgreement, "min-agreement", "gate: fail unless at least this `SHARE` of steps agree, such as 0.95")
	cmd.Flags().StringVar(&f.baseline, "baseline", "", "gate: fail if a step that agreed in this JSON `REPORT` no longer does")
	markPaths(cmd, "baseline")
}

// A reportPlan is reportFlags, checked before any work is done.
type reportPlan struct {
	outputs outputs
	gates   report.Gates
	// baseline is the path of the gates' baseline, or "".
	baseline string
	details  bool // the JSON keeps the details that the report has
}

func (a *app) planReport(f *reportFlags, limits evidence.Limits, inputs []string) (plan reportPlan, err error) {
	plan.gates.MinAgreement, plan.baseline = f.minAgreement.value, f.baseline
	plan.outputs, err = f.resolve(inputs...)
	if err != nil || f.baseline == "" {
		return plan, err
	}
	if err := a.checkRenewal(plan, f.shard.Of > 0); err != nil {
		return plan, err
	}
	plan.gates.Baseline, err = a.readReport(limits, f.baseline)
	return plan, err
}

// deliver checks the gates and writes the report. It returns errFailed if a gate failed.
func (a *app) deliver(ctx context.Context, plan reportPlan, r *report.Report) error {
	verdict := plan.gates.Check(r)
	if verdict != nil {
		r.Gates = verdict
	}
	outs := plan.outputs
	if verdict != nil && !verdict.Passed {
		outs = a.keepBaseline(plan)
	}
	err := a.write(ctx, outs, func(w io.Writer, format string, colour bool) error {
		if format == "json" && !plan.details && plan.outputs.wants("html") {
			return withoutDetails(r).WriteJSON(w)
		}
		return writeAs(w, r, format, colour)
	})
	if err != nil || verdict == nil {
		return err
	}
	if !slices.Contains(plan.outputs, output{"text", standardStream}) {
		a.explain(verdict)
	}
	if !verdict.Passed {
		return errFailed
	}
	return nil
}

// explain prints the gates' failures and notes, for a CI job whose report goes only to a file.
func (a *app) explain(verdict *report.Verdict) {
	for _, note := range verdict.Notes {
		a.warn("%s", note)
	}
	for _, check := range verdict.Checks {
		if !check.Passed {
			a.say("the " + check.Gate + " gate failed: " + check.Reason)
		}
	}
}

// withoutDetails returns the report that a run would have made had it not also written HTML.
func withoutDetails(r *report.Report) *report.Report {
	bare := *r
	bare.Probes, bare.Judge.PassDocs = slices.Clone(r.Probes), nil
	for i := range bare.Probes {
		p := &bare.Probes[i]
		p.IDMap, p.Results = nil, slices.Clone(p.Results)
		for j := range p.Results {
			p.Results[j].Details = nil
		}
	}
	return &bare
}

// A document is a report that has every format: that of a comparison, or that of agent runs.
type document interface {
	WriteText(w io.Writer, colour bool) error
	WriteJSON(w io.Writer) error
	WriteHTML(w io.Writer) error
	WriteJUnit(w io.Writer) error
	WriteMarkdown(w io.Writer) error
}

func writeAs(w io.Writer, d document, format string, colour bool) error {
	switch format {
	case "json":
		return d.WriteJSON(w)
	case "html":
		return d.WriteHTML(w)
	case "junit":
		return d.WriteJUnit(w)
	case "markdown":
		return d.WriteMarkdown(w)
	}
	return d.WriteText(w, colour)
}
