package judge

import (
	"net/url"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// SameEmbeddedIDs accepts strings that differ only in whole ids that are mapped.
func SameEmbeddedIDs(p *Place) bool { return p.explainedBy(EmbeddedPass) }

// numberSpan finds two numbers at the mismatch that are one id: in the collection that the word before names, in a
// field of the object that the string is in, or in the request. Other digits are never ids.
func (p *Place) numberSpan(t *textPair) bool {
	start := runStart(t.live, t.at, 0, isDigit)
	liveEnd, envEnd := runEnd(t.live, start, isDigit), runEnd(t.env, start, isDigit)
	if !isWholeNumber(t.live, start, liveEnd) || !isWholeNumber(t.env, start, envEnd) {
		return false
	}
	c, live, env := p.comparison, t.live[start:liveEnd], t.env[start:envEnd]
	switch before := t.prefix(start); live {
	case env:
		return false
	case t.whole: // it is inside nothing, and must not vouch for itself as its own sibling
		return c.inRequest(live, env) && t.skip(liveEnd, envEnd)
	default:
		return (c.inSibling(&p.spot, live, env) || p.inNamedCollection(before, live, env) || c.inRequest(live, env) ||
			p.numberOnTrial(before, live, env) || liveEnd == len(t.live) && p.wordOnTrial()) && t.skip(liveEnd, envEnd)
	}
}

// isWholeNumber rejects a part of a decimal, a version or a hash.
func isWholeNumber(s string, start, end int) bool {
	if start == end || end-start >= minTokenLength || end < len(s) && isAlnum(s[end]) {
		return false
	}
	if word := s[runStart(s, start, 0, isAlnum):start]; strings.ContainsAny(word, "0123456789") && !endsInEscape(s[:start]) {
		return false
	}
	return (start < 2 || s[start-1] != '.' || !isDigit(s[start-2])) && (end+2 > len(s) || s[end] != '.' || !isDigit(s[end+1]))
}

func endsInEscape(s string) bool { return len(s) >= 3 && s[len(s)-3] == '%' }

// inSibling reports whether an object around s has a field with just these two values. That field is judged itself,
// so it answers for them.
func (c *Comparison) inSibling(s *spot, live, env string) bool {
	for depth := 0; s.parent >= 0 && depth < 6; depth++ {
		if s = &c.frames[s.parent]; s.live.Kind() != jsonview.Object {
			continue
		}
		member := s.live.First()
		for n := 0; n < widestEntity && member.Exists(); n, member = n+1, member.Next() {
			if member.IsScalar() && member.Text() == live && s.env.Get(member.Key()).Text() == env {
				return true
			}
		}
	}
	return false
}

// wordsBefore returns the words of the name that text ends in, less a final "id".
func wordsBefore(text string) []string {
	end := runStart(text, len(text), max(0, len(text)-3), func(c byte) bool { return !isAlnum(c) })
	name := words(text[runStart(text, end, max(0, end-64), isWordByte):end])
	if last := len(name) - 1; last >= 0 && idWords[name[last]] {
		return name[:last]
	}
	return name
}

func (p *Place) inNamedCollection(before, live, env string) bool {
	m := p.comparison.memory
	if !m.rules.References {
		mapped, ok := m.spec.Lookup(live)
		_, named := m.namedCollection(wordsBefore(before))
		return ok && named && mapped == env
	}
	noun, _ := m.namedCollection(wordsBefore(before))
	mapped, ok := m.existingSpace(noun).lookup(p.comparison.collection, live)
	return ok && mapped == env
}

// inRequest reports whether the live request had one number where the translated one had the other.
func (c *Comparison) inRequest(live, env string) bool {
	if c.Translated == nil {
		return false
	}
	// The digits inside a random id are no numbers.
	wordsOf := func(s string) []string {
		if decoded, err := url.PathUnescape(s); err == nil {
			s = decoded
		}
		return strings.FieldsFunc(s, func(r rune) bool { return r >= 0x80 || !isAlnum(byte(r)) })
	}
	for _, part := range [][2]string{
		{c.Request.Path, c.Translated.Path}, {c.Request.Query, c.Translated.Query}, {c.Request.Body.Text, c.Translated.Body.Text},
	} {
		if part[0] == part[1] || len(part[0])+len(part[1]) > 8<<10 {
			continue
		}
		sent, got := wordsOf(part[0]), wordsOf(part[1])
		for i := range min(len(sent), len(got)) {
			if sent[i] == live && got[i] == env {
				return true
			}
		}
	}
	return false
}

// numberOnTrial handles an id in a URL whose entity has not been seen yet. It holds if the entity shows later. If it
// never does, it holds unverified where the field is never equal and its numbers are one-to-one.
func (p *Place) numberOnTrial(before, live, env string) bool {
	m, f := p.comparison.memory, p.field
	name := wordsBefore(before)
	if !m.rules.References || p.flags&blind != 0 || len(name) == 0 || anyIn(measureWords, name) {
		return false
	}
	// A resource's name, such as memos/5, is a path too.
	inPath := strings.HasSuffix(before, "/") && (isURL(before) || isPlural(name) && runEnd(before, 0, isWordByte) == strings.IndexByte(before, '/'))
	if !inPath && (!isURL(before) || !strings.HasSuffix(before, "=")) {
		return false
	}
	noun, _ := m.namedCollection(name)
	inURLs := m.space(urlPrefix + noun)
	same, clash := inURLs.find(live, env)
	if clash != nil || m.existingSpace(noun).contradicts(live, env) {
		return false
	}
	if same == nil {
		same = inURLs.put(m.newLink(live, env))
	}
	f.inURLs++
	p.trials = append(p.trials, func() verdict {
		if collection := m.existingSpace(noun); collection.confirms(live, env) {
			return verified
		} else if collection.contradicts(live, env) || inURLs.isOutOfStep(same) {
			return rejected
		} else if m.asked[[2]string{live, env}] == noun {
			return verified
		}
		mayBeIDs := m.sawShifted || !m.sawNumbered && (isPlural(name) || m.isCollection(noun))
		return verdictOf(f.inURLs >= 2 && !f.sawEqual && mayBeIDs, unverified)
	})
	return true
}

// wordOnTrial handles a numbered word such as PRJ-12. It holds if the two are an entity's id, or what the two sides
// asked for in one place.
func (p *Place) wordOnTrial() bool {
	m, live, env := p.comparison.memory, p.live.Text(), p.env.Text()
	if !m.rules.References || p.flags&blind != 0 || !every(live, isWordByte) || holdsRandom(live) {
		return false
	}
	p.trials = append(p.trials, func() verdict {
		_, asked := m.asked[[2]string{live, env}]
		return verdictOf(asked || m.texts.confirms(live, env), verified)
	})
	return true
}

// urlPrefix starts the name of a space whose ids were seen only inside URLs. It excuses no field.
const urlPrefix = "url:"
