// Package recording is the environment of a diff: a second recording of the same sequence, which answers each live
// call with the one of its own that stands for it.
package recording

import (
	"context"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/internal/observed"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// New returns an environment that answers each probe from the recording that load gives for the probe's label.
//
// Calls pair in order. Where one side has extra, missing or reordered calls, they pair by method, route and translated
// values, so that one extra call costs one step. A live call with no partner is not served, and the recording's calls
// that are left are reported, except the partners of calls that a stage left out.
func New(name string, load func(ctx context.Context, label string) (*evidence.Capture, error)) step.Environment {
	return environment{name, load}
}

type environment struct {
	name string
	load func(context.Context, string) (*evidence.Capture, error)
}

func (e environment) Describe() step.Description {
	return step.Description{Name: e.name, State: "replay-only", EveryOrigin: true}
}

func (e environment) Open(ctx context.Context, script step.Script) (step.Session, error) {
	capture, err := e.load(ctx, script.Label)
	if err != nil {
		return nil, err
	}
	s := &session{capture: capture, origin: capture.Origin(), script: script}
	for _, record := range capture.InOrder() {
		if record.Unusable == "" {
			s.records = append(s.records, record)
		}
	}
	s.alignment = align(script, capture, s.records)
	return s, nil
}

type session struct {
	capture   *evidence.Capture
	origin    string
	records   []*evidence.Record
	alignment *alignment
	script    step.Script
}

func (s *session) Answer(_ context.Context, call *step.Call) (step.Answer, error) {
	partner := s.alignment.take(call.Position, &call.Request)
	if partner < 0 && s.capture.IsReplay && s.script.Requests[call.Position].Origin != s.script.Origin {
		return step.Answer{}, observed.ErrOtherOrigin
	}
	if partner < 0 {
		return step.Answer{Outcome: step.NotServed, Reason: "the other recording has no such call"}, nil
	}
	record := s.records[partner]
	answer := observed.Answer(record, s.origin)
	answer.Source, answer.Recorded = step.FromSameCall, &record.Request
	if record.KnownEmpty && !s.script.Strict {
		answer.Body.Kind = evidence.NoBody
	}
	return answer, nil
}

func (s *session) Captures() []*evidence.Capture { return []*evidence.Capture{s.capture} }

func (s *session) Skip(position int) { s.alignment.skip(position) }

func (s *session) Leftovers() []report.Leftover {
	var leftovers []report.Leftover
	alwaysSkipped := s.alignment.alwaysSkipped()
	for i, record := range s.records {
		call, request := &s.alignment.other[i], &record.Request
		if call.taken || call.plannedFor >= 0 && s.alignment.live[call.plannedFor].skipped {
			continue
		}
		// A read such as a health check comes at its own pace, so one side may have more of them.
		// So does one that its client gave up. A write is never spare.
		isSpare := alwaysSkipped[call.exact] || call.unanswered && !s.script.Strict
		if isSpare && !protocol.MayWrite(request) {
			continue
		}
		leftovers = append(leftovers, report.Leftover{Ordinal: record.Ordinal, Method: request.Method, Path: request.Path})
	}
	return leftovers
}

func (s *session) Close() error { return nil }
