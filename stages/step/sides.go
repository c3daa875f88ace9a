package step

import (
	"cmp"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// A Side is one side's call and answer, as they are judged.
type Side struct {
	Request *evidence.Request
	Status  int
	Body    evidence.Body
}

// Sides returns the two sides of a step that was answered: as [Replayed.Restate] left them, or else as they came.
// The environment's request is that of the other recording, or else the translated one.
func (r *Replayed) Sides() (live, env Side) {
	if r.restated != nil {
		return r.restated[0], r.restated[1]
	}
	request := &r.Record.Request
	live = Side{request, r.Record.Status, protocol.AnswerBody(request, r.Record.Status, r.Record.Response)}
	env = Side{cmp.Or(r.Answer.Recorded, &r.Call.Request), r.Answer.Status, protocol.AnswerBody(request, r.Answer.Status, r.Answer.Body)}
	if r.Record.KnownEmpty && !r.Probe.Strict {
		live.Body.Kind = evidence.NoBody
	}
	return live, env
}

// Restate has the step judged by other sides. Call it from [Pass.Prepare]. The report still shows what was recorded.
func (r *Replayed) Restate(live, env Side) { r.restated = &[2]Side{live, env} }
