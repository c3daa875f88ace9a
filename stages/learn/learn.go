// Package learn is the fifth stage: it walks the two answers together, once, learns which ids stand for each other,
// and keeps the few places that the later stages need.
package learn

import (
	"cmp"
	"context"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/judge"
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
	memory := (*judge.Memory)(s.Probe.Memory)
	live, env := judge.BodyOf(s.Record.Request.Method, s.Record.Status, s.Record.Response), s.Answer.Body
	isLarge := func(b evidence.Body) bool { return b.Kind == evidence.CutBody || len(b.Text) > memory.Rules().MaxBody }
	unrecorded := live.Kind == evidence.UnrecordedBody || s.Answer.Recorded != nil && !memory.Rules().Strict &&
		judge.BodyOf(s.Record.Request.Method, s.Answer.Status, env).Kind == evidence.UnrecordedBody
	if large := isLarge(live) || isLarge(env); large || unrecorded {
		out.StatusOnly = true
		memory.CountStatusOnly(large)
		return out, nil
	}
	if live.Kind == evidence.TextBody && env.Kind == evidence.TextBody && (live.Text != env.Text || s.Answer.BareID) {
		live.JSON, env.JSON = asString(live.Text), asString(env.Text)
	} else if live.Kind != evidence.JSONBody || env.Kind != evidence.JSONBody || live.JSON.Kind() == jsonview.Null || env.JSON.Kind() == jsonview.Null {
		return out, nil
	}
	match := s.Live
	if match.Tool == nil {
		match = s.Call.Match
	}
	out.Places = (*step.Places)(memory.Compare(judge.Exchange{
		Request: &s.Record.Request, Translated: cmp.Or(s.Answer.Recorded, &s.Call.Request), Match: match, Start: s.Record.Start,
		LiveStatus: s.Record.Status, EnvStatus: s.Answer.Status, Live: live.JSON, Env: env.JSON,
		Teaches:   s.Answer.Source == step.FromState || s.Answer.Source == step.FromSameCall,
		EnvOrigin: s.Answer.Origin, Entities: s.Answer.Entities, BareID: s.Answer.BareID, Proof: s.Answer.Proof,
	}))
	return out, nil
}

func asString(text string) jsonview.Value {
	var b jsonview.Builder
	b.String(text)
	return b.Finish()
}
