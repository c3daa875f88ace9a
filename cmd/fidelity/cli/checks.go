package cli

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/check"
	"github.com/fidelity/fidelity/stages/step"
)

// checks returns the built-in checks and the program's own, which take the place of any of their name.
func (a *app) checks() []*step.Check {
	isReplaced := func(c *step.Check) bool { return slices.Contains(checkNames(a.ext.Checks), c.Name) }
	return append(slices.DeleteFunc(check.BuiltIn(), isReplaced), a.ext.Checks...)
}

func checkNames(checks []*step.Check) []string {
	var names []string
	for _, c := range checks {
		names = append(names, c.Name)
	}
	return names
}

// chooseChecks applies --check, --no-check and --compare-header. Every check is on unless the judge is strict.
func (a *app) chooseChecks(options *compare.Options, with, without, headers []string) error {
	if len(headers) > 0 {
		with = append(slices.Clone(with), check.Headers().Name)
	}
	known := checkNames(a.checks())
	for _, name := range slices.Concat(with, without) {
		if !slices.Contains(known, name) {
			return usagef("unknown check %q: this program has %s", name, strings.Join(known, ", "))
		}
		if slices.Contains(with, name) && slices.Contains(without, name) {
			return usagef("the check %s is turned both on and off", name)
		}
	}
	options.Checks = a.checks()
	if more := check.Headers(headers...); len(headers) > 0 {
		options.Checks[slices.Index(known, more.Name)], options.Headers = more, headers
	}
	for _, name := range known {
		if slices.Contains(without, name) || options.Strict && !slices.Contains(with, name) {
			options.WithoutChecks = append(options.WithoutChecks, name)
		}
	}
	return nil
}

func (a *app) checksHelp() string {
	help := "\n\nA check is a rule that finds a difference outside the bodies. These are on unless --no-check names them:"
	for _, c := range a.checks() {
		help += helpEntry(c.Name, c.Doc)
	}
	return help
}
