package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/report"
)

func (a *app) reportCommand() *cobra.Command {
	var f reportFlags
	var in inputFlags
	cmd := &cobra.Command{
		Use:   "report REPORT.json...",
		Short: "Merge saved reports, convert them to another format, or test them against a condition",
		Long: `Read JSON reports that compare, diff or replay saved, and write them as one report in any
format. HTML shows bodies only if the run had --details.

The parts of a run that was split with --shard give the report of the whole run, in whatever
order they are named. A part that is missing, repeated or from another run is an error.` +
			termsHelp(termStep, termGate),
		Example: `  fidelity report report.json --output report.html
  fidelity report shard-*.json --format json --min-agreement 0.95`,
		Args: argsBetween(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runReport(cmd.Context(), &f, in.limits(), args)
		},
	}
	f.register(cmd, "text")
	in.register(cmd)
	return cmd
}

func (a *app) runReport(ctx context.Context, f *reportFlags, limits evidence.Limits, paths []string) error {
	plan, err := a.planReport(f, limits, slices.Concat(paths, []string{a.config}))
	if err != nil {
		return err
	}
	parts, faults := make([]report.Part, len(paths)), make([]error, len(paths))
	for i, path := range paths {
		parts[i].Name = path
		parts[i].Report, faults[i] = a.readReport(limits, path)
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	merged, err := report.Merge(parts...)
	if err != nil {
		return err
	}
	if first := parts[0].Report; len(parts) == 1 {
		merged.Gates = first.Gates // shown as they were, unless new ones are given
	}
	plan.details = true
	return a.deliver(ctx, plan, merged)
}
