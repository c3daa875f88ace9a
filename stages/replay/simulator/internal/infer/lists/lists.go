// Package lists is a phase of learning.
package lists

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"

// Learn runs the phase.
func Learn(app *facts.App) {
	learnLists(app)
}
