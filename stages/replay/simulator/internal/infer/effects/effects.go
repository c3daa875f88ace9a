// Package effects is a phase of learning.
package effects

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"

// Find runs the phase.
func Find(app *facts.App) {
	findTargets(app)
}
