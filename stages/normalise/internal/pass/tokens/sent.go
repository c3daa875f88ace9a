package tokens

import (
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/sent"
	"github.com/fidelity/fidelity/stages/step"
)

// prepare confirms the tokens that a call sends back in ways which translation does not see.
func prepare(s *step.Replayed) bool {
	confirmInHeaders(s)
	live, env := s.Sides()
	if s.Answer.Recorded == nil || !step.State[probe](s.Probe).hasShort || sent.Alike(live.Request, env.Request) {
		return false
	}
	// A short token may be in one request by chance, but not in the same place of both.
	sent.Each(live.Request, env.Request, func(v *sent.Value) {
		if pair, _ := s.Probe.Memory.Find(v.Live, v.Env); pair != nil && v.Live != v.Env {
			pair.SentBack, pair.Confirmed = true, true
		}
	})
	return false
}

// confirmInHeaders confirms the tokens that the live request's headers held, though the headers themselves are not kept.
//
//	POST /login answers {"access_token": "k3J9…"}, and then GET /me sends Authorization: Bearer k3J9…
func confirmInHeaders(s *step.Replayed) {
	for _, token := range s.Record.Tokens {
		issuer := issuerOf(s.Probe.Capture.Records, token)
		if issuer == nil {
			continue
		}
		value := token.Place.Find(issuer.Response, issuer.Headers)
		for start := range len(value) {
			if !scalar.StartsWord(value, start) {
				continue
			}
			// With no partner to give, Find returns the pair that has the live value as the clash.
			run := value[start:scalar.RunEnd(value, start, scalar.IsAlnum)]
			for _, live := range []string{value[start:], run, value[start:scalar.RunEnd(value, start, scalar.IsWordByte)]} {
				if _, pair := s.Probe.Memory.Find(live, ""); pair != nil {
					pair.SentBack, pair.Confirmed = true, true
				}
			}
		}
	}
}
