// Package mcpcommand puts an MCP server in the simulator's place, so that any environment can be judged.
//
// The server is started anew for each probe, which is its reset, and spoken to over its standard input and output.
// Its tools must have the manifest's names, take flat arguments, and answer {"status": 200, "body": …}.
package mcpcommand

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-logr/logr"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/internal/standin"
	"github.com/fidelity/fidelity/stages/replay/internal/wire"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

// DefaultTimeout is how long a server has to start, and to answer each call, unless [Options] says otherwise.
const DefaultTimeout = 30 * time.Second

// Options adjusts an Environment. The zero value is ready.
type Options struct {
	// Simulator says how the routes are learned from the captures. The simulator answers no call.
	Simulator simulator.Options
	// Timeout is how long the server has to start, and to answer each call. Zero means DefaultTimeout.
	Timeout time.Duration
	// Log receives the server's standard error.
	Log logr.Logger
}

// An Environment runs a command for each probe. A crash, a hang or a malformed result is a [step.Failure].
type Environment struct {
	command     string
	options     Options
	description step.Description
	names       []*wire.Names
	// recorded finds the record that a result cites.
	recorded        map[int]*evidence.Record
	captures        []*evidence.Capture
	conceal, reveal *standin.Table
}

var _ step.Environment = (*Environment)(nil)

// New returns the environment of a command line, which the system's shell will run. The captures give its routes.
// Nothing is started yet.
func New(ctx context.Context, command string, captures []*evidence.Capture, options Options) (*Environment, error) {
	if strings.TrimSpace(command) == "" {
		return nil, errors.New("the MCP command is empty")
	}
	routes, err := simulator.New(ctx, captures, options.Simulator)
	if err != nil {
		return nil, err
	}
	options.Timeout = cmp.Or(max(options.Timeout, 0), DefaultTimeout)
	e := &Environment{command: command, options: options, description: routes.Describe(), recorded: map[int]*evidence.Record{}}
	e.description.Proof = nil // the simulator vouches only for its own answers
	e.description.NoHeaders = true
	for _, tool := range routes.Tools() {
		e.names = append(e.names, wire.NamesOf(tool.Tool))
	}
	for i := range captures[0].Records {
		e.recorded[captures[0].Records[i].Ordinal] = &captures[0].Records[i]
	}
	e.captures = captures
	e.conceal, e.reveal = standin.Find(captures)
	e.options.Log = secret.Logger(options.Log, e.conceal.Masker)
	return e, nil
}

// Describe returns the captures' name and routes.
func (e *Environment) Describe() step.Description { return e.description }

// Captures returns those that gave the routes.
func (e *Environment) Captures() []*evidence.Capture { return e.captures }

// Open starts the server and reads its tools. The server and the processes that it starts end when the session is
// closed, or ctx ends.
func (e *Environment) Open(ctx context.Context, script step.Script) (step.Session, error) {
	server, err := connect(ctx, e.command, e.options.Timeout, e.options.Log.WithValues("probe", script.Label))
	if err != nil {
		return nil, &step.Failure{Cause: err}
	}
	return &session{env: e, ctx: ctx, server: server, held: map[string]bool{}}, nil
}
