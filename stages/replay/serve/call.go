package serve

import (
	"context"
	"fmt"
	"net/http"

	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

// call makes a call on a state, which the caller has locked, and notes it in the episode.
func (s *Server) call(ctx context.Context, st *state, call *step.Call) (step.Answer, simulator.Facts, error) {
	noted := logged(s.conceal.ToolName(call.Tool.Name, call.Index), &call.Request)
	answer, facts, err := s.answer(ctx, st, call)
	noted.setOutcome(&answer, err)
	st.log.add(noted)
	st.lastCall = noted
	return answer, facts, err
}

// answer makes a call. Stand-ins take the place of credentials on both sides.
func (s *Server) answer(ctx context.Context, st *state, call *step.Call) (step.Answer, simulator.Facts, error) {
	if err := s.checkRoom(st, call); err != nil {
		return step.Answer{}, simulator.Facts{}, err
	}
	if request := &call.Request; s.reveal != nil {
		request.Path, request.Query = s.reveal.Text(request.Path), s.reveal.Text(request.Query)
		request.Body = s.reveal.Body(request.Body)
		for i, arg := range call.Args {
			call.Args[i] = s.reveal.Text(arg)
		}
	}
	before := st.size()
	answer, facts, err := st.session.call(ctx, call)
	// Nothing is known of what a user's environment changes, so none of its answers is cached.
	mayHaveWritten := s.simulator == nil || !s.offered[call.Index].Reads && answer.Outcome == step.Answered
	if mayHaveWritten || st.size() != before {
		st.edition.Store(s.states.editions.Add(1))
	}
	answer.Body, answer.Reason = s.conceal.Body(answer.Body), s.conceal.Text(answer.Reason)
	return answer, facts, err
}

// size returns the bytes that a state's changes take, or 0 if that is not known.
func (s *state) size() int {
	if session, ok := s.session.(simulated); ok {
		return session.Size()
	}
	return 0
}

// checkRoom refuses a write to a simulated state that is full.
func (s *Server) checkRoom(st *state, call *step.Call) error {
	// A delete is let through: it is how a client makes room, and the entities that it can remove are finite.
	if s.simulator == nil || call.Request.Method == http.MethodDelete {
		return nil
	}
	tool, limit := &s.offered[call.Index], s.options.MaxStateSize
	if tool.Served() && !tool.Reads && st.size()+len(call.Request.Body.Text) > limit {
		return fmt.Errorf("%w: the state's size would pass the limit of %d bytes; reset it", errNoRoom, limit)
	}
	return nil
}
