// Package learn is the fifth stage: it walks the two answers together, once, learns which ids stand for each other,
// and keeps the few places that the later stages need.
package learn

import (
	"cmp"
	"context"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/finding"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/step"
)

// Stage returns the stage. Ids are learned only from an answer that was made for this call, or recorded from it.
func Stage() pipeline.Stage[*step.Replayed, *step.Learned] {
	return pipeline.Stage[*step.Replayed, *step.Learned]{Name: "learn", Run: learn}
}

func learn(_ context.Context, s *step.Replayed) (*step.Learned, error) {
	out := &step.Learned{Replayed: s}
	if s.LeftOut != "" || s.Answer.Outcome != step.Answered {
		return out, nil
	}
	memory := judge.MemoryOf(s.Probe.Memory)
	memory.EnvOrigin = cmp.Or(s.Answer.Origin, memory.EnvOrigin)
	isLarge := func(b evidence.Body) bool { return b.Kind == evidence.CutBody || len(b.Text) > memory.MaxBody }
	if !isLarge(s.Record.Response) && !isLarge(s.Answer.Body) {
		for _, prepare := range memory.Preparers {
			prepare(s)
		}
	}
	liveSide, envSide := s.Sides()
	live, env := liveSide.Body, envSide.Body
	otherRecordingLacksBody := s.Answer.Recorded != nil && env.Kind == evidence.UnrecordedBody
	switch {
	case isLarge(live) || isLarge(env):
		out.StatusOnly = true
		memory.Counts.LargeBodies++
	case live.Kind == evidence.UnrecordedBody || otherRecordingLacksBody && !memory.MissingIsEmpty:
		out.StatusOnly = true
		memory.Counts.UnobservedBodies++
	case isStructured(live) && isStructured(env):
		out.Places = walkAndLearn(memory, finding.ExchangeOf(s, live.JSON, env.JSON))
	case live.Kind == evidence.TextBody && env.Kind == evidence.TextBody && (live.Text != env.Text || s.Answer.BareID):
		out.Places = walkAndLearn(memory, finding.ExchangeOf(s, asString(live.Text), asString(env.Text)))
	}
	if out.Places == nil && memory.ByCollection && delivered(liveSide) && delivered(envSide) {
		memory.NoteRequests(liveSide.Request, envSide.Request) // What a call with no answer sent may show later.
	}
	return out, nil
}

func delivered(side step.Side) bool { return protocol.Delivered(side.Request, side.Status, side.Body) }

// isStructured leaves out a body of null, which stands for no body.
func isStructured(b evidence.Body) bool {
	return b.Kind == evidence.JSONBody && b.JSON.Kind() != jsonview.Null
}

func asString(text string) jsonview.Value {
	var b jsonview.Builder
	b.String(text)
	return b.Finish()
}

// walkAndLearn learns from the whole answer before any of it is judged, so that a reference may come before its target.
func walkAndLearn(memory *judge.Memory, x judge.Exchange) *step.Places {
	comparison, turn := memory.Begin(x)
	if turn.IsWrite {
		memory.Writes++
	}
	teaches := turn.Mode.Begin()
	nodes := turn.Walk(teaches)
	for i := range nodes {
		turn.Mode.Learn(&nodes[i])
	}
	return (*step.Places)(comparison)
}
