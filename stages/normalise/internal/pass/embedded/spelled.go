package embedded

import (
	"net/url"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

const escapeLength = len("%2F")

// spelledID finds an entity's id that follows an escape, or that has padding or escapes in it.
//
//	"?next=%2Fusers%2F5f1d7a9c3b01", "/carts/Q2FydDox%3D", "Q2FydDox=,Ann"
func spelledID(s *step.Span) step.Extent {
	isPart := func(c byte) bool { return scalar.IsWordByte(c) || c == '%' || c == '=' }
	first := scalar.RunStart(s.Live, s.At, scalar.LongestWord, isPart)
	last := scalar.RunEnd(s.Live[:min(len(s.Live), s.At+scalar.LongestWord)], s.At, isPart)
	if !strings.ContainsAny(s.Live[first:last], "%=") && !strings.ContainsAny(s.Env[first:min(len(s.Env), last+escapeLength)], "%=") {
		return step.Extent{}
	}
	for start := first; start <= s.At; start++ {
		followsEscape := start >= escapeLength && s.Live[start-escapeLength] == '%'
		if !followsEscape && !scalar.StartsWord(s.Live, start) {
			continue
		}
		for end := last; end >= s.At && end > start; end-- {
			if !scalar.EndsWord(s.Live, end) {
				continue
			}
			if envEnd := partnerEnd(s, start, end); envEnd > 0 {
				return step.Extent{LiveEnd: end, EnvEnd: envEnd, Kind: step.IDValue}
			}
		}
	}
	return step.Extent{}
}

// partnerEnd returns where the partner of the live id in a range ends, if the other text has it there, spelled alike.
// Otherwise it returns 0.
func partnerEnd(s *step.Span, start, end int) int {
	written := s.Live[start:end]
	id, err := url.PathUnescape(written)
	if err != nil {
		return 0
	}
	_, pair := s.Place.Memory().Find(id, "") // With no partner to give, the pair that has the live value is the clash.
	if pair == nil || !pair.IsEntity() || pair.Live == pair.Env {
		return 0
	}
	for _, spell := range []func(string) string{strings.Clone, url.QueryEscape} {
		partner := spell(pair.Env)
		if spell(id) == written && strings.HasPrefix(s.Env[start:], partner) && scalar.EndsWord(s.Env, start+len(partner)) {
			return start + len(partner)
		}
	}
	return 0
}

// isPaddedSibling reports whether two numbers are those of a field beside them, with zeros before.
//
//	{"id": 17, "number": "000017"}
func isPaddedSibling(p *step.Place, live, env string) bool {
	if len(live) != len(env) || !scalar.IsCounter(live) || live[0] != '0' && env[0] != '0' {
		return false
	}
	return inSibling(p, strings.TrimLeft(live, "0"), strings.TrimLeft(env, "0"))
}
