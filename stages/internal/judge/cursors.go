package judge

import "strings"

// cursorSpan finds two paging cursors at the mismatch. A cursor is opaque by convention and often encodes ids or
// times, so it need not look random nor keep its length. Its name is the evidence, and it counts as unverified.
func (p *Place) cursorSpan(t *textPair) bool {
	start := runStart(t.live, t.at, 0, isWordByte)
	name := p.field.words
	if before := t.prefix(start); before != "" {
		if name = wordsBefore(before); !strings.HasSuffix(before, "=") {
			return false
		}
	}
	liveEnd, envEnd := runEnd(t.live, start, isWordByte), runEnd(t.env, start, isWordByte)
	live, env, m := t.live[start:liveEnd], t.env[start:envEnd], p.comparison.memory
	if !namesCursor(name) || p.flags&blind != 0 || min(len(live), len(env)) < 8 || m.isID(live, env) || m.texts.byLive[live] != nil {
		return false
	}
	if after := t.at - start + 1; after <= min(len(live), len(env)) && live[after:] == env[after:] && p.field.sawEqual {
		return false // one character, in a field that is otherwise steady
	}
	l := m.texts.put(m.newLink(live, env))
	l.vouched, l.secret, p.unverified = true, p.comparison.isSecret(&p.spot), true
	return t.skip(afterPadding(t.live, liveEnd), afterPadding(t.env, envEnd))
}

func namesCursor(name []string) bool {
	switch stem(name) {
	case "pagetoken", "nextpagetoken", "prevpagetoken", "nexttoken", "continuation", "continuationtoken", "bookmark", "pageinfo":
		return true
	}
	return len(name) > 0 && name[len(name)-1] == "cursor"
}

// afterPadding skips the padding of base64 that ends a value, whose amount follows from the length.
func afterPadding(s string, i int) int {
	end := i
	for range 2 {
		end = len(s) - len(strings.TrimPrefix(strings.TrimPrefix(s[end:], "="), "%3D"))
	}
	if end == len(s) || s[end] == '&' {
		return end
	}
	return i
}
