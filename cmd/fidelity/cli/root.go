package cli

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/stages/check"
)

func init() { cobra.EnableCommandSorting = false }

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.compareCommand(),
		a.diffCommand(),
		a.sessionsCommand(),
		a.inspectCommand(),
		a.serveCommand(),
		a.recordCommand(),
		a.replayCommand(),
		a.reportCommand(),
		a.reaCommand(),
	}
}

// extendedCommand checks the program's extensions, and returns the root command with them.
func (a *app) extendedCommand() (*cobra.Command, error) {
	for _, c := range a.ext.Checks {
		if err := check.Validate(c); err != nil {
			return nil, err
		}
	}
	root := a.rootCommand()
	return root, a.addOwnFlags(root)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "fidelity",
		Short: "Did this behave like that, and if not, where and how?",
		Long: `fidelity tells whether one thing behaved like another, and if not, where and how. It can
learn a simulation of a web application and compare that with the real one. It can also
compare two recordings, a recording and a running server, or two runs of an agent.

A recording is a HAR file of HTTP calls and their answers, as browsers and proxies export it.

Exit status: 0 if all is well; 1 if a condition that you set has failed or, for diff, replay
and sessions with no condition, the two sides differ; 2 for bad usage or unreadable input.`,
		Example: `  fidelity compare --evidence capture.har --probe probes/
  fidelity diff before.har after.har --output report.html
  fidelity serve --evidence capture.har --listen 127.0.0.1:8080`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if a.config == "" {
				return nil
			}
			return a.applyConfig(cmd, a.config)
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("fidelity {{.Version}}\n")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.PersistentFlags().CountVarP(&a.verbosity, "verbose", "v", "log to standard error; repeat for more")
	root.PersistentFlags().StringVar(&a.config, "config", "", "read settings from a JSON `FILE` whose keys are flags' names; the command line wins")
	for _, cmd := range a.commands() {
		cmd.Flags().SortFlags = false
		root.AddCommand(cmd)
	}
	return root
}

// argsBetween checks how many arguments a command has. A negative most is no bound.
func argsBetween(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		_, wanted, _ := strings.Cut(cmd.Use, " ")
		switch {
		case len(args) < least:
			return usagef("%s needs %s", cmd.Name(), wanted)
		case most >= 0 && len(args) > most:
			return usagef("unexpected argument %q: %s takes %s", args[most], cmd.Name(), wanted)
		}
		return nil
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
