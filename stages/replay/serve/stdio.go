package serve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// ServeMCP speaks MCP on a pair of streams, such as standard input and output, with the shared state. Calls are
// answered in the order that they come. It returns nil when the input or ctx ends; a read of in may then be pending.
func (s *Server) ServeMCP(ctx context.Context, in io.Reader, out io.Writer) error {
	c := &lineConn{out: out, lines: make(chan line), turn: make(chan struct{}, 1), closed: make(chan struct{})}
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	go c.scan(bufio.NewReader(in), s.options.MaxRequestSize)
	if err := s.mcp.Run(ctx, c); ctx.Err() == nil {
		return err
	}
	return nil
}

// A lineConn is MCP's stdio transport. The SDK's own runs calls at once, drops those in flight when the input ends, and
// hangs up on a bad line; a script that pipes in a write and a read needs none of that.
type lineConn struct {
	lines chan line
	// turn is full while a call awaits its answer.
	turn   chan struct{}
	closed chan struct{}
	once   sync.Once

	mu      sync.Mutex
	out     io.Writer
	pending jsonrpc.ID
}

type line struct {
	text []byte
	err  error
}

var errLongLine = errors.New("the message is over the limit")

func (c *lineConn) scan(in *bufio.Reader, limit int) {
	for {
		next := readLine(in, limit)
		select {
		case c.lines <- next:
		case <-c.closed:
			return
		}
		if next.err != nil && !errors.Is(next.err, errLongLine) {
			return
		}
	}
}

func readLine(in *bufio.Reader, limit int) line {
	var text []byte
	for {
		part, more, err := in.ReadLine()
		if len(text) <= limit {
			text = append(text, part...)
		}
		switch {
		case more:
		case len(text) > limit:
			return line{err: fmt.Errorf("%w of %d bytes", errLongLine, limit)}
		case len(text) > 0:
			return line{text: bytes.TrimSpace(bytes.TrimPrefix(text, []byte(byteOrderMark)))}
		default:
			return line{err: err}
		}
	}
}

func (c *lineConn) Connect(context.Context) (mcp.Connection, error) { return c, nil }
func (c *lineConn) SessionID() string                               { return "" }

func (c *lineConn) Close() error {
	c.once.Do(func() { close(c.closed) })
	return nil
}

// Read returns the next message, once the last call has been answered.
func (c *lineConn) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case c.turn <- struct{}{}:
	case <-c.closed:
		return nil, io.EOF
	}
	message, err := c.next()
	// A subscription is answered only when it ends.
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && call.Method != "subscriptions/listen" {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.pending = call.ID
	} else {
		<-c.turn
	}
	return message, err
}

// next returns the next good message, and answers the bad ones before it.
func (c *lineConn) next() (jsonrpc.Message, error) {
	for {
		var next line
		select {
		case next = <-c.lines:
		case <-c.closed:
			return nil, io.EOF
		}
		code, fault := int64(jsonrpc.CodeInvalidRequest), next.err
		switch {
		case errors.Is(fault, errLongLine):
		case fault != nil:
			return nil, fault
		case len(next.text) == 0:
			continue
		case !json.Valid(next.text):
			code, fault = jsonrpc.CodeParseError, errors.New("the line is not JSON")
		default:
			var message jsonrpc.Message
			message, fault = jsonrpc.DecodeMessage(next.text)
			if fault == nil {
				return message, nil
			}
			fault = fmt.Errorf("the line is not one JSON-RPC message: %w", fault)
		}
		parsed, _ := jsonview.Parse(string(next.text)) // absent if it is not JSON
		if err := c.writeLine(rpcFailure(parsed.Get("id"), code, fault.Error()), jsonrpc.ID{}); err != nil {
			return nil, err
		}
	}
}

func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	var answered jsonrpc.ID
	if response, ok := message.(*jsonrpc.Response); ok {
		answered = response.ID
	}
	return c.writeLine(text, answered)
}

func (c *lineConn) writeLine(text []byte, answered jsonrpc.ID) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := c.out.Write(append(text, '\n'))
	if answered.IsValid() && answered == c.pending {
		c.pending = jsonrpc.ID{}
		<-c.turn
	}
	return err
}
