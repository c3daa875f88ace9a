// Package routes is a phase of learning.
package routes

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"

// Find runs the phase.
func Find(app *facts.App) {
	liftKeys(app)
	findRoutes(app)
}
