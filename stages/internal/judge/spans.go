package judge

import "strings"

// A textPair is what is left of two strings that are being explained. They are equal before at.
type textPair struct {
	live, env string
	at        int
	// before is the live text that has been explained already.
	before string
	whole  string
}

// skip goes on after a span that ends at these offsets, and returns true.
func (t *textPair) skip(live, env int) bool {
	t.live, t.env = t.live[live:], t.env[env:]
	t.before = t.whole[:len(t.whole)-len(t.live)]
	return true
}

// prefix returns the live text before an offset.
func (t *textPair) prefix(offset int) string { return t.whole[:len(t.before)+offset] }

type spanResult struct {
	tried bool
	// by is the pass that gets the credit, or "" if some part is unexplained.
	by string
}

// explainedBy reports whether two strings differ only in origins, times, ids and tokens, and this pass is the one
// that is credited. The text between such spans must be equal.
func (p *Place) explainedBy(pass string) bool {
	if !p.spans.tried {
		p.spans.tried = true
		if live, env, ok := p.texts(); ok {
			p.spans.by = p.explain(&textPair{live: live, env: env, whole: live})
		}
		if p.spans.by == "" {
			p.trials, p.unverified, p.class = p.trials[:0], false, otherValue
		}
	}
	return p.spans.by == pass
}

func (p *Place) explain(t *textPair) (by string) {
	rules := p.comparison.memory.rules
	for t.live != t.env {
		t.at = commonPrefix(t.live, t.env)
		pass, class := "", otherValue
		switch {
		case rules.Origin && p.originSpan(t):
			pass = OriginPass
		case rules.Dates && (p.epochSpan(t) || p.dateSpan(t)):
			pass, class = DatesPass, clockValue
		default:
			if pass, class = p.wordSpan(t); pass == "" {
				return ""
			}
		}
		if by == "" || by == OriginPass {
			by, p.class = pass, class
		}
	}
	return by
}

// wordSpan explains the word at the mismatch as a known id or token, a number that is an id, or a new token.
func (p *Place) wordSpan(t *textPair) (pass string, class valueClass) {
	rules := p.comparison.memory.rules
	if rules.Tokens {
		if found, same := p.signedSpan(t); same {
			return TokensPass, generatedValue
		} else if found {
			return "", otherValue
		}
	}
	l, start, clash := p.knownWord(t)
	switch {
	case clash:
	case l != nil && (l.entity.Exists() || !rules.Tokens):
		if rules.Embedded && t.skip(start+len(l.live), start+len(l.env)) {
			return EmbeddedPass, idValue
		}
	case l != nil:
		p.useToken(l)
		t.skip(start+len(l.live), start+len(l.env))
		return TokensPass, generatedValue
	case rules.Embedded && p.numberSpan(t):
		return EmbeddedPass, idValue
	case rules.Tokens && (p.opaqueSpan(t) || p.tokenSpan(t)):
		return TokensPass, generatedValue
	}
	return "", otherValue
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// longestWord bounds the search for a known id or token inside a string.
const longestWord = 128

// knownWord finds the id or token of the text map that covers the mismatch. An id may hold hyphens and may stand
// beside one, so every edge of a run of letters and digits is tried. clash says that the live word has another partner.
func (p *Place) knownWord(t *textPair) (found *link, start int, clash bool) {
	m := p.comparison.memory
	if len(m.texts.links)+len(m.spec.links) == 0 {
		return nil, 0, false
	}
	last := runEnd(t.live[:min(len(t.live), t.at+longestWord)], t.at, isWordByte)
	for start = runStart(t.live, t.at, max(0, t.at-longestWord), isWordByte); start <= t.at; start++ {
		if start > 0 && isAlnum(t.live[start-1]) {
			continue
		}
		for end := last; end >= t.at && end > start; end-- {
			if end < len(t.live) && isAlnum(t.live[end]) {
				continue
			}
			l := m.textLink(t.live[start:end])
			if l == nil || l.live == l.env {
				continue
			}
			after := start + len(l.env)
			if strings.HasPrefix(t.env[start:], l.env) && (after == len(t.env) || !isAlnum(t.env[after])) {
				return l, start, false
			}
			clash = true
		}
	}
	return nil, 0, clash
}

// textLink returns the link of an id or a token that is not a number.
func (m *Memory) textLink(live string) *link {
	if l := m.texts.byLive[live]; l != nil {
		return l
	}
	if l := m.spec.byLive[live]; l != nil && !l.contested && !isCounter(live) {
		return &link{live: l.live, env: l.env, entity: someEntity}
	}
	return nil
}

// SameOrigin accepts strings that differ only in each side's own origin.
func SameOrigin(p *Place) bool { return p.explainedBy(OriginPass) }

// originSpan finds each side's own origin at the start of a URL that covers the mismatch.
func (p *Place) originSpan(t *textPair) bool {
	live, env := p.comparison.memory.liveOrigin, p.comparison.memory.envOrigin
	start := t.at - commonPrefix(live, env)
	return live != env && live != "" && env != "" && start >= 0 && hasOrigin(t.live, start, live) && hasOrigin(t.env, start, env) &&
		t.skip(start+len(live), start+len(env))
}

func hasOrigin(s string, start int, origin string) bool {
	rest, ok := strings.CutPrefix(s[start:], origin)
	if !ok || start > 0 && isAlnum(s[start-1]) {
		return false
	}
	longerHost := rest != "" && (isWordByte(rest[0]) || rest[0] == '@' || len(rest) > 1 && (rest[0] == ':' || rest[0] == '.') && isAlnum(rest[1]))
	return !longerHost
}
