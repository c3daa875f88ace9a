// Package tokens is the pass for random runs that the application issues. A checksum looks as random as a revision, so
// looks only find a token: evidence.go decides whether it is accepted.
package tokens

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass accepts strings that differ only in tokens, which pair one-to-one for the whole probe.
//
//	"rev": "1-9f86d081884c7d659a2f" and "1-60303ae22b998861bce3", which a later PUT sends back
var Pass = step.Pass{
	Name:    "tokens",
	Doc:     "random strings that the application issues, such as revisions, paired one-to-one",
	Prepare: prepare,
	Excuse:  (*step.Place).Explained,
	Spans: []step.SpanRule{
		{Rank: 30, Explain: signedToken},
		{Rank: 30, Explain: knownToken},
		{Rank: 38, Explain: issuedCredential}, // before ids, since a number in it is none
		{Rank: 50, Explain: newToken},         // last, since an id may look like a token
	},
	Observe: observe,
	Claims:  claims,
	Rewrite: rewrite,
	Settle:  settle,
}

func tokenUntil(live, env int) step.Extent {
	return step.Extent{LiveEnd: live, EnvEnd: env, Kind: step.GeneratedValue}
}

func knownToken(s *step.Span) step.Extent {
	pair, start, clash := s.Known()
	if pair == nil || pair.IsEntity() {
		return step.Extent{Wrong: clash}
	}
	use(s.Place, pair)
	return tokenUntil(start+len(pair.Live), start+len(pair.Env))
}

func newToken(s *step.Span) step.Extent {
	if pair, _, _ := s.Known(); pair != nil {
		return step.Extent{} // It is an entity's id.
	}
	if extent := opaqueValue(s); extent != (step.Extent{}) {
		return extent
	}
	start, end := randomRun(s)
	if end == 0 || !pairRuns(s, start, s.Live[start:end], s.Env[start:end]) {
		return step.Extent{}
	}
	return tokenUntil(end, end)
}

// pairRuns pairs two random runs, unless either has another partner or neither side issued it.
func pairRuns(s *step.Span, start int, live, env string) bool {
	p := s.Place
	known, _ := p.Memory().Find(live, env)
	if known != nil && !known.IsEntity() {
		use(p, known) // It is too long, or of too wide an alphabet, for Known.
		return true
	}
	if scalar.IsBlankID(live) || scalar.IsBlankID(env) {
		return false // "undefined" may be as long as a short token.
	}
	if known != nil || p.Is(step.Unrelated) && !isProvedFresh(p) || p.Memory().IsTaken(live, env) {
		return false
	}
	call := p.Step().Places
	sent := mentions(call.Request, live)
	if sent && mentions(call.Translated, live) {
		p.Remember(&step.Pair{Live: live, Env: live}) // Both sides were given this value.
		return false
	}
	isEcho := sent && mentions(call.Translated, env)
	pair := &step.Pair{Live: live, Env: env, Short: len(live) < scalar.MinToken, Confirmed: isEcho || isNonceOrBoundary(s.Before(start))}
	if !p.Is(step.Ambiguous) {
		p.Remember(pair)
		holdToEntities(p, pair)
	}
	fieldAt(p).noteNew(p, pair, s.AfterID)
	use(p, pair)
	return true
}

// holdToEntities rejects a member that was taken for a token, if it proves to be the ids of two entities.
//
//	"checker" is Ann's id on one side and Bo's on the other, and the staff are listed afterwards
func holdToEntities(p *step.Place, token *step.Pair) {
	if live, _ := p.Values(); live.Text() != token.Live || token.Confirmed || !p.Is(step.InEntity) {
		return
	}
	memory := p.Memory()
	p.DeferOn(token, func() step.Verdict {
		_, clash := memory.Find(token.Live, token.Env)
		return step.Verified.If(clash == nil || !clash.IsEntity())
	})
}

// isProvedFresh reports whether the simulator says that the application makes a new value at a place.
func isProvedFresh(p *step.Place) bool {
	proved := p.Step().Answer.Proof
	return proved != nil && p.Is(step.OwnField) && proved.Generated[p.Field()] != 0
}

