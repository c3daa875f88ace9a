package mcpcommand

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/internal/wire"
	"github.com/fidelity/fidelity/stages/step"
)

// A session is one run of the server.
type session struct {
	env *Environment
	// ctx is Open's, for Holds, which has none.
	ctx    context.Context
	server *server
	// failure, once set, is the answer to every call.
	failure error
	// held is what the server has said of ids, and is still true.
	held map[string]bool
}

var _ step.Holder = (*session)(nil)

func (s *session) Answer(ctx context.Context, call *step.Call) (step.Answer, error) {
	var answer step.Answer
	if s.failure == nil {
		answer, s.failure = s.call(ctx, call)
	}
	if ctx.Err() != nil {
		return answer, context.Cause(ctx)
	} else if s.failure != nil {
		return answer, &step.Failure{Cause: s.failure}
	}
	return answer, nil
}

// listedName returns the name under which the server lists a call's tool, or "". Our own server leaves a credential out of it.
func (s *session) listedName(call *step.Call) string {
	if call.Tool == nil {
		return ""
	}
	for _, name := range []string{call.Tool.Name, s.env.conceal.ToolName(call.Tool.Name, call.Index)} {
		if s.server.tools[name] != nil {
			return name
		}
	}
	return ""
}

func (s *session) call(ctx context.Context, call *step.Call) (step.Answer, error) {
	name := s.listedName(call)
	if name == "" {
		return step.Answer{Outcome: step.NotServed, Reason: "the server lists no such tool"}, nil
	}
	schema, err := s.server.tools[name]()
	if err != nil {
		return step.Answer{}, fmt.Errorf("the input schema of %s is malformed: %w", name, err)
	}
	arguments, sent, err := s.env.names[call.Index].Arguments(call, schema)
	if err != nil {
		return step.Answer{Outcome: step.Refused, Reason: err.Error()}, nil
	}
	sent.AfterMissedWrite = call.AfterMissedWrite
	reply, err := s.server.callTool(ctx, name, arguments, sent)
	if fault, ok := errors.AsType[*jsonrpc.Error](err); ok && fault.Code == jsonrpc.CodeInvalidParams {
		return step.Answer{Outcome: step.Refused, Reason: fault.Message}, nil
	} else if err != nil {
		return step.Answer{}, err
	} else if reply.IsError {
		return step.Answer{Outcome: step.Refused, Reason: reply.text()}, nil
	}
	answer, err := s.read(call, reply)
	if err != nil {
		return answer, fmt.Errorf("the server's result for %s is malformed: %w", name, err)
	}
	return answer, nil
}

// read turns a result into an answer, and notes the ids that it says are held.
func (s *session) read(call *step.Call, reply *reply) (step.Answer, error) {
	meta, err := wire.DecodeMeta[wire.Meta](reply.Meta, wire.AnswerKey)
	if err != nil {
		return step.Answer{}, err
	}
	content, kind := reply.structured, ""
	if meta != nil {
		kind = meta.BodyKind
	}
	// The text block keeps a body's spacing, and so its size.
	if text, err := jsonview.Parse(reply.text()); content.Kind() <= jsonview.Null || jsonview.Equal(text, content) {
		content = text
		if err != nil {
			return step.Answer{}, errors.New("it has no structuredContent, and its text is not JSON")
		}
	}
	result, err := wire.ReadResult(content, kind)
	if err != nil {
		return step.Answer{}, err
	}
	answer := step.Answer{
		Status: result.Status, Body: s.env.reveal.Body(result.Body), Source: s.source(call, &result),
		Origin: s.env.description.Router.Manifest().Origin,
	}
	if meta != nil {
		meta.Apply(&answer)
	}
	s.noteHeld(&answer, result.State, meta)
	return answer, nil
}

// source tells from REA's members where an answer came from. One that has neither was made for the call.
func (s *session) source(call *step.Call, result *wire.Result) step.Source {
	switch state, replay := result.State, result.Replay; {
	case state != nil && state.View == "missing":
		return step.FromMissing
	case state == nil && replay == nil, state != nil && state.Source != "recording":
		return step.FromState
	case replay != nil && replay.ExactMatch && repeats(&call.Request, s.env.recorded[replay.RecordOrdinal]):
		return step.FromSameCall
	}
	return step.FromOtherCall
}

// repeats reports whether a request has all of a record's query, and its body.
func repeats(request *evidence.Request, record *evidence.Record) bool {
	if record == nil {
		return false
	}
	given := evidence.ParseQuery(request.Query)
	for _, pair := range evidence.ParseQuery(record.Request.Query) {
		if !slices.ContainsFunc(given, func(p evidence.QueryPair) bool { return p.Name == pair.Name }) {
			return false
		}
	}
	a, b := request.Body, record.Request.Body
	return a.Text == b.Text || a.JSON.Exists() && jsonview.Equal(a.JSON, b.JSON)
}

func (s *session) noteHeld(answer *step.Answer, state *wire.State, meta *wire.Meta) {
	if s.server.tellsHeld {
		clear(s.held) // the call may have changed any of it, and the server can be asked again
	}
	if meta != nil {
		for text := range wire.Strings(answer.Body) {
			s.held[text] = false
		}
		for _, id := range meta.Held {
			s.held[s.env.reveal.Text(id)] = true
		}
	}
	if state != nil && state.ID != "" && !s.server.tellsHeld {
		s.held[state.ID] = state.View != "delete" && state.View != "missing"
	}
}

// Holds answers from what the server has said, and asks one that can be asked.
func (s *session) Holds(id string) bool {
	held, known := s.held[id]
	if !known && s.failure == nil && s.server.tellsHeld {
		held, s.failure = s.server.holds(s.ctx, id)
		s.held[id] = held
	}
	return held
}

func (s *session) Close() error {
	s.server.close(s.failure == nil)
	return nil
}
