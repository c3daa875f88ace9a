package judge

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// tokens is the evidence that a field's random runs are made up by the application, and are not digests of content.
type tokens struct {
	holdsTokens bool
	// issued says that a write renewed the field, or that the capture shows the application making its values.
	issued  bool
	runs    []tokenUse
	byOwner map[string]ownedToken
	// renamed counts the entities with different ids on which it differed, and steady those on which it was equal.
	renamed, steady int
	// steadyOnSame says that it was equal on an entity that has one id on both sides.
	steadyOnSame bool
}

type tokenUse struct {
	*link
	onRenamed  bool // its entity's ids differ
	written    bool // first seen in a write's answer
	afterWrite bool // some write came before it
}

type ownedToken struct {
	*link
	writes int
}

// SameTokens accepts strings that differ only in random runs, which pair one-to-one for the whole probe.
func SameTokens(p *Place) bool { return p.explainedBy(TokensPass) }

// areFreshTokens reports whether two words could come from one random generator. A few changed characters cannot.
func areFreshTokens(a, b string, minLength int) bool {
	if len(a) != len(b) || len(a) < minLength || !looksRandom(a, minLength) && !looksRandom(b, minLength) || isUUID(a) != isUUID(b) {
		return false
	}
	changed := 0
	for i := range len(a) {
		if a[i] != b[i] {
			changed++
		}
	}
	// A short run can lack digits or punctuation by chance, but not a whole case of letters.
	letters := func(s string) int {
		all, _ := classes(s)
		return all & (lowerClass | upperClass)
	}
	return changed >= 4 && (letters(a) == letters(b) || len(a) < minTokenLength)
}

// tokenSpan finds two new random runs of one length and alphabet at the mismatch.
func (p *Place) tokenSpan(t *textPair) bool {
	c, m := p.comparison, p.comparison.memory
	start, end := randomRun(t)
	if end == 0 {
		return false
	}
	live, env := t.live[start:end], t.env[start:end]
	if l, _ := m.texts.find(live, env); l != nil && !l.entity.Exists() {
		p.useToken(l) // too long, or of too wide an alphabet, for knownWord
		return t.skip(end, end)
	}
	if p.flags&blind != 0 || m.isID(live, env) || m.texts.byLive[live] != nil {
		return false
	}
	sent := mentions(c.Request, live)
	if sent && mentions(c.Translated, live) {
		// Both sides were given this value, so neither issued it.
		if m.texts.byEnv[live] == nil {
			m.texts.put(m.newLink(live, live))
		}
		return false
	}
	l := m.newLink(live, env)
	if p.flags&guessed == 0 {
		m.texts.put(l)
	}
	l.secret, l.short = c.isSecret(&p.spot), len(live) < minTokenLength
	l.vouched = sent && mentions(c.Translated, env) || isSendersWhim(t.prefix(start))
	p.useToken(l)
	return t.skip(end, end)
}

// isSendersWhim reports whether text ends inside a MIME boundary or a nonce, which are random by definition.
func isSendersWhim(text string) bool {
	start := runStart(text, len(text), max(0, len(text)-longestWord), func(c byte) bool { return c > ' ' && c != ';' })
	parameter := strings.ToLower(text[start:])
	return strings.HasPrefix(parameter, "boundary=") || strings.HasPrefix(parameter, "nonce=")
}

// mentions reports whether a request holds a token. Only the start of a large body is searched.
func mentions(r *evidence.Request, token string) bool {
	return r != nil && (strings.Contains(r.Path, token) || strings.Contains(r.Query, token) ||
		strings.Contains(r.Body.Text[:min(len(r.Body.Text), 16<<10)], token))
}

// randomRun returns the extent of the random runs at the mismatch: a UUID, letters and digits, or base64.
func randomRun(t *textPair) (start, end int) {
	for start = max(0, t.at-35); start <= t.at && start+36 <= min(len(t.live), len(t.env)); start++ {
		if t.live[start+8] == '-' && isUUID(t.live[start:start+36]) && areFreshTokens(t.live[start:start+36], t.env[start:start+36], 36) {
			return start, start + 36
		}
	}
	isBase64 := func(c byte) bool { return isAlnum(c) || c == '+' || c == '/' }
	for i, is := range []func(byte) bool{isAlnum, isWordByte, isBase64} {
		start, end = runStart(t.live, t.at, 0, is), runEnd(t.live, t.at, is)
		if end != runEnd(t.env, t.at, is) || !areFreshTokens(t.live[start:end], t.env[start:end], minTokenLength) {
			continue
		}
		// Punctuation belongs to a token only in alphabets of both cases. Elsewhere it sets off literal text: 2-… is not 3-….
		if all, _ := classes(t.live[start:end]); i == 0 || all&lowerClass != 0 && all&upperClass != 0 {
			return start, end
		}
	}
	start, end = runStart(t.live, t.at, 0, isAlnum), runEnd(t.live, t.at, isAlnum)
	if end == runEnd(t.env, t.at, isAlnum) && areFreshTokens(t.live[start:end], t.env[start:end], minShortToken) {
		return start, end
	}
	return 0, 0
}

