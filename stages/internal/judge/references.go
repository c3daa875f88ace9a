package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// references is what a field's values have shown about whether, and where, it refers.
type references struct {
	// space is the one map that the field's numbers go through.
	space *space
	// named says that the field's name suggests a reference.
	named, bound bool
	// proved says that an entity confirmed a pair of different ids here.
	proved bool
	// literal says that the field kept its value where its collection's ids changed, so it is no reference.
	literal bool

	pairs    []*link  // of different numbers
	accepted int      // how often one was accepted
	equals   []string // the first few numbers that were equal
	inURLs   int
	// byCollection and byBehaviour keep the results of explained and of countsFromElsewhere.
	byCollection, byBehaviour verdict
}

// maxEquals is how many equal numbers a field may have before it is known to be no reference.
const maxEquals = 4

// bind reads a field's name, once. A plural over one number is a count.
func (m *Memory) bind(f *field, inArray bool) {
	if f.bound {
		return
	}
	f.bound = true
	if f.ownID || f.idNamed && len(f.words) == 0 {
		f.space, f.named = cmp.Or(f.space, m.space(f.owner.noun)), true
		return
	}
	if base, joined := strings.CutSuffix(singular(f.name), "id"); joined && (m.isCollection(base) || referenceWords[base]) {
		f.space, f.named = m.space(base), true // "userid"
		return
	}
	last := ""
	if len(f.words) > 0 {
		last = f.words[len(f.words)-1]
	}
	if f.measure || !f.idNamed && (f.timeNamed && !anyIn(referenceWords, f.words) || !inArray && isPlural(f.words)) {
		f.literal = true
		return
	}
	noun, _ := m.namedCollection(f.words)
	// A vote's "vote" is its value.
	known := m.isCollection(noun) && (noun != f.owner.noun || inArray || len(f.words) > 1)
	isKey := m.routes.keys[[2]string{f.owner.noun, f.name}]
	f.named = f.idNamed || known && !wrapperWords[noun] || isKey || referenceWords[singular(last)] || len(f.words) > 1 && f.words[0] == "user"
	if !f.named || isKey || relativeWords[noun] {
		noun = f.owner.noun + "#" + f.name
	}
	f.space = &space{name: noun}
	if f.named {
		f.space = m.space(noun)
	}
}

// mayRefer reports whether a field's numbers are likely to be ids.
func (m *Memory) mayRefer(f *field, inArray bool) bool {
	m.bind(f, inArray)
	return !f.literal && (f.named || f.proved)
}

func (m *Memory) lookupReference(f *field, inArray bool, live string) (string, bool) {
	if !isCounter(live) {
		return m.texts.lookup("", live)
	}
	if !m.mayRefer(f, inArray) {
		return "", false
	}
	return f.space.lookup("", live)
}

// SameReference accepts two values of a field that name one entity, through the one collection that the field is bound to.
func SameReference(p *Place) bool { return p.kind == scalars && !p.field.idNamed && sameReference(p) }

func sameReference(p *Place) bool {
	live, env := idText(p.live), idText(p.env)
	if p.flags&clashed != 0 || isBlankID(live) || isBlankID(env) || p.live.Kind() != p.env.Kind() || !areOneKindOfID(live, env) {
		return false
	}
	if p.comparison.memory.rules.Dates && p.holdsEpochs() {
		return false
	}
	if p.field.ownID && !p.isElement() {
		// Learning has judged it, unless it is in an object keyed by ids.
		p.comparison.learnEntity(&p.spot)
		return p.flags&mapped != 0 && p.accept(idValue)
	}
	if isCounter(live) {
		return p.sameNumber(live, env) && p.accept(idValue)
	}
	// A number that is no counter is an id only if it is as long as a token.
	return (p.live.Kind() == jsonview.String || every(live, isDigit)) && p.sameText(live, env) && p.accept(idValue)
}

