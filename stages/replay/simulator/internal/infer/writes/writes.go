// Package writes is a phase of learning.
package writes

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"

// Learn runs the phase.
func Learn(app *facts.App) {
	learnChildAggregates(app)
	learnColumns(app)
	learnWrites(app)
}
