package cli

import (
	"context"

	"github.com/go-logr/logr"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/step"
)

// Extensions is what a program of your own adds to the command line. The zero value adds nothing.
type Extensions struct {
	// Passes join the built-in ones: help lists them, they are on unless --strict or --no-pass says otherwise,
	// and reports count what they excuse.
	Passes []*step.Pass
	// Stages inserts or replaces stages in every comparison, as compare.Options.Stages does.
	Stages func(*compare.Stages)
	// Environments are offered by "compare --environment NAME".
	Environments []Environment
}

// An Environment is something that compare can judge in the simulator's place.
type Environment struct {
	// Name is the value of --environment, and Doc one line of help.
	Name, Doc string
	// New is called once a run. If what it returns is an io.Closer, it is closed after the run.
	New func(context.Context, Setup) (step.Environment, error)
}

// A Setup is what the command line gives an environment to start from.
type Setup struct {
	// Captures holds each --evidence. There may be none.
	Captures []*evidence.Capture
	// Manifest is nil unless one was named.
	Manifest *evidence.Manifest
	// Log is as verbose as -v asks.
	Log logr.Logger
}
