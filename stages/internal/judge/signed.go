package judge

import (
	"encoding/base64"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// freshClaims are the registered claims that name a subject, a key, a session or the token itself.
var freshClaims = setOf("sub jti kid sid nonce at_hash session_state")

// signedSpan finds two JSON web tokens at the mismatch. They are the same if they claim the same but for times, ids and
// origins. Their signatures cannot be checked, so they count as unverified.
func (p *Place) signedSpan(t *textPair) (found, same bool) {
	isPart := func(c byte) bool { return isWordByte(c) || c == '.' }
	start := runStart(t.live, t.at, max(0, t.at-longestOpaque), isPart)
	if !strings.HasPrefix(t.live[start:], "eyJ") {
		return false, false
	}
	live, env := t.live[start:runEnd(t.live, start, isPart)], t.env[start:runEnd(t.env, start, isPart)]
	liveParts, envParts := strings.Split(live, "."), strings.Split(env, ".")
	if len(liveParts) != 3 || len(envParts) != 3 || live == env {
		return false, false
	}
	for i := range 2 {
		a, b := decodeClaims(liveParts[i]), decodeClaims(envParts[i])
		if a.Kind() != jsonview.Object || b.Kind() != jsonview.Object {
			return false, false
		}
		if !p.sameClaims("", a, b) {
			return true, false
		}
	}
	if p.flags&blind != 0 || p.comparison.memory.isID(live, env) {
		return true, false
	}
	p.pairOpaque(live, env)
	return true, t.skip(start+len(live), start+len(env))
}

func decodeClaims(part string) jsonview.Value {
	text, err := base64.RawURLEncoding.DecodeString(part)
	if err != nil || len(text) > longestOpaque {
		return jsonview.Value{}
	}
	claims, _ := jsonview.Parse(string(text))
	return claims
}

func (p *Place) sameClaims(name string, live, env jsonview.Value) bool {
	if live.Kind() != env.Kind() || live.Len() != env.Len() {
		return false
	}
	if live.Kind() == jsonview.Object {
		for key, member := range live.Members() {
			if !p.sameClaims(key, member, env.Get(key)) {
				return false
			}
		}
		return true
	}
	m, a, b := p.comparison.memory, idText(live), idText(env)
	known, mapped := m.texts.lookup("", a)
	switch {
	case jsonview.Equal(live, env):
		return true
	case a == "" || b == "":
		return false
	case mapped:
		return known == b
	case freshClaims[name] || readName(name).idNamed:
		return !m.texts.contradicts(a, b)
	case m.rules.Origin && m.liveOrigin != "" && hasOrigin(a, 0, m.liveOrigin):
		return b == m.envOrigin+a[len(m.liveOrigin):]
	}
	return epochDigits(a) > 0 && epochDigits(a) == epochDigits(b)
}
