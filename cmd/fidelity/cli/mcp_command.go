package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/stages/replay/mcpcommand"
	"github.com/fidelity/fidelity/stages/step"
)

// mcpFlags names a server for compare to judge in the simulator's place.
type mcpFlags struct {
	command string
	timeout time.Duration
	given   func() bool
}

func (f *mcpFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.timeout, f.given = mcpcommand.DefaultTimeout, func() bool { return flags.Changed("mcp-command") }
	flags.StringVar(&f.command, "mcp-command", "",
		"instead of the simulation, call the MCP server that this shell `COMMAND` starts for each probe")
	flags.Var((*timeout)(&f.timeout), "mcp-timeout", "the longest `TIME` that the MCP server may take to start, or to answer a call")
}

func (f *mcpFlags) environment(ctx context.Context, env *environmentFlags, setup Setup) (step.Environment, error) {
	routes, err := env.options(setup)
	if err != nil {
		return nil, err
	}
	return mcpcommand.New(ctx, f.command, setup.Captures, mcpcommand.Options{Simulator: routes, Timeout: f.timeout, Log: setup.Log})
}
