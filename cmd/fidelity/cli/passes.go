package cli

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/step"
)

func (a *app) passes() []*step.Pass { return slices.Concat(compare.OptionalPasses(), a.ext.Passes) }

func (a *app) passNames() []string {
	var names []string
	for _, pass := range a.passes() {
		names = append(names, pass.Name)
	}
	return names
}

// choosePasses applies --pass and --no-pass. A program's own passes are on unless the judge is strict.
func (a *app) choosePasses(options *compare.Options, with, without []string) error {
	for _, name := range slices.Concat(with, without) {
		if !slices.Contains(a.passNames(), name) {
			return usagef("unknown pass %q: want one of %s", name, strings.Join(a.passNames(), ", "))
		}
		if slices.Contains(with, name) && slices.Contains(without, name) {
			return usagef("the pass %s is turned both on and off", name)
		}
	}
	for _, pass := range a.passes() {
		own, off := slices.Contains(a.ext.Passes, pass), slices.Contains(without, pass.Name)
		switch {
		case off && !own:
			options.Without = append(options.Without, pass.Name)
		case !off && own && !options.Strict, slices.Contains(with, pass.Name):
			options.With = append(options.With, pass)
		}
	}
	return nil
}

func (a *app) passesHelp() string {
	help := "\n\nA pass is a rule that excuses a harmless difference. These are on unless --no-pass names them:"
	for _, pass := range a.passes() {
		help += helpEntry(pass.Name, pass.Doc)
	}
	return help
}
