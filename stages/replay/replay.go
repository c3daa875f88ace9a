// Package replay is the fourth stage: it makes each translated call on the environment. The packages below it hold
// the built-in environments.
package replay

import (
	"context"
	"errors"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/internal/observed"
	"github.com/fidelity/fidelity/stages/step"
)

// Stage returns the stage. The session is given the call and nothing else.
func Stage() pipeline.Stage[*step.Translated, *step.Replayed] {
	return pipeline.Stage[*step.Translated, *step.Replayed]{Name: "replay", Run: replayAndNote}
}

// replayAndNote also tells later calls of a write that was not served, since it leaves their answers in doubt.
func replayAndNote(ctx context.Context, s *step.Translated) (*step.Replayed, error) {
	s.Call.InProbe, s.Call.AfterMissedWrite = true, s.Probe.MissedWrite
	out, err := replay(ctx, s)
	if err == nil && s.IsMade() && out.Answer.Outcome == step.NotServed {
		s.Probe.MissedWrite = s.Probe.MissedWrite || protocol.MayWrite(&s.Call.Request)
	}
	return out, err
}

func replay(ctx context.Context, s *step.Translated) (*step.Replayed, error) {
	out, probe := &step.Replayed{Translated: s}, s.Probe
	if skipper, ok := probe.Session.(step.Skipper); ok && s.Position >= 0 && !s.IsMade() {
		skipper.Skip(s.Position)
	}
	if !s.IsMade() || s.Call.Tool == nil {
		out.Answer.Outcome = step.NotServed
		return out, nil
	}
	if probe.Failure == nil {
		answer, err := probe.Session.Answer(ctx, &s.Call)
		if err == nil {
			out.Answer = answer
			return out, nil
		}
		if errors.Is(err, observed.ErrOtherOrigin) {
			s.LeftOut, out.Answer.Outcome = evidence.OtherOrigin, step.NotServed
			return out, nil
		}
		failure, spoilsProbe := errors.AsType[*step.Failure](err)
		if !spoilsProbe {
			return nil, err
		}
		probe.Failure = failure
	}
	out.Answer = step.Answer{Outcome: step.Refused, Reason: "The environment failed: " + probe.Failure.Error()}
	return out, nil
}
