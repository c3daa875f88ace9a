package facts

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/model"

// A CarrierCall is a recorded request that carries operations.
type CarrierCall struct {
	*model.Recording
	API *model.API
	// Bindings holds those of its operations.
	Bindings []*model.Binding
}

// A DigestCall is a recorded operation that is not restated, since it seems to give a digest of a list.
type DigestCall struct {
	*model.Carried
	Binding *model.Binding
	// Carrier is the call that carried it, and After the last of App.Calls before it, or nil.
	Carrier, After *Call
}
