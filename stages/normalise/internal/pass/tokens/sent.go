package tokens

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/sent"
	"github.com/fidelity/fidelity/stages/step"
)

// prepare confirms the tokens that a call sends back in ways which translation does not see.
func prepare(s *step.Replayed) bool {
	for _, token := range s.Record.Tokens {
		confirmSent(s.Probe, token)
	}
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

// confirmCredentials confirms those that any recorded call sent, even one that was left out, as a write is from a read-only replay.
func confirmCredentials(of *step.Probe) {
	for i := range of.Capture.Records {
		for _, token := range of.Capture.Records[i].Tokens {
			if isSentAsCredential(token) {
				confirmSent(of, token)
			}
		}
	}
}

// confirmSent confirms a token that a live request's header held, though the headers themselves are not kept.
//
//	POST /login answers {"access_token": "k3J9…"}, and then GET /me sends Authorization: Bearer k3J9…
func confirmSent(of *step.Probe, token evidence.Token) {
	issuer := issuerOf(of.Capture.Records, token)
	if issuer == nil {
		return
	}
	value := token.Place.Find(issuer.Response, issuer.Headers)
	for start := range len(value) {
		if !scalar.StartsWord(value, start) {
			continue
		}
		// With no partner to give, Find returns the pair that has the live value as the clash.
		run := func(alphabet func(byte) bool) string { return value[start:scalar.RunEnd(value, start, alphabet)] }
		for _, live := range []string{value[start:], run(scalar.IsAlnum), run(scalar.IsWordByte), run(isBase64)} {
			if _, pair := of.Memory.Find(live, ""); pair != nil {
				pair.SentBack, pair.Confirmed = true, true
			}
		}
	}
}
