package judge

import (
	"net/url"
	"strings"
)

// longestOpaque bounds the search for the ends of a cursor, a signature or a signed token.
const longestOpaque = 8 << 10

// isOpaqueByte admits base64 of either alphabet, as it is or percent-encoded, less its padding.
func isOpaqueByte(c byte) bool { return isWordByte(c) || c == '+' || c == '/' || c == '%' }

// opaqueSpan finds two paging cursors at the mismatch, or the signatures of two URLs that differ before it. Both are
// opaque by convention, so they need not look random nor keep their length. They count as unverified.
func (p *Place) opaqueSpan(t *textPair) bool {
	start := runStart(t.live, t.at, max(0, t.at-longestOpaque), isOpaqueByte)
	name, before := p.field.words, t.prefix(start)
	if before != "" {
		if name = wordsBefore(before); !strings.HasSuffix(before, "=") {
			return false
		}
	}
	if p.flags&blind != 0 || !namesCursor(name) && (t.before == "" || !namesSignature(name)) {
		return false
	}
	live, liveEnd := opaqueAt(t.live, start)
	env, envEnd := opaqueAt(t.env, start)
	m := p.comparison.memory
	if min(len(live), len(env)) < 8 || live == env || every(live, isLower) || every(env, isLower) || m.isID(live, env) {
		return false
	}
	if after := t.at + 1; after <= min(liveEnd, envEnd) && t.live[after:liveEnd] == t.env[after:envEnd] && p.field.sawEqual {
		return false // one character, in a field that is otherwise steady
	}
	p.pairOpaque(live, env)
	return t.skip(liveEnd, envEnd)
}

// opaqueAt returns the decoded value at an offset, with its padding, and where it ends.
func opaqueAt(s string, start int) (value string, end int) {
	end = runEnd(s, runEnd(s, start, isOpaqueByte), func(c byte) bool { return c == '=' })
	if decoded, err := url.PathUnescape(s[start:end]); err == nil {
		return decoded, end
	}
	return s[start:end], end
}

// pairOpaque maps two values that nothing contradicts, so that later requests are translated.
func (p *Place) pairOpaque(live, env string) {
	m := p.comparison.memory
	if p.unverified = true; m.texts.byLive[live] == nil {
		l := m.texts.put(m.newLink(live, env))
		l.vouched, l.secret = true, p.comparison.isSecret(&p.spot)
	}
}

func namesCursor(name []string) bool {
	switch stem(name) {
	case "pagetoken", "nextpagetoken", "prevpagetoken", "nexttoken", "continuation", "continuationtoken", "bookmark", "pageinfo":
		return true
	}
	return len(name) > 0 && name[len(name)-1] == "cursor"
}

func namesSignature(name []string) bool {
	return len(name) > 0 && signatureWords[name[len(name)-1]]
}

var signatureWords = setOf("signature sig hmac")
