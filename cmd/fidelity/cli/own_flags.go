package cli

import (
	"flag"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// extendable lists the commands that run a program's own stages, checks or environments, and so take its flags.
var extendable = []string{"compare", "diff", "replay", "serve", reaName}

// addOwnFlags adds the program's flags to the commands. A name that any command has is refused, since one config
// serves them all.
func (a *app) addOwnFlags(root *cobra.Command) error {
	if a.ext.Flags == nil {
		return nil
	}
	set := flag.NewFlagSet("", flag.ContinueOnError)
	a.ext.Flags(set)
	set.VisitAll(func(f *flag.Flag) { a.ownFlags = append(a.ownFlags, f) })
	taken := settings(root)
	for _, f := range a.ownFlags {
		if taken[f.Name] != nil || slices.Contains([]string{"help", "config", "version"}, f.Name) {
			return fmt.Errorf("this program adds the flag --%s, but the name is taken", f.Name)
		}
		for _, cmd := range root.Commands() {
			if slices.Contains(extendable, cmd.Name()) {
				added := pflag.PFlagFromGoFlag(f)
				added.Shorthand = "" // A name of one letter would be one too, and may be taken.
				cmd.Flags().AddFlag(added)
			}
		}
	}
	return nil
}

// ownSettings spells the values of the program's flags. They may shape a report, so shards must agree on them.
func (a *app) ownSettings() string {
	text := ""
	for _, f := range a.ownFlags {
		text += fmt.Sprintf(" --%s=%q", f.Name, f.Value)
	}
	return text
}
