package judge

// sameText judges a reference that is not a number. It is accepted at once if the two are known as one id, or if the
// field's name says that they are ids. Otherwise it is on trial, and the tokens pass may have a say.
func (p *Place) sameText(live, env string) bool {
	m, f := p.comparison.memory, p.field
	l, clash := m.texts.find(live, env)
	switch {
	case l != nil && (l.entity.Exists() || f.idNamed):
		if !l.entity.Exists() {
			l.uses++
		}
		return true
	case f.idNamed && clash != nil:
		m.conflicts++
		return false
	case clash != nil || p.flags&blind != 0:
		return false
	case f.idNamed && (f.identifier && !p.isElement() || looksRandom(live, 6) || looksRandom(env, 6)):
		// The strict rules map any such pair. A token inside it is paired too, as it may show elsewhere by itself.
		if l = m.newLink(live, env); !every(live, isWordByte) && holdsRandom(live) && m.rules.Tokens && p.explainedBy(TokensPass) {
			p.trials = p.trials[:0]
		}
		if l.uses, l.secret = 1, p.comparison.isSecret(&p.spot); p.flags&guessed == 0 && !m.texts.contradicts(live, env) && m.texts.byLive[live] == nil {
			m.texts.put(l)
		}
		return true
	case len(live) != len(env) || !every(live, isWordByte) || !every(env, isWordByte):
		return false
	case m.rules.Tokens && (l != nil || holdsRandom(live) || every(live, isAlnum) && areFreshTokens(live, env, minShortToken)) && !p.namesEntity():
		return false
	case l == nil && p.holdsTimeOrID(live, env):
		return false
	}
	return p.textOnTrial(l, live, env)
}

// holdsTimeOrID reports whether two words first differ at a time or a known id, which other passes judge.
func (p *Place) holdsTimeOrID(live, env string) bool {
	rules, t := p.comparison.memory.rules, &textPair{live: live, env: env, whole: live, at: commonPrefix(live, env)}
	if l, _, _ := p.knownWord(t); rules.Embedded && l != nil && l.entity.Exists() {
		return true
	}
	return rules.Dates && p.dateSpan(t)
}

func (p *Place) namesEntity() bool {
	p.comparison.memory.bind(p.field, p.isElement())
	return p.field.named
}

// textOnTrial holds if the pair shows as an entity's id later or, unverified, if the field's name suggests a
// reference and the two look like fresh ids.
func (p *Place) textOnTrial(l *link, live, env string) bool {
	m, f := p.comparison.memory, p.field
	fresh := p.namesEntity() && areFreshTokens(live, env, 12)
	if !fresh && !looksRandom(live, 6) && !looksRandom(env, 6) {
		return false
	}
	if f.accepted++; fresh && l == nil && p.flags&guessed == 0 {
		m.texts.put(m.newLink(live, env)).secret = p.comparison.isSecret(&p.spot)
	}
	p.trials = append(p.trials, func() verdict {
		if m.texts.confirms(live, env) {
			return verified
		}
		return verdictOf(fresh && (!f.sawEqual || f.accepted >= 2), unverified)
	})
	return true
}
