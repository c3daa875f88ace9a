package cli

import (
	"context"
	"flag"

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
	// Checks join the built-in ones in the same way, under --check and --no-check, and reports total what they find.
	Checks []*step.Check
	// Headers names the response headers that the stages read, beyond those that every record keeps.
	Headers []string
	// Flags defines flags for compare, diff, replay and serve. They are set, from the command line or a config,
	// before any other extension is used.
	Flags func(*flag.FlagSet)
	// Stages inserts or replaces stages in every comparison, as compare.Options.Stages does.
	Stages func(*compare.Stages)
	// Environments are offered by "--environment NAME", of compare and serve.
	Environments []Environment
}

// An Environment is something that compare can judge, and serve can serve, in the simulator's place.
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
