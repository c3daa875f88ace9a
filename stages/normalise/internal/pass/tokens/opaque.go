package tokens

import (
	"net/url"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

const (
	// longestOpaque bounds the search for the start of a cursor, a signature or a signed token.
	longestOpaque = 8 << 10
	// shortestOpaque leaves out page numbers and short words.
	shortestOpaque = 8
)

var (
	// cursorNames are stems of whole names.
	cursorNames    = names.SetOf("pagetoken nextpagetoken prevpagetoken nexttoken continuation continuationtoken bookmark pageinfo")
	signatureWords = names.SetOf("signature sig hmac")
)

// isOpaqueByte admits base64 of either alphabet, as it is or percent-encoded, less its padding.
func isOpaqueByte(c byte) bool { return scalar.IsWordByte(c) || c == '+' || c == '/' || c == '%' }

// opaqueValue finds two paging cursors at the mismatch, or the signatures of two URLs that differ before it. Both are
// opaque by convention, so they need not look random nor keep their length. They count as unverified.
//
//	"/a?cursor=cD0yMDI2LTEy%3D"
func opaqueValue(s *step.Span) step.Extent {
	p, start := s.Place, scalar.RunStart(s.Live, s.At, longestOpaque, isOpaqueByte)
	if p.Is(step.Unrelated) || !isNamedOpaque(s, start) {
		return step.Extent{}
	}
	live, liveEnd := opaqueAt(s.Live, start)
	env, envEnd := opaqueAt(s.Env, start)
	if live == env || !looksOpaque(live) || !looksOpaque(env) || p.Memory().IsTaken(live, env) {
		return step.Extent{}
	}
	after := s.At + 1
	if after <= min(liveEnd, envEnd) && s.Live[after:liveEnd] == s.Env[after:envEnd] && p.Is(step.WasEqual) {
		return step.Extent{} // One character changed, in a field that is otherwise steady.
	}
	pairOpaque(p, live, env)
	return tokenUntil(liveEnd, envEnd)
}

// isNamedOpaque goes by the parameter before an offset or, for a whole value, by the field.
func isNamedOpaque(s *step.Span, start int) bool {
	words := s.Place.Words()
	if before := s.Before(start); before != "" {
		if !strings.HasSuffix(before, "=") {
			return false
		}
		words = names.Before(before)
	}
	differsEarlier := s.Before(0) != ""
	return names.Last(words) == "cursor" || cursorNames[names.Stem(words)] || differsEarlier && signatureWords[names.Last(words)]
}

// looksOpaque leaves out a plain word: a "cursor" may be a crosshair.
func looksOpaque(value string) bool {
	return len(value) >= shortestOpaque && !scalar.All(value, scalar.IsLower)
}

// opaqueAt returns the decoded value at an offset, with its padding, and where it ends.
func opaqueAt(s string, start int) (value string, end int) {
	end = scalar.RunEnd(s, scalar.RunEnd(s, start, isOpaqueByte), func(c byte) bool { return c == '=' })
	if decoded, err := url.PathUnescape(s[start:end]); err == nil {
		return decoded, end
	}
	return s[start:end], end
}

// pairOpaque maps two values that nothing contradicts, so that later requests are translated.
func pairOpaque(p *step.Place, live, env string) {
	p.Doubt()
	p.Remember(&step.Pair{Live: live, Env: env, Confirmed: true})
}
