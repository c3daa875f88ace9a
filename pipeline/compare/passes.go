package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/normalise"
	"github.com/fidelity/fidelity/stages/step"
)

// OptionalPasses returns the built-in passes that are on unless the judge is strict.
func OptionalPasses() []*step.Pass { return normalise.OptionalPasses() }

// choosePasses returns the passes in force, in the order they apply: the strict ones, the user's, the optional ones.
// A pass that is given under an optional one's name takes that one's place. So a copy of a built-in pass turns it on, and
// a new built-in pass breaks no program.
func choosePasses(options Options) ([]*step.Pass, error) {
	strict, optional := normalise.StrictPasses(), normalise.OptionalPasses()
	var own []*step.Pass
	given := map[string]*step.Pass{}
	for _, pass := range options.With {
		if pass == nil || pass.Name == "" || pass.Excuse == nil && pass.Prepare == nil {
			return nil, errors.New("a pass needs a name and an Excuse function")
		}
		isOptional := hasPass(optional, pass.Name)
		if earlier := given[pass.Name]; earlier == pass || earlier != nil && isOptional {
			continue // It was asked for twice.
		}
		if given[pass.Name] != nil || hasPass(strict, pass.Name) || pass.Name == "noise" || strings.Contains(pass.Name, " ") {
			return nil, fmt.Errorf("pass %q: the name is taken, or has a space", pass.Name)
		}
		given[pass.Name] = pass
		if !isOptional {
			own = append(own, pass)
		}
	}
	for _, name := range options.Without {
		if !hasPass(own, name) && !hasPass(optional, name) {
			return nil, fmt.Errorf("pass %q: there is no optional pass of that name", name)
		}
	}
	passes := slices.Concat(strict, own)
	for _, pass := range optional {
		if given[pass.Name] != nil {
			passes = append(passes, given[pass.Name])
		} else if !options.Strict {
			passes = append(passes, pass)
		}
	}
	return slices.DeleteFunc(passes, func(pass *step.Pass) bool { return slices.Contains(options.Without, pass.Name) }), nil
}

func hasPass(passes []*step.Pass, name string) bool {
	return slices.ContainsFunc(passes, func(pass *step.Pass) bool { return pass.Name == name })
}
