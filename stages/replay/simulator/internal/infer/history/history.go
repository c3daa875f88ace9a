// Package history is a phase of learning.
package history

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"

// Build runs the phase.
func Build(app *facts.App) {
	findLinks(app)
	findViews(app)
	buildHistory(app)
	findRelations(app)
}
