package check

import (
	"slices"

	"github.com/fidelity/fidelity/stages/step"
)

// builtIn lists the built-in checks, in the order they run. Each is a variable in a file of its own in this package.
var builtIn = []*step.Check{requests, Headers()}

// BuiltIn returns the checks that are on unless the judge is strict.
func BuiltIn() []*step.Check { return slices.Clone(builtIn) }
