package simulator

import (
	"context"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// A Session is one state of the application: the changes that its calls made, on top of the shared initial state.
// The same calls after a reset give the same bytes. A Session is for one goroutine at a time.
type Session struct {
	simulator *Simulator
	state     *model.State
}

var _ step.Holder = (*Session)(nil)

// NewSession returns a session in the initial state. Its cost does not depend on the capture's size.
func (s *Simulator) NewSession() *Session {
	return &Session{simulator: s, state: model.NewState(s.model)}
}

// Facts says how a call was answered.
type Facts struct {
	// Record is the recording that was used, if only for its envelope, and EvidenceID its capture's id.
	// Record is nil for a call that was not answered.
	Record     *evidence.Record
	EvidenceID string
	// Exact says that the recording has all the path and query values that the call gave.
	Exact bool
	// View is how state gave the answer: "item", "list", "document", "create", "update", "delete",
	// "document-write" or "missing". It is "" for a recording that was replayed, and Reason then says why.
	View, Reason string
	// Type is the template of the entities' collection, Collection its path, and ID the entity's key, if there is one.
	Type, Collection, ID string
}

// Answer makes a call, which must have been routed by the simulator's router. It never fails.
func (s *Session) Answer(_ context.Context, call *step.Call) (step.Answer, error) {
	return s.run(call).Answer, nil
}

// startOf returns when a call was made, by the clock that the times in its answer follow.
func (s *Session) startOf(result *model.Result) time.Time {
	if result.Exact || result.Replayed != "" {
		return result.Recording.Start // The answer is the recording's, and so are its times.
	}
	return s.state.Now()
}

// Call is Answer, and also says how the answer came about.
func (s *Session) Call(call *step.Call) (step.Answer, Facts) {
	result := s.run(call)
	facts := Facts{View: result.View, Reason: result.Replayed, ID: result.Key, Exact: result.Exact}
	if result.Recording != nil {
		facts.Record, facts.EvidenceID = result.Recording.Record, result.Recording.EvidenceID
	}
	if result.View != "" {
		facts.Type, facts.Collection = result.Collection(call.Request.Path)
	}
	return result.Answer, facts
}

// run answers a call. In a probe the application made every write, so what an unanswered one may have changed is in
// doubt from then on. For any other client a refused call was never made.
func (s *Session) run(call *step.Call) model.Result {
	if call.AfterMissedWrite {
		s.state.Miss(nil, nil)
	}
	result := s.dispatch(call)
	if call.InProbe && result.Outcome == step.Refused {
		handler, args := s.handlerOf(call)
		s.state.Miss(handler, model.Decode(&call.Request, args))
	}
	result.Start = s.startOf(&result)
	return result
}

func (s *Session) dispatch(call *step.Call) model.Result {
	simulator := s.simulator
	if call.Tool == nil || call.Index >= len(simulator.tools) {
		return model.Decline(step.NotServed, "no tool fits the call")
	}
	tool := &simulator.tools[call.Index]
	if !tool.Served() {
		return model.Decline(step.NotServed, tool.Withheld)
	}
	if tool.byRules != nil {
		return s.runRules(tool.byRules, call)
	}
	return s.runLearned(call, s.state.Run)
}

// runLearned gives a call, as its tool takes it, to a function that runs a learned handler.
func (s *Session) runLearned(call *step.Call, run func(*model.Handler, *model.Request) model.Result) model.Result {
	tool, request := &s.simulator.tools[call.Index], call.Request
	bodyIgnored := tool.Body == (Bodies{}) && request.Body.Text != "" && request.Body.Text != "{}"
	if tool.Body == (Bodies{}) {
		request.Body = evidence.Body{} // A tool that takes no body drops any that is sent.
	}
	if reason := tool.Body.refusal(request.Body); reason != "" {
		return model.Decline(step.Refused, reason)
	}
	handler, args := s.handlerOf(call)
	decoded := model.NewRequest(&request, args, tool.Query)
	decoded.BodyIgnored = bodyIgnored
	if reason := handler.RefusesIgnored(decoded); reason != "" {
		return model.Decline(step.Refused, reason)
	}
	return run(handler, decoded)
}

// handlerOf finds the model's own route for a call.
func (s *Session) handlerOf(call *step.Call) (*model.Handler, []string) {
	learned := s.simulator.model
	if s.simulator.recordings == nil {
		return learned.Handlers[call.Index], call.Args // No manifest was given, so the tools are the model's routes.
	}
	if own := learned.Router.Route(&call.Request); own.Tool != nil {
		return learned.Handlers[own.Index], own.Args
	}
	return s.simulator.recordings[call.Index], call.Args
}

// Holds reports whether id is now some entity's identifier, or a key that some route's path uses.
func (s *Session) Holds(id string) bool { return s.state.Holds(id) }

// Reset returns to the initial state, in constant time.
func (s *Session) Reset() { s.state = model.NewState(s.simulator.model) }

// Size estimates the bytes that the session's changes take, in constant time.
func (s *Session) Size() int { return s.state.Size() }

// Close does nothing: a session holds only memory.
func (s *Session) Close() error { return nil }
