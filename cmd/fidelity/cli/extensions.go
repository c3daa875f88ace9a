package cli

import (
	"github.com/go-logr/logr"

	"github.com/fidelity/fidelity/evidence"
)

// Extensions is what a program of your own adds to the command line. The zero value adds nothing.
type Extensions struct{}

// A Setup is what the command line gives an environment to start from.
type Setup struct {
	// Captures holds each --evidence. There may be none.
	Captures []*evidence.Capture
	// Manifest is nil unless one was named.
	Manifest *evidence.Manifest
	Log      logr.Logger
}