// isNonceOrBoundary reports whether text ends inside a MIME boundary or a nonce, which are random by definition.
func isNonceOrBoundary(text string) bool {
	start := scalar.RunStart(text, len(text), scalar.LongestWord, func(c byte) bool { return c > ' ' && c != ';' })
	parameter := strings.ToLower(text[start:])
	return strings.HasPrefix(parameter, "boundary=") || strings.HasPrefix(parameter, "nonce=")
}

// maxSearched caps the search of a request's body.
const maxSearched = 16 << 10

func mentions(r *evidence.Request, token string) bool {
	body := r.Body.Text[:min(len(r.Body.Text), maxSearched)]
	return strings.Contains(r.Path, token) || strings.Contains(r.Query, token) || strings.Contains(body, token)
}

// randomRun returns where two random runs of one length are at the mismatch. end is 0 if there are none.
func randomRun(s *step.Span) (start, end int) {
	if start, found := uuidAt(s); found {
		return start, start + scalar.UUIDLength
	}
	if start, end = runAt(s, scalar.IsAlnum, scalar.MinToken); end > 0 {
		return start, end
	}
	if scalar.DifferInLabel(s.Live, s.Env) {
		return 0, 0
	}
	for _, alphabet := range []func(byte) bool{scalar.IsWordByte, isBase64} {
		start, end = runAt(s, alphabet, scalar.MinToken)
		// Punctuation belongs to a token only in alphabets of both cases. Elsewhere it sets off literal text: 2-… is not 3-….
		if scalar.LetterCases(s.Live[start:end]) == scalar.Lower|scalar.Upper {
			return start, end
		}
	}
	return runAt(s, scalar.IsAlnum, scalar.MinShortToken)
}

func isBase64(c byte) bool { return scalar.IsAlnum(c) || c == '+' || c == '/' }

func uuidAt(s *step.Span) (start int, found bool) {
	const length, firstHyphen = scalar.UUIDLength, 8
	for start = max(0, s.At-length+1); start <= s.At && start+length <= min(len(s.Live), len(s.Env)); start++ {
		live, env := s.Live[start:start+length], s.Env[start:start+length]
		if live[firstHyphen] == '-' && scalar.IsUUID(live) && scalar.FreshDraws(live, env, length) {
			return start, true
		}
	}
	return 0, false
}

func runAt(s *step.Span, alphabet func(byte) bool, minLength int) (start, end int) {
	start, end = scalar.RunStart(s.Live, s.At, s.At, alphabet), scalar.RunEnd(s.Live, s.At, alphabet)
	if end != scalar.RunEnd(s.Env, s.At, alphabet) || !scalar.FreshDraws(s.Live[start:end], s.Env[start:end], minLength) {
		return 0, 0
	}
	return start, end
}

// claims keeps weaker rules from what looks like a token. This pass is stricter: the text round the run must be equal,
// it needs evidence, and it remembers the run for later steps.
func claims(p *step.Place, q step.Question) bool {
	if q == step.AnyReference {
		return false
	}
	liveValue, envValue := p.Values()
	live, env := scalar.IDText(liveValue), scalar.IDText(envValue)
	switch q {
	case step.ProvedFresh:
		return scalar.HoldsRandom(live)
	case step.PartOfID:
		return scalar.HoldsRandom(live) && p.Explained()
	case step.UnknownID:
		known, _ := p.Memory().Find(live, env)
		isShortRun := scalar.All(live, scalar.IsAlnum) && scalar.FreshDraws(live, env, scalar.MinShortToken)
		if known == nil && !isShortRun && !scalar.HoldsRandom(live) {
			return false
		}
		namesEntity, _ := p.Reference()
		return !namesEntity
	}
	return false
}

func observe(p *step.Place) {
	if p.Is(step.Equal) {
		noteEqual(p)
	} else if p.Accepted() == step.GeneratedValue {
		// An earlier pass knows that the application made it up, so later steps may show it or send it back.
		live, env := p.Values()
		p.Remember(&step.Pair{Live: live.Text(), Env: env.Text(), Confirmed: true})
	} else if p.Accepted() == step.IDValue {
		noteEqualAfterID(p)
	}
}

func rewrite(m *step.Memory, text string, start int) (int, string) {
	if token := m.PairAt(text, start, false); token != nil {
		return len(token.Live), token.Env
	}
	return 0, ""
}
