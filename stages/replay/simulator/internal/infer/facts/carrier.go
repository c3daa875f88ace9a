package facts

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/model"

// A CarrierCall is a recorded request that carries operations.
type CarrierCall struct {
	*model.Recording
	API *model.API
	// Bindings holds those of its operations.
	Bindings []*model.Binding
}
