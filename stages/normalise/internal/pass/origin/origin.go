// Package origin is the pass for the address that each side runs at.
package origin

import (
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass accepts each side's own origin at the start of a URL, and translates it in later requests.
//
//	"https://live.test/about" and "http://localhost:8080/about"
var Pass = step.Pass{
	Name:    "origin",
	Doc:     "each side's own origin at the start of a URL",
	Excuse:  (*step.Place).Explained,
	Spans:   []step.SpanRule{{Rank: 10, Explain: explain}}, // first, since a host or a port may look like an id
	Rewrite: rewrite,
}

func explain(s *step.Span) step.Extent {
	live, env := s.Place.Memory().Origins()
	if live == env || live == "" || env == "" {
		return step.Extent{}
	}
	start := s.At - scalar.CommonPrefix(live, env)
	if start < 0 || !scalar.HasOrigin(s.Live, start, live) || !scalar.HasOrigin(s.Env, start, env) {
		return step.Extent{}
	}
	return step.Extent{LiveEnd: start + len(live), EnvEnd: start + len(env)}
}

// rewrite also translates known tokens, without which a URL would lead nowhere on the other origin.
func rewrite(m *step.Memory, text string, start int) (int, string) {
	if live, env := m.Origins(); live != "" && env != "" && scalar.HasOrigin(text, start, live) {
		return len(live), env
	}
	if token := m.PairAt(text, start, false); token != nil {
		return len(token.Live), token.Env
	}
	return 0, ""
}
