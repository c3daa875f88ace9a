// Package tables is a phase of learning.
package tables

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"

// Find runs the phase.
func Find(app *facts.App) {
	findSources(app)
	findTables(app)
	findEntities(app)
}
