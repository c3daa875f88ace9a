package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/stages/replay/simulator"
)

type inspectFlags struct {
	env environmentFlags
	out outputFlags
}

func (a *app) inspectCommand() *cobra.Command {
	var f inspectFlags
	cmd := &cobra.Command{
		Use:   "inspect [MANIFEST] --evidence CAPTURE",
		Short: "Show what is learned from a recording, and what to record next",
		Long: `Learn a simulation of a web application from a recording (--evidence), and describe it: the
calls that it answers, those that it will not and why, and its tables. Each rule that was
learned is listed with the recorded calls that support it, and with an id in brackets by which
a --rules file can reject it. Last come the changes that no rule explains, and what to record next.` +
			termsHelp(termRecording, termCapture, termTool, termGrade, termManifest),
		Example: `  fidelity inspect --evidence capture.har
  fidelity inspect --evidence capture.har --trust confirmed --format json`,
		Args: argsBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.inspect(cmd.Context(), &f, args) },
	}
	f.env.registerEvidence(cmd)
	f.out.register(cmd, "text", "json")
	f.env.registerLimits(cmd)
	return cmd
}

// A checkedInspection also says how the rules file, if there is one, fares on the captures.
type checkedInspection struct {
	*simulator.Inspection
	RulesFile *simulator.RulesCheck `json:"rules_file,omitempty"`
}

func (in checkedInspection) WriteText(w io.Writer) error {
	if in.RulesFile == nil {
		return in.Inspection.WriteText(w)
	}
	return errors.Join(in.RulesFile.WriteText(w), in.Inspection.WriteText(w))
}

func (a *app) inspect(ctx context.Context, f *inspectFlags, args []string) error {
	outs, err := f.out.resolve(append(f.env.files(args), a.config)...)
	if err != nil {
		return err
	}
	setup, err := a.readEvidence(ctx, &f.env, args)
	if err != nil {
		return err
	}
	env, err := f.env.learn(ctx, setup)
	if err != nil {
		return err
	}
	check, err := env.CheckRules(ctx)
	if err != nil {
		return err
	}
	inspection := checkedInspection{env.Inspect(), check}
	return a.write(ctx, outs, func(w io.Writer, format string, _ bool) error {
		if format == "text" {
			return inspection.WriteText(w)
		}
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(inspection)
	})
}
