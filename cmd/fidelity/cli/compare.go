package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/stages/step"
)

type compareFlags struct {
	runFlags
	env         environmentFlags
	probes      []string
	environment string
	mcp         mcpFlags
}

func (a *app) compareCommand() *cobra.Command {
	f := new(compareFlags)
	cmd := &cobra.Command{
		Use:   "compare [MANIFEST] --evidence CAPTURE --probe PATH...",
		Short: "Learn a simulation from one recording, and compare it with other recordings",
		Long: `Learn a simulation of a web application from one recording (--evidence). Then send it the
calls of other recordings (--probe), and report each call that it answers differently from
the application. The simulation is reset before each of those recordings.

The exit status is 0 however many calls differ, unless you give --min-agreement or --baseline.` +
			termsHelp(termRecording, termCapture, termProbe, termTwin, termEnvironment, termTool, termStep, termIDMap,
				termGrade, termGate, termManifest) +
			a.passesHelp() + a.checksHelp() + a.environmentsHelp(),
		Example: `  fidelity compare --evidence capture.har --probe probes/
  fidelity compare --evidence capture.har --probe probes/ --output - --output report.html
  fidelity compare --evidence capture.har --probe probes/ --min-agreement 0.9`,
		Args: manifestArgument,
		RunE: func(cmd *cobra.Command, args []string) error { return a.runCompare(cmd.Context(), f, args) },
	}
	a.registerCompare(cmd, f, "text")
	return cmd
}

// manifestArgument allows one argument. More are most likely the shell's expansion of "--probe *.har".
func manifestArgument(_ *cobra.Command, args []string) error {
	if len(args) > 1 {
		return usagef("unexpected argument %q: give each probe its own --probe, or name their folder", args[1])
	}
	return nil
}

func (a *app) registerCompare(cmd *cobra.Command, f *compareFlags, defaultFormat string) {
	f.env.registerEvidence(cmd)
	cmd.Flags().StringArrayVarP(&f.probes, "probe", "p", nil,
		"the `PATH` of a probe, or of a folder of them; repeat for more")
	markPaths(cmd, "probe")
	f.mcp.register(cmd)
	a.registerEnvironment(cmd, &f.environment, "judge")
	a.registerRun(cmd, &f.runFlags, defaultFormat)
	f.env.registerLimits(cmd)
}

func (a *app) runCompare(ctx context.Context, f *compareFlags, args []string) error {
	if len(f.probes) == 0 {
		return usagef("--probe PATH is needed: a recording of the application, or a folder of them")
	}
	in := &f.env.inputFlags
	probes, err := in.list(f.probes)
	if err != nil {
		return blame(err, "probe")
	}
	run, err := a.newRun(&f.runFlags, in, probes, probes, f.env.files(args))
	if err != nil {
		return err
	}
	run.settings = fmt.Sprint(f.env.trust, f.env.maxRules, f.mcp.command)

	setup, err := a.readEvidence(ctx, &f.env, args)
	if err != nil {
		return err
	}
	run.noteEvidence(setup.Captures)
	env, err := a.environment(ctx, f, setup)
	if err != nil {
		return err
	}
	r, err := run.judge(ctx, env)
	if closer, ok := env.(io.Closer); ok {
		err = errors.Join(err, closer.Close())
	}
	if err != nil {
		return err
	}
	return run.finish(ctx, r)
}

// environment returns what is to be judged.
func (a *app) environment(ctx context.Context, f *compareFlags, setup Setup) (step.Environment, error) {
	defer a.measures.timings.begin("build the environment")()
	f.env.timer = a.measures.timings
	switch {
	case f.mcp.given() && f.environment != "":
		return nil, usagef("--mcp-command and --environment each name what is judged: give one")
	case f.mcp.given():
		return f.mcp.environment(ctx, &f.env, setup)
	case f.environment != "":
		return a.ownEnvironment(ctx, f.environment, &f.env, setup)
	}
	learned, err := f.env.learn(ctx, setup)
	if err != nil {
		return nil, err
	}
	a.warnOfUnmatched(learned.UnmatchedRules())
	return learned, nil
}
