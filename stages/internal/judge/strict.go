package judge

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/proof"
)

// learnStrict learns an identifier field, an id-keyed entry's key, or a string that the state holds as an id.
func (c *Comparison) learnStrict(s *spot) {
	m := c.memory
	if s.flags&blind != 0 || s.kind > scalars && s.kind != keyPair || s.isElement() {
		return
	}
	if s.kind == keyPair {
		m.spec.Learn(s.live.Key(), s.env.Key())
		return
	}
	live, env := idText(s.live), idText(s.env)
	switch {
	case live == "" || env == "":
	case s.flags&ownID != 0:
		m.spec.learnOwn(c.collection, live, env)
	case s.parent < 0 || s.flags&keyed != 0:
	case s.field.identifier:
		m.spec.Learn(live, env)
	case m.holds != nil && s.live.Kind() == jsonview.String && s.env.Kind() == jsonview.String && m.holds(env):
		if m.spec.stateRefs == nil {
			m.spec.stateRefs = map[[2]string]bool{}
		}
		m.spec.stateRefs[[2]string{s.field.name, live}] = true
		m.spec.Learn(live, env)
	}
}

// SameID accepts an id whose mapping is the environment's value.
func SameID(p *Place) bool {
	c := p.comparison
	if p.kind != scalars {
		return false
	}
	if p.flags&mapped != 0 {
		return p.accept(idValue)
	}
	if c.memory.rules.References {
		return p.field.idNamed && sameReference(p)
	}
	live, spec := idText(p.live), &c.memory.spec
	env, ok := "", false
	switch {
	case p.flags&ownID != 0:
		env, ok = spec.lookupIn(c.collection, live)
	case p.isElement() || p.flags&keyed != 0:
		return false
	case p.field.identifier || spec.stateRefs[[2]string{p.field.name, live}]:
		env, ok = spec.Lookup(live)
	}
	return ok && env == idText(p.env) && p.accept(idValue)
}

// ownField reports whether p is a direct field of one of a served write's own entities.
func (p *Place) ownField() bool {
	c := p.comparison
	return c.Proof != nil && p.parent >= 0 && !p.isElement() && c.frames[p.parent].flags&ownEntity != 0
}

// Generated accepts two fresh values of one shape, at a field that the simulator proved its write generates.
func Generated(p *Place) bool {
	live, env, ok := p.texts()
	if !ok || !p.ownField() {
		return false
	}
	c, m := p.comparison, p.comparison.memory
	_, liveClock := parseClock(live)
	_, envClock := parseClock(env)
	if liveClock || envClock || m.isID(live, env) {
		return false
	}
	switch c.Proof.Generated[p.field.name] {
	case proof.UUID:
		ok = isUUID(live) && isUUID(env)
	case proof.Token:
		ok = len(live) >= 8 && len(live) == len(env) && alphabetOf(live) == alphabetOf(env) && alphabetOf(live)['0']
	default:
		return false
	}
	// The tokens pass holds the text around a random run to the letter, and remembers the run for later steps.
	if m.rules.Tokens && holdsRandom(live) {
		return false
	}
	same, clash := c.generated.find(live, env)
	if !ok || clash != nil {
		return false
	}
	if same == nil {
		c.generated.put(m.newLink(live, env))
	}
	if m.rules.Tokens && m.texts.byLive[live] == nil {
		l := m.texts.put(m.newLink(live, env))
		l.vouched, l.secret = true, c.isSecret(&p.spot)
	}
	return p.accept(generatedValue)
}

// isID reports whether either value is in an id map on its side.
func (m *Memory) isID(live, env string) bool {
	return m.spec.byLive[live] != nil || m.spec.byEnv[env] != nil || m.spec.ownLive[live] || m.spec.ownEnv[env] ||
		m.texts.contradicts(live, env)
}

// alphabetOf marks '0', 'a' and 'A' for their classes, and each other byte by itself.
func alphabetOf(s string) (alphabet [256]bool) {
	for i := range len(s) {
		alphabet[[...]byte{digitClass: '0', lowerClass: 'a', upperClass: 'A', otherClass: s[i]}[classOf(s[i])]] = true
	}
	return alphabet
}
