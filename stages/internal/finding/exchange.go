package finding

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/step"
)

// ExchangeOf returns a step as the walk takes it, with two values as its bodies.
func ExchangeOf(s *step.Replayed, live, env jsonview.Value) judge.Exchange {
	match := s.Live
	if match.Tool == nil {
		match = s.Call.Match
	}
	liveSide, envSide := s.Sides()
	return judge.Exchange{
		Request: liveSide.Request, Translated: envSide.Request, Match: match, Start: s.Record.Start, Host: s.OtherHost(),
		LiveStatus: liveSide.Status, EnvStatus: envSide.Status, Live: live, Env: env,
		Teaches:   s.Answer.Source == step.FromState || s.Answer.Source == step.FromSameCall,
		EnvOrigin: s.Answer.Origin, Entities: s.Answer.Entities, BareID: s.Answer.BareID, Proof: s.Answer.Proof,
	}
}
