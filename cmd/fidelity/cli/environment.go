package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator"
)

// environmentFlags says what the simulator learns from, and what it may serve.
type environmentFlags struct {
	inputFlags
	evidence   []string
	trust      simulator.Grade
	replayOnly bool
	maxRules   int
	timer      simulator.Timer
	// rulesFile is read into rules with the evidence.
	rulesFile string
	rules     *simulator.Rules
}

func (f *environmentFlags) registerEvidence(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.evidence, "evidence", "e", nil,
		"the `CAPTURE` to learn from; further ones, each made after a reset, add routes and rules")
	f.trust = simulator.Assumed
	flags.Var(&f.trust, "trust", "refuse calls whose answer would be below this `GRADE`: confirmed, seen or assumed")
	flags.BoolVar(&f.replayOnly, "replay-only", false, "only repeat recorded answers, so that writes change nothing")
	flags.StringVar(&f.rulesFile, "rules", "", "correct what is learned with this `FILE` of rules in Starlark, a dialect of Python")
	markPaths(cmd, "evidence", "rules")
	completeFrom(cmd, "trust", []string{"confirmed", "seen", "assumed"})
}

// registerLimits is called after a command has added its own flags, so that help lists the limits last.
func (f *environmentFlags) registerLimits(cmd *cobra.Command) {
	f.register(cmd)
	f.maxRules = simulator.DefaultMaxRules
	cmd.Flags().Var((*positive)(&f.maxRules), "max-rules", "when learning, try at most `N` rules for one field or parameter")
}

// files returns every file that the environment is built from. args is the command's arguments: a manifest, or none.
func (f *environmentFlags) files(args []string) []string {
	captures, _ := f.list(f.evidence) // readEvidence reports the error.
	return slices.Concat(args, captures, []string{f.rulesFile})
}

func (f *environmentFlags) learn(ctx context.Context, setup Setup) (*simulator.Simulator, error) {
	options, err := f.options(setup)
	if err != nil {
		return nil, err
	}
	return simulator.New(ctx, setup.Captures, options)
}

func (f *environmentFlags) options(setup Setup) (simulator.Options, error) {
	if len(setup.Captures) == 0 {
		return simulator.Options{}, usagef("--evidence CAPTURE is needed: a recording of the application to learn from")
	}
	return simulator.Options{
		Manifest: setup.Manifest, Trust: f.trust, ReplayOnly: f.replayOnly, MaxRules: f.maxRules, Log: setup.Log, Timer: f.timer,
		Rules: f.rules,
	}, nil
}

// readEvidence reads the manifest and the captures, if there are any, and names all that cannot be read.
func (a *app) readEvidence(ctx context.Context, f *environmentFlags, args []string) (Setup, error) {
	defer a.measures.timings.begin("load evidence")()
	setup := Setup{Log: a.log()}
	paths, err := f.list(f.evidence)
	if err != nil {
		return setup, blame(err, "evidence")
	}
	defer a.showProgress("reading the evidence", &f.inputFlags, paths, 0).stop()

	faults := []error{f.readRules()}
	if len(args) > 0 {
		setup.Manifest, err = a.readManifest(ctx, &f.inputFlags, args[0])
		faults = append(faults, blame(err, "manifest"))
	}
	for _, path := range paths {
		capture, err := a.readCapture(ctx, &f.inputFlags, path)
		faults = append(faults, blame(err, "evidence"))
		if err == nil {
			setup.Captures = append(setup.Captures, capture)
			a.noteCapture(capture)
		}
	}
	if err := errors.Join(faults...); err != nil || setup.Manifest == nil || len(setup.Captures) == 0 {
		return setup, err
	}
	return setup, blame(setup.Manifest.Check(setup.Captures[0]), "evidence")
}

func (f *environmentFlags) readRules() (err error) {
	if f.rulesFile != "" {
		f.rules, err = simulator.LoadRules(f.rulesFile)
	}
	return err
}

// warnOfUnmatched tells of each rule that matched nothing.
func (a *app) warnOfUnmatched(unmatched []string) {
	for _, text := range unmatched {
		a.warn("%s", text)
	}
}

func (a *app) noteCapture(capture *evidence.Capture) {
	a.log().Info("read the evidence", "file", capture.Label, "records", len(capture.Records))
	for _, warning := range capture.Warnings() {
		a.warn("%s: %s", capture.Label, warning)
	}
}