// sameNumber judges a numeric reference. One whose target has not been seen is accepted on trial if it is one-to-one.
func (p *Place) sameNumber(live, env string) bool {
	m, f := p.comparison.memory, p.field
	if m.bind(f, p.isElement()); f.literal {
		return false
	}
	ids := p.collectionBeside()
	declared := ids != nil || f.idNamed
	if ids == nil {
		ids = f.space.resolve()
	}
	l, clash := ids.find(live, env)
	if clash != nil {
		known, _ := ids.lookup(p.comparison.collection, live)
		if known != env && f.idNamed {
			m.conflicts++
		}
		return known == env
	}
	if l == nil {
		if p.flags&blind != 0 || !m.fitsTargets(ids, live, env) {
			return ids.isConfirmed(&link{live: live, env: env})
		}
		l = m.newLink(live, env)
		if p.flags&guessed == 0 {
			ids.put(l)
		}
	}
	if len(f.pairs) < 64 && !slices.Contains(f.pairs, l) {
		f.pairs = append(f.pairs, l)
	}
	f.accepted++
	confirmed := ids.isConfirmed(l)
	f.proved = f.proved || confirmed && (f.named || len(f.equals) == 0 && len(f.pairs) > 1)
	if declared || f.proved || f.named && f.accepted > 2 && m.sawShifted {
		if !confirmed {
			l.uses++
		}
		return true
	}
	p.trials = append(p.trials, func() verdict { return m.settleNumber(f, ids, l) })
	return true
}

// collectionBeside returns the collection that a sibling names, for a field such as "item" or "object_id" that may
// refer to any.
func (p *Place) collectionBeside() *space {
	m, f := p.comparison.memory, p.field
	if len(f.words) != 1 || !relativeWords[f.words[0]] || p.parent < 0 || p.isElement() || p.flags&keyed != 0 {
		return nil
	}
	value := p.comparison.frames[p.parent].live.First()
	for n := 0; n < widestEntity && value.Exists(); n, value = n+1, value.Next() {
		key := value.Key()
		if name := words(key); value.Kind() == jsonview.String && (key == "collection" || key == "table" || key == "model" ||
			len(name) == 2 && name[0] == f.words[0] && (name[1] == "type" || name[1] == "kind")) {
			noun, _ := m.namedCollection(words(value.Text()))
			return m.space(noun)
		}
	}
	return nil
}

// equalReferenceClashes notes an equal value, and reports whether its field's collection maps it elsewhere.
func (c *Comparison) equalReferenceClashes(s *spot) bool {
	m, f, id := c.memory, s.field, idText(s.live)
	if isBlankID(id) || s.flags&mapped != 0 {
		return false
	}
	if !isCounter(id) {
		if f.watched = f.idNamed || f.holdsTokens || f.name == ""; !f.idNamed {
			return false
		}
		same, clash := m.texts.find(id, id)
		if same == nil && clash == nil && s.flags&(blind|guessed) == 0 {
			m.texts.put(m.newLink(id, id))
		}
		return clash != nil && clash.live == id
	}
	if m.bind(f, s.isElement()); f.literal {
		f.watched = f.name == ""
		return false
	}
	ids := f.space.resolve()
	known, ok := ids.lookup(c.collection, id)
	_, clash := ids.find(id, id)
	if ok && known != id || !ok && clash != nil {
		f.literal = !f.idNamed && !f.proved && f.accepted < 2
		return !f.literal
	}
	if len(f.equals) <= maxEquals && !slices.Contains(f.equals, id) {
		f.equals = append(f.equals, id)
	}
	if !f.named && !f.proved {
		f.literal = len(f.equals) > maxEquals
	} else if !ok && s.flags&(blind|guessed) == 0 && (f.idNamed || f.accepted > 0) {
		ids.put(m.newLink(id, id))
	}
	return false
}

// Identify treats a place's two values as one id of a collection, and reports whether the map allows that.
func Identify(p *Place, collection string) bool {
	m, live, env := p.comparison.memory, idText(p.live), idText(p.env)
	if p.kind != scalars || live == "" || env == "" {
		return false
	}
	if !m.rules.References {
		if p.flags&blind == 0 {
			m.spec.Learn(live, env)
		}
		known, ok := m.spec.Lookup(live)
		return ok && known == env && p.accept(idValue)
	}
	ids := m.texts
	if isCounter(live) {
		ids = m.space(stem(words(collection)))
		p.field.space, p.field.bound, p.field.named, p.field.literal = ids, true, true, false
	}
	if p.flags&blind != 0 {
		return ids.confirms(live, env) && p.accept(idValue)
	}
	return m.teach(ids, live, env, someEntity, "") == mapped && p.accept(idValue)
}
