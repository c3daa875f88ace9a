package mcpcommand

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/internal/wire"
)

const (
	// lastWithInitialize is the protocol version that is tried first. Later ones start with a method that an older
	// server may never answer.
	lastWithInitialize = "2025-11-25"
	maxMessage         = 256 << 20
)

// A server is a running command, spoken to over MCP one request at a time.
type server struct {
	process *process
	client  *mcp.ClientSession
	tap     *tap
	timeout time.Duration
	// tools gives each listed tool's schema, which is read when it is first needed.
	tools     map[string]func() (*wire.Schema, error)
	tellsHeld bool
	// advises says that the listed schemas admit less than the server takes.
	advises bool
}

// connect starts a command and reads its tools. A server that rejects initialize is started again, and spoken to in
// the newest protocol. After an error, nothing is left running.
func connect(ctx context.Context, command string, timeout time.Duration, log logr.Logger) (*server, error) {
	s, err := connectIn(ctx, lastWithInitialize, command, timeout, log)
	if errors.As(err, new(*rejection)) {
		return connectIn(ctx, mcp.SupportedProtocolVersions()[0], command, timeout, log)
	}
	return s, err
}

// A rejection is a server's error in answer to initialize.
type rejection struct{ error }

func connectIn(ctx context.Context, version, command string, timeout time.Duration, log logr.Logger) (*server, error) {
	p, err := start(ctx, command, log)
	if err != nil {
		return nil, fmt.Errorf("the server cannot be started: %w", err)
	}
	s := &server{process: p, timeout: timeout, tools: map[string]func() (*wire.Schema, error){}}
	s.tap = &tap{transport: &mcp.IOTransport{Reader: p.stdout, Writer: p.stdin, MaxLineLength: maxMessage}}
	err = s.request(ctx, "initialize", func(ctx context.Context) error { return s.initialize(ctx, version) })
	if errors.As(err, new(*jsonrpc.Error)) && s.tap.result.Load() != nil {
		err = &rejection{err}
	}
	if err == nil {
		err = s.request(ctx, "tools/list", s.listTools)
	}
	if err != nil {
		s.close(false)
		return nil, err
	}
	return s, nil
}

func (s *server) initialize(ctx context.Context, version string) (err error) {
	client := mcp.NewClient(wire.Implementation(), &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	if err := mcp.AddSendingCustomMethod[*wire.HoldsParams, *wire.HoldsResult](client, wire.HoldsMethod); err != nil {
		return err
	}
	s.client, err = client.Connect(ctx, s.tap, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return err
	}
	if capabilities := s.client.InitializeResult().Capabilities; capabilities != nil {
		_, s.tellsHeld = capabilities.Experimental[wire.HoldsMethod]
		_, s.advises = capabilities.Experimental[wire.AdvisoryCapability]
	}
	return nil
}

func (s *server) listTools(ctx context.Context) error {
	for tool, err := range s.client.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		s.tools[tool.Name] = sync.OnceValues(func() (*wire.Schema, error) {
			if tool.InputSchema == nil {
				return wire.ParseSchema([]byte("{}"))
			}
			text, err := json.Marshal(tool.InputSchema)
			if err != nil {
				return nil, err
			}
			schema, err := wire.ParseSchema(text)
			if err == nil && s.advises {
				schema = schema.Advisory()
			}
			return schema, err
		})
	}
	return nil
}

// A reply is a tool's result, with its structuredContent as the server wrote it.
type reply struct {
	*mcp.CallToolResult
	structured jsonview.Value
}

func (r *reply) text() string {
	for _, content := range r.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			return text.Text
		}
	}
	return ""
}

func (s *server) callTool(ctx context.Context, name string, arguments jsonview.Value, sent wire.Sent) (*reply, error) {
	r := new(reply)
	params := &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments.Raw()), Meta: mcp.Meta{wire.RequestKey: sent}}
	return r, s.request(ctx, name, func(ctx context.Context) (err error) {
		r.CallToolResult, err = s.client.CallTool(ctx, params)
		if err != nil {
			return err
		}
		raw, err := jsonview.Parse(string(*s.tap.result.Load()))
		r.structured = raw.Get("structuredContent")
		return err
	})
}

func (s *server) holds(ctx context.Context, id string) (held bool, err error) {
	err = s.request(ctx, wire.HoldsMethod, func(ctx context.Context) error {
		result, err := mcp.CallCustomMethod[*wire.HoldsParams, *wire.HoldsResult](
			ctx, s.client, wire.HoldsMethod, &wire.HoldsParams{ID: id})
		held = err == nil && result.Held
		return err
	})
	return held, err
}

// request runs one exchange within the time limit, and says what went wrong with it.
func (s *server) request(ctx context.Context, what string, exchange func(context.Context) error) (err error) {
	defer func() { // the SDK trusts the shape of what it is sent, such as that no tool is null
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the server's answer to %s is malformed: %v", what, cause)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	defer context.AfterFunc(ctx, s.process.kill)() // a write to a server that does not read ends no other way
	s.tap.result.Store(nil)
	err = exchange(ctx)
	if err == nil {
		return nil
	}
	garbled := s.tap.garbled.Load()
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the server timed out: no answer to %s within %v", what, s.timeout)
	case s.tap.result.Load() != nil && errors.As(err, new(*jsonrpc.Error)):
		return fmt.Errorf("the server answered %s with an error: %w", what, err)
	case s.tap.result.Load() != nil:
	case garbled != nil:
		return fmt.Errorf("the server's output is malformed at %s: it must be JSON-RPC messages alone, one a line: %w", what, *garbled)
	case s.tap.broken.Load():
		return fmt.Errorf("the server ended before it answered %s: %s", what, s.process.ending())
	}
	return fmt.Errorf("the server's answer to %s is malformed: %w", what, err)
}

func (s *server) close(politely bool) {
	if politely {
		s.process.askToEnd()
	}
	s.process.close()
	if s.client != nil {
		_ = s.client.Close() // its pipes are closed already
	}
}

// A tap watches a connection. It keeps each result as written, since the SDK rounds numbers and reorders members, and
// it tells a server that has gone from one that talks nonsense.
type tap struct {
	transport mcp.Transport
	mcp.Connection
	asked   atomic.Pointer[jsonrpc.ID]
	result  atomic.Pointer[json.RawMessage]
	garbled atomic.Pointer[error]
	broken  atomic.Bool
}

func (t *tap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.asked.Store(&request.ID)
		t.result.Store(nil) // a tool list may take several
	}
	err := t.Connection.Write(ctx, message)
	if err != nil {
		t.broken.Store(true)
	}
	return err
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, os.ErrClosed) {
		t.broken.Store(true)
	} else if err != nil {
		t.garbled.Store(&err)
	} else if response, ok := message.(*jsonrpc.Response); ok {
		if asked := t.asked.Load(); asked != nil && response.ID == *asked {
			t.result.Store(&response.Result)
		}
	}
	return message, err
}