// owner returns the ids of the entity that s belongs to: the nearest object's, or else the last in the path.
func (c *Comparison) owner(s *spot) (live, env string) {
	for s.parent >= 0 {
		if s = &c.frames[s.parent]; s.live.Kind() == jsonview.Object {
			if id := ownIDOf(s.live); id.Exists() {
				return id.Text(), s.env.Get(id.Key()).Text()
			}
		}
	}
	if c.Translated != nil && len(c.Match.Args) > 0 {
		return c.Request.Path, c.Translated.Path
	}
	return "", ""
}

func (m *Memory) watchTokens(f *field) {
	if !f.holdsTokens {
		f.holdsTokens, f.watched, f.byOwner = true, true, map[string]ownedToken{}
		f.issued = m.proof != nil && m.proof.Issued[f.name]
		m.tokenFields = append(m.tokenFields, f)
	}
}

// useToken notes a token's use in a field, and accepts it for good or on trial.
func (p *Place) useToken(l *link) {
	c, m, f := p.comparison, p.comparison.memory, p.field
	if l.shown++; l.vouched {
		return
	}
	m.watchTokens(f)
	live, env := c.owner(&p.spot)
	use := tokenUse{link: l, onRenamed: live != env, written: IsWrite(c.Request.Method), afterWrite: m.writes > 0}
	earlier, seen := f.byOwner[live]
	if earlier.link != l {
		f.runs, f.byOwner[live] = append(f.runs, use), ownedToken{l, m.writes}
		if !seen && use.onRenamed {
			f.renamed++
		}
		f.issued = f.issued || seen && live != "" && earlier.writes < m.writes && !l.short
	}
	if p.ownField() && c.Proof.Generated[f.name] != 0 {
		l.vouched = true
	}
	switch m.judgeToken(f, use) {
	case verified:
		l.vouched = true
	case unverified:
		p.unverified = true
	default:
		p.token = l
		p.trials = append(p.trials, func() verdict {
			if m.texts.confirms(l.live, l.env) {
				return verified
			}
			if v := m.judgeToken(f, use); v != rejected {
				return v
			}
			return verdictOf(l.uses > 0, unverified)
		})
	}
}

// judgeToken weighs the evidence for one token so far.
func (m *Memory) judgeToken(f *field, use tokenUse) verdict {
	switch {
	case use.vouched:
		return verified
	case use.short:
		isEverywhere := len(use.live) >= 10 && use.onRenamed && f.renamed >= 2
		return verdictOf(m.settled && !f.sawEqual && (f.issued || isEverywhere), unverified)
	case f.issued && (use.onRenamed || use.written || use.afterWrite && m.proof != nil && m.proof.Issued[f.name]):
		return verified
	case f.issued && m.settled && !f.steadyOnSame: // one that is equal on other such entities is a digest of them
		return verified
	case use.onRenamed && f.renamed >= 2 && f.renamed > f.steady:
		return unverified
	case use.written && m.proof == nil && !f.sawEqual && isUUID(use.live):
		return unverified
	}
	return rejected
}

// noteEqualToken reserves a random run that is equal on both sides, and counts it against its field being issued.
func (c *Comparison) noteEqualToken(s *spot) {
	m, f := c.memory, s.field
	if f.idNamed || s.live.Kind() != jsonview.String || s.flags&blind != 0 {
		return
	}
	text := s.live.Text()
	if !holdsRandom(text) {
		return
	}
	m.watchTokens(f)
	fresh := false
	for i := 0; i < len(text); i++ {
		end := runEnd(text, i, isAlnum)
		if i+36 <= len(text) && isUUID(text[i:i+36]) {
			end = i + 36
		}
		if run := text[i:end]; looksRandom(run, minTokenLength) && m.texts.byLive[run] == nil && m.texts.byEnv[run] == nil {
			m.texts.put(m.newLink(run, run))
			fresh = true
		}
		i = end
	}
	if !fresh && f.steady > 0 {
		return
	}
	if live, env := c.owner(s); live != env {
		f.steady++
	} else {
		f.steadyOnSame = true
	}
}

// settleTokens lets a token that a request sent back speak for every field of its name, and each field for all its
// tokens, wherever else they show.
func (m *Memory) settleTokens() {
	issued := map[string]bool{}
	for _, f := range m.tokenFields {
		if f.name != "" && (f.issued || slices.ContainsFunc(f.runs, func(use tokenUse) bool { return use.sent })) {
			issued[stem(f.words)] = true
		}
	}
	for range 2 {
		for _, f := range m.tokenFields {
			f.issued = f.issued || issued[stem(f.words)]
			for _, use := range f.runs {
				switch m.judgeToken(f, use) {
				case verified:
					use.vouched = true
				case unverified:
					use.uses = max(use.uses, 1)
				}
			}
		}
	}
}
