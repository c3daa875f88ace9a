package simulator

import (
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// In a probe, the application made every call, also those that the simulator did not answer. What those may have changed
// is in doubt from then on. A session that serves a client has no script, since there a refused call was never made.

// missUpTo notes the writes before a position of the script that never reached the session, as no tool fits them.
func (s *Session) missUpTo(position int) {
	for ; s.made < min(position, len(s.script)); s.made++ {
		if request := s.script[s.made].Request; protocol.Of(request).Intent(request).MayWrite() {
			s.state.Miss(nil, nil)
		}
	}
	s.made = position + 1
}

// miss notes a call of the script that was declined.
func (s *Session) miss(call *step.Call) {
	if s.script == nil || call.Tool == nil || call.Index >= len(s.simulator.tools) {
		return
	}
	handler, args := s.handlerOf(call)
	s.state.Miss(handler, model.Decode(&call.Request, args))
}
