// Package origin is the pass for the address that each side runs at.
package origin

import (
	"net/url"
	"strings"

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
	for _, spell := range spellings {
		live, env := spell(live), spell(env)
		start := s.At - scalar.CommonPrefix(live, env)
		if start >= 0 && scalar.HasOrigin(s.Live, start, live) && scalar.HasOrigin(s.Env, start, env) {
			return step.Extent{LiveEnd: start + len(live), EnvEnd: start + len(env)}
		}
	}
	return step.Extent{}
}

// spellings are the ways that an origin stands in a text: as it is, as its websocket's, and inside a query.
var spellings = []func(origin string) string{
	func(origin string) string { return origin },
	func(origin string) string { return "ws" + strings.TrimPrefix(origin, "http") },
	url.QueryEscape,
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
