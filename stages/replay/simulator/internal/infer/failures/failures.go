// Package failures is a phase of learning.
package failures

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"

// Learn runs the phase.
func Learn(app *facts.App) {
	learnErrors(app)
}
