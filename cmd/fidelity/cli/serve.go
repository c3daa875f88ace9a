package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"

	"github.com/sourcegraph/conc/pool"
	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/stages/replay/serve"
)

type serveFlags struct {
	env         environmentFlags
	environment string
	mcp         bool
	listen      string
	options     serve.Options
}

func (a *app) serveCommand() *cobra.Command {
	f := &serveFlags{options: serve.Options{
		MaxStates: serve.DefaultMaxStates, MaxStateSize: serve.DefaultMaxStateSize,
		MaxRequestSize: serve.DefaultMaxRequestSize, RequestTimeout: serve.DefaultRequestTimeout,
	}}
	cmd := &cobra.Command{
		Use:   "serve [MANIFEST] --evidence CAPTURE (--mcp | --listen ADDR)",
		Short: "Learn a simulation from a recording, and serve it over HTTP or MCP",
		Long: `Learn a simulation of a web application from a recording (--evidence), and serve it. Its
reads reflect its writes. An agent can call it through MCP, the Model Context Protocol.

--mcp speaks MCP on standard input and output. --listen prints its address, and serves the
application's own routes and these:
  /mcp                          MCP, over streamable HTTP
  /agentenv                     JSON-RPC to reset, read and set the data: data/reset, data/get,
                                data/add, data/drop, data/seed, data/changes and data/calls
  /.well-known/agent-env.json   a description of the server

All clients share one copy of the data, called a state. A client that sends a name in a
` + serve.StateHeader + ` header gets an isolated state of that name. A call that the simulation
cannot answer gets a 501 that says why. Ctrl-C or another signal stops the server.` +
			termsHelp(termRecording, termCapture, termTool, termGrade, termManifest) + a.environmentsHelp(),
		Example: `  fidelity serve --evidence capture.har --mcp
  fidelity serve --evidence capture.har --listen 8080
  curl localhost:8080/agentenv -d '{"jsonrpc":"2.0","id":1,"method":"data/reset"}'`,
		Args: argsBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.runServe(cmd.Context(), f, args) },
	}
	f.env.registerEvidence(cmd)
	a.registerEnvironment(cmd, &f.environment, "serve")
	flags, o := cmd.Flags(), &f.options
	flags.BoolVar(&f.mcp, "mcp", false, "speak MCP on standard input and output")
	flags.StringVar(&f.listen, "listen", "", "serve HTTP at this `ADDR`: a port on 127.0.0.1 (0 picks one), or HOST:PORT")
	flags.StringVar(&o.StateFile, "state", "", "start from the state in this `FILE`, as data/get gives it, and reset to it")
	markPaths(cmd, "state")
	flags.BoolVar(&o.PlainResults, "plain-results", false, "leave out the members of an MCP result that show it is simulated")
	flags.StringVar(&o.Prefix, "prefix", "", "move /mcp, /agentenv and /.well-known/agent-env.json under this `PATH`")
	flags.StringArrayVar(&o.AllowOrigins, "allow-origin", nil, "let the pages of this `ORIGIN` call from a browser; * is any")
	flags.StringArrayVar(&o.AllowHosts, "allow-host", nil, "on loopback, accept this `NAME` too in the Host header")
	flags.BoolVar(&o.KeepURLs, "keep-urls", false, "leave the application's origin in the URLs of plain HTTP answers")
	flags.Var((*positive)(&o.MaxStates), "max-states", "hold at most `N` isolated states")
	flags.Var((*size)(&o.MaxStateSize), "max-state-size", "refuse writes once a state's changes take this `SIZE`")
	flags.Var((*size)(&o.MaxRequestSize), "max-request-size", "refuse a request's body over this `SIZE`")
	flags.Var((*timeout)(&o.RequestTimeout), "request-timeout", "the longest `TIME` that a client may take to send its request")
	f.env.registerLimits(cmd)
	return cmd
}

func (a *app) runServe(ctx context.Context, f *serveFlags, args []string) error {
	if !f.mcp && f.listen == "" {
		return usagef("--mcp or --listen ADDR is needed")
	}
	if f.mcp && slices.Contains(slices.Concat(args, f.env.evidence), standardStream) {
		return usagef("--mcp needs standard input for its client: give the evidence as a file")
	}
	address, err := listenAddress(f.listen)
	if err != nil {
		return err
	}
	setup, err := a.readEvidence(ctx, &f.env, args)
	if err != nil {
		return err
	}
	f.options.Log = a.logWithErrors()
	if f.environment != "" {
		return a.serveOwn(ctx, f, setup, address)
	}
	f.options.Simulator, err = f.env.options(setup)
	if err != nil {
		return err
	}
	server, err := serve.New(ctx, setup.Captures, f.options)
	if err != nil {
		return err
	}
	a.warnOfUnmatched(server.UnmatchedRules())
	return a.serve(ctx, f, server, address)
}

// serveOwn serves one of the program's own environments, and closes it.
func (a *app) serveOwn(ctx context.Context, f *serveFlags, setup Setup, address string) (err error) {
	env, err := a.ownEnvironment(ctx, f.environment, &f.env, setup)
	if err != nil {
		return err
	}
	if closer, ok := env.(io.Closer); ok {
		defer func() { err = errors.Join(err, closer.Close()) }()
	}
	server, err := serve.NewFor(ctx, env, setup.Captures, f.options)
	if err != nil {
		return err
	}
	if f.mcp && !server.HasTools() {
		return usagef("--mcp needs tools, and the environment %s has no routes: give a recording of it as --evidence", f.environment)
	}
	return errors.Join(a.serve(ctx, f, server, address), server.Close())
}

func (a *app) serve(ctx context.Context, f *serveFlags, server *serve.Server, address string) error {
	// The two ways share the state, and end together.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ways := pool.New().WithErrors()
	if address != "" {
		listener, err := a.listen(ctx, address, server, f.mcp)
		if err != nil {
			return err
		}
		ways.Go(func() error { defer stop(); return server.Serve(ctx, listener) })
	}
	if f.mcp {
		ways.Go(func() error { defer stop(); return server.ServeMCP(ctx, a.stdin, a.stdout) })
	}
	return ways.Wait()
}

// listen opens the port and prints its address, on standard output unless that carries MCP.
func (a *app) listen(ctx context.Context, address string, server *serve.Server, outputTaken bool) (net.Listener, error) {
	listener, err := a.listenAt(ctx, address, "read, change and reset the captured data")
	if err != nil {
		return nil, err
	}
	for _, path := range server.Hidden() {
		a.warn("the application's %s is hidden by the server's own; --prefix moves that", path)
	}
	if n := server.StandIns(); n > 0 {
		a.warn("values under names such as password or token are served as made-up ones, wherever they show: %d in all", n)
	}
	for _, path := range server.WebSockets() {
		a.warn("the application's websocket at %s is not served, so its pages get no live updates", path)
	}
	line := "listening on http://" + listener.Addr().String()
	if outputTaken {
		a.say(line)
	} else if _, err := fmt.Fprintln(a.stdout, line); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}
