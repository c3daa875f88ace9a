// Package serve offers a learned application to agents and tests: as MCP tools, and on its own routes over HTTP,
// with the pages and assets that were recorded.
//
// A [Server] is an [net/http.Handler], so [net/http/httptest.NewServer] makes a stateful fake of it. Its clients share
// one state, unless they name their own in the [StateHeader]. Recorded cookies and credentials are never served.
package serve

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/internal/standin"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

// StateHeader is the request header that names an isolated state, which is made on first use.
const StateHeader = "Fidelity-State"

// The limits that hold unless [Options] sets others.
const (
	DefaultMaxStates      = 10_000
	DefaultMaxStateSize   = 64 << 20
	DefaultMaxRequestSize = 4 << 20
	DefaultRequestTimeout = 30 * time.Second
)

// Options adjusts a Server. The zero value is ready, and a zero limit is the default one.
type Options struct {
	// Simulator says what is learned from the captures.
	Simulator simulator.Options
	// Prefix, such as "/_env", goes before /mcp, /agentenv and the card's path.
	Prefix string
	// AllowOrigins lists the origins, such as "http://localhost:5173", whose pages may call. "*" is any.
	AllowOrigins []string
	// AllowHosts lists the host names that a call on a loopback address may use, beyond loopback's own.
	AllowHosts []string
	// KeepURLs leaves the application's origin in plain HTTP answers. Otherwise it becomes the server's own, so that
	// a client that follows a link stays here.
	KeepURLs bool
	// PlainResults leaves "replay" and "state" out of a tool's results, since they tell an agent that it is in a simulation.
	PlainResults bool
	// StateFile, if set, holds the state to start from and to reset to, as data/get gives it.
	StateFile string

	// MaxStates limits the isolated states, and MaxStateSize the bytes that the changes to one state take.
	MaxStates, MaxStateSize int
	// MaxRequestSize limits the bytes of a request's body, or of a message on a stream.
	MaxRequestSize int
	// RequestTimeout limits how long [Server.Serve] waits to read a request, and to write its answer.
	RequestTimeout time.Duration
	// Log receives each call, and a panic as an error.
	Log logr.Logger
}

// A Server serves one application. It is safe for concurrent use.
type Server struct {
	options Options
	// simulator is nil if the environment is a user's.
	simulator   *simulator.Simulator
	description step.Description
	offered     []simulator.Tool
	// takesEveryCall says that the environment has no routes of its own, so that a call needs no tool.
	takesEveryCall bool

	conceal, reveal *standin.Table
	malformed       malformedCalls
	// site is empty if the environment is a user's, which gives its own pages.
	site   site
	states *states
	reads  *readCache
	tools  []*mcp.Tool
	mcp    *mcp.Server
	// own holds the server's own paths. They hide the application's.
	own map[string]http.Handler
}

// Load learns an application from a HAR or REA's Evidence, with the default options.
func Load(path string) (*Server, error) {
	capture, err := evidence.Load(path)
	if err != nil {
		return nil, err
	}
	return New(context.Background(), []*evidence.Capture{capture}, Options{})
}

// New learns an application, as [simulator.New] does, and returns its server. It opens no socket.
func New(ctx context.Context, captures []*evidence.Capture, options Options) (*Server, error) {
	if err := options.settle(); err != nil {
		return nil, err
	}
	learned, err := simulator.New(ctx, captures, options.Simulator)
	if err != nil {
		return nil, err
	}
	s := &Server{options: options, simulator: learned, description: learned.Describe(), offered: learned.Tools()}
	s.conceal, s.reveal = standin.Find(captures)
	s.malformed = findMalformed(captures, s.description.Router)
	s.site = newSite(captures, s.conceal)
	origin, err := s.firstOrigin(ctx)
	if err != nil {
		return nil, err
	}
	return s.start(startingAt(origin))
}

// start completes a server whose options, tools and stand-ins are set.
func (s *Server) start(newSession func() session) (*Server, error) {
	s.options.Log = secret.Logger(s.options.Log, s.conceal.Masker)
	s.states, s.reads = newStates(newSession, &s.options), new(readCache)
	if err := s.addTools(); err != nil {
		return nil, err
	}
	s.own = map[string]http.Handler{
		s.options.Prefix + mcpPath:     s.withPlainBody(s.streamableHandler()),
		s.options.Prefix + controlPath: http.HandlerFunc(s.serveControl),
		s.options.Prefix + cardPath:    http.HandlerFunc(s.serveCard),
	}
	return s, nil
}

// settle checks the options, and fills in the defaults.
func (o *Options) settle() (err error) {
	o.MaxStates = cmp.Or(max(o.MaxStates, 0), DefaultMaxStates)
	o.MaxStateSize = cmp.Or(max(o.MaxStateSize, 0), DefaultMaxStateSize)
	o.MaxRequestSize = cmp.Or(max(o.MaxRequestSize, 0), DefaultMaxRequestSize)
	o.RequestTimeout = cmp.Or(max(o.RequestTimeout, 0), DefaultRequestTimeout)
	if strings.ContainsAny(o.Prefix, "?# ") {
		return fmt.Errorf("the prefix %q is not a path, such as /_env", o.Prefix)
	}
	o.Prefix = strings.TrimSuffix(path.Clean("/"+o.Prefix), "/")
	o.AllowOrigins, err = parseOrigins(o.AllowOrigins)
	return err
}

// Hidden returns the application's paths that cannot be called over plain HTTP, because the server's own are the same.
// [Options.Prefix] frees them.
func (s *Server) Hidden() []string {
	var hidden []string
	for _, tool := range s.offered {
		if s.own[tool.Template] != nil && (hidden == nil || hidden[len(hidden)-1] != tool.Template) {
			hidden = append(hidden, tool.Template)
		}
	}
	return hidden
}

// UnmatchedRules says which declarations of the rules file matched nothing.
func (s *Server) UnmatchedRules() []string {
	if s.simulator == nil {
		return nil
	}
	return s.simulator.UnmatchedRules()
}

// HasTools reports whether an MCP client would find any tool.
func (s *Server) HasTools() bool { return len(s.tools) > 0 }

// Reset returns a state to its start: the one that it was seeded with, or else the server's.
// The shared state's name is "".
func (s *Server) Reset(state string) { s.states.reset(state) }

// Drop forgets an isolated state, and frees its place. The shared state is only reset.
func (s *Server) Drop(state string) { s.states.drop(state) }

// Close closes the session of every state. Only a server from [NewFor] needs it.
func (s *Server) Close() error { return s.states.close() }
