package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/normalise"
	"github.com/fidelity/fidelity/stages/step"
)

var optionalPasses = normalise.OptionalPasses()

// OptionalPasses returns the built-in passes that are on unless the judge is strict.
func OptionalPasses() []*step.Pass { return slices.Clone(optionalPasses) }

// choosePasses returns the passes in force, in the order they apply: the strict ones, the user's, the optional ones.
func choosePasses(options Options) ([]*step.Pass, error) {
	passes := normalise.StrictPasses()
	always := len(passes)
	for _, pass := range options.With {
		switch {
		case pass == nil || pass.Name == "" || pass.Excuse == nil:
			return nil, fmt.Errorf("a pass needs a name and an Excuse function")
		case slices.Contains(optionalPasses, pass) || slices.Contains(passes, pass):
		case hasPass(passes, pass.Name) || hasPass(optionalPasses, pass.Name) || pass.Name == "noise" || strings.Contains(pass.Name, " "):
			return nil, fmt.Errorf("pass %q: the name is taken, or has a space", pass.Name)
		default:
			passes = append(passes, pass)
		}
	}
	for _, name := range options.Without {
		if !hasPass(passes[always:], name) && !hasPass(optionalPasses, name) {
			return nil, fmt.Errorf("pass %q: there is no optional pass of that name", name)
		}
	}
	for _, pass := range optionalPasses {
		if !options.Strict || slices.Contains(options.With, pass) {
			passes = append(passes, pass)
		}
	}
	return slices.DeleteFunc(passes, func(pass *step.Pass) bool { return slices.Contains(options.Without, pass.Name) }), nil
}

func hasPass(passes []*step.Pass, name string) bool {
	return slices.ContainsFunc(passes, func(pass *step.Pass) bool { return pass.Name == name })
}
