// Package replies is a phase of learning.
package replies

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"

// Learn runs the phase.
func Learn(app *facts.App) {
	learnReads(app)
	assumeItemReads(app)
}
