package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/stages/step"
)

// registerEnvironment adds --environment, if the program has any.
func (a *app) registerEnvironment(cmd *cobra.Command, name *string, verb string) {
	if len(a.ext.Environments) > 0 {
		cmd.Flags().StringVar(name, "environment", "", verb+" the environment of this `NAME` instead of the simulation")
		completeFrom(cmd, "environment", a.environmentNames())
	}
}

// ownEnvironment makes the environment of this name that the program added.
func (a *app) ownEnvironment(ctx context.Context, name string, f *environmentFlags, setup Setup) (step.Environment, error) {
	if f.rules != nil {
		return nil, usagef("--rules corrects the simulator, and --environment takes its place: give one")
	}
	i := slices.Index(a.environmentNames(), name)
	if i < 0 {
		return nil, usagef("unknown --environment %q: want one of %s", name, strings.Join(a.environmentNames(), ", "))
	}
	return a.ext.Environments[i].New(ctx, setup)
}

func (a *app) environmentNames() []string {
	var names []string
	for _, env := range a.ext.Environments {
		names = append(names, env.Name)
	}
	return names
}

func (a *app) environmentsHelp() string {
	if len(a.ext.Environments) == 0 {
		return ""
	}
	help := "\n\nEnvironments, for --environment:"
	for _, env := range a.ext.Environments {
		help += helpEntry(env.Name, cmp.Or(env.Doc, "no description"))
	}
	return help
}
