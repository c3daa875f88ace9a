package tokens

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// freshClaims are the registered claims that name a subject, a key, a session or the token itself.
var freshClaims = names.SetOf("sub jti kid sid nonce at_hash session_state")

// signedToken finds two JSON web tokens at the mismatch. They are the same if they claim the same but for times, ids
// and origins. Their signatures cannot be checked, so they count as unverified.
//
//	{"sub": "9", "role": "admin", "exp": 1798198418} and {"sub": "10", "role": "admin", "exp": 1798199999}
func signedToken(s *step.Span) step.Extent {
	const encodedBrace = "eyJ"
	isPart := func(c byte) bool { return scalar.IsWordByte(c) || c == '.' }
	p, start := s.Place, scalar.RunStart(s.Live, s.At, longestOpaque, isPart)
	if !strings.HasPrefix(s.Live[start:], encodedBrace) {
		return step.Extent{}
	}
	live, env := s.Live[start:scalar.RunEnd(s.Live, start, isPart)], s.Env[start:scalar.RunEnd(s.Env, start, isPart)]
	const header, payload, parts = 0, 1, 3
	liveParts, envParts := strings.Split(live, "."), strings.Split(env, ".")
	if len(liveParts) != parts || len(envParts) != parts || live == env {
		return step.Extent{}
	}
	for _, part := range []int{header, payload} {
		a, b := decodeClaims(liveParts[part]), decodeClaims(envParts[part])
		if a.Kind() != jsonview.Object || b.Kind() != jsonview.Object {
			return step.Extent{}
		}
		if !sameClaims(p, a, b) {
			return step.Extent{Wrong: true}
		}
	}
	if p.Is(step.Unrelated) || p.Memory().IsTaken(live, env) {
		return step.Extent{Wrong: true}
	}
	pairOpaque(p, live, env)
	return tokenUntil(start+len(live), start+len(env))
}

func decodeClaims(part string) jsonview.Value {
	text, err := base64.RawURLEncoding.DecodeString(part)
	if err != nil || len(text) > longestOpaque {
		return jsonview.Value{}
	}
	claims, _ := jsonview.Parse(string(text))
	return claims
}

func sameClaims(p *step.Place, live, env jsonview.Value) bool {
	if live.Kind() != env.Kind() || live.Len() != env.Len() {
		return false
	}
	if live.Kind() != jsonview.Object {
		return jsonview.Equal(live, env) || mayDiffer(p, live.Key(), scalar.IDText(live), scalar.IDText(env))
	}
	for key, member := range live.Members() {
		if !sameClaims(p, member, env.Get(key)) {
			return false
		}
	}
	return true
}

// mayDiffer reports whether two values of a claim are one id, each side's origin, or two times.
func mayDiffer(p *step.Place, claim, live, env string) bool {
	m := p.Memory()
	if live == "" || env == "" {
		return false
	}
	same, clash := m.Find(live, env)
	switch {
	case same != nil:
		return true
	case clash != nil && clash.Live == live:
		return false
	case freshClaims[claim] || names.IsStrictID(claim) || names.IDs[names.Last(names.Split(claim))]:
		holdToMap(p, claim, live, env)
		return clash == nil
	}
	// An origin may differ only while some pass translates it.
	origin, _ := m.Origins()
	if n, translated := m.Rewrite(live, 0); n > 0 && live[:n] == origin {
		return env == translated+live[n:]
	}
	return scalar.EpochDigits(live) > 0 && scalar.EpochDigits(live) == scalar.EpochDigits(env)
}

// holdToMap rejects a token whose claim names another entity than the map gives, by the end of the probe.
//
//	"sub": 1 and 12, where user 1 is user 11
func holdToMap(p *step.Place, claim, live, env string) {
	words := slices.DeleteFunc(names.SplitKey(claim), func(word string) bool { return names.IDs[word] })
	kind := strings.Join(words, "_")
	if kind == "" || kind == "sub" {
		kind = "user"
	}
	m := p.Memory()
	p.Defer(func() step.Verdict {
		partner, known := m.Lookup(kind, live)
		return step.Verified.If(!known || partner == env)
	})
}
