package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/check"
	"github.com/fidelity/fidelity/stages/step"
)

// chooseChecks returns the checks in force, in the order they run: the built-in ones, then the user's.
// A user's check takes the place of a built-in one of its name, so that a new built-in check breaks no program.
func chooseChecks(options Options) ([]*step.Check, error) {
	var own []*step.Check
	for _, c := range options.Checks {
		if err := check.Validate(c); err != nil {
			return nil, err
		}
		if slices.Contains(own, c) {
			continue
		}
		if hasCheck(own, c.Name) {
			return nil, fmt.Errorf("check %q: the name is taken", c.Name)
		}
		own = append(own, c)
	}
	builtIn := check.BuiltIn()
	for _, name := range options.WithoutChecks {
		if !hasCheck(own, name) && !hasCheck(builtIn, name) {
			return nil, fmt.Errorf("check %q: there is no check of that name", name)
		}
	}
	builtIn = slices.DeleteFunc(builtIn, func(c *step.Check) bool { return options.Strict || hasCheck(own, c.Name) })
	isOff := func(c *step.Check) bool { return slices.Contains(options.WithoutChecks, c.Name) }
	return slices.DeleteFunc(append(builtIn, own...), isOff), nil
}

func hasCheck(checks []*step.Check, name string) bool {
	return slices.ContainsFunc(checks, func(c *step.Check) bool { return c.Name == name })
}

// WantedHeaders returns, sorted and in lower case, the response headers that the options and their checks ask for.
// Give them to the [evidence.Loader] that reads the recordings. It is an error to ask for a credential.
func (o Options) WantedHeaders() ([]string, error) {
	checks, err := chooseChecks(o)
	if err != nil {
		return nil, err
	}
	wanted := slices.Clone(o.Headers)
	for _, c := range checks {
		wanted = append(wanted, c.Headers...)
	}
	for i, name := range wanted {
		if evidence.IsCredentialHeader(name) {
			return nil, fmt.Errorf("the header %q is asked for, but may hold a credential, and so is never read", name)
		}
		wanted[i] = strings.ToLower(name)
	}
	slices.Sort(wanted)
	return slices.Compact(wanted), nil
}
