package judge

import (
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
	if live == env || !c.inSibling(&p.spot, live, env) && !p.inNamedCollection(t.prefix(start), live, env) && !c.inRequest(live, env) &&
		!p.numberOnTrial(t.prefix(start), live, env) {
		return false
	}
	return t.skip(liveEnd, envEnd)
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
		for n := 0; n < 256 && member.Exists(); n, member = n+1, member.Next() {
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
	numbers := func(s string) []string {
		return strings.FieldsFunc(s, func(r rune) bool { return r >= 0x80 || !isDigit(byte(r)) })
	}
	for _, part := range [][2]string{
		{c.Request.Path, c.Translated.Path}, {c.Request.Query, c.Translated.Query}, {c.Request.Body.Text, c.Translated.Body.Text},
	} {
		if part[0] == part[1] || len(part[0]) > 4096 {
			continue
		}
		sent, got := numbers(part[0]), numbers(part[1])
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
	if !m.rules.References || p.flags&blind != 0 || len(name) == 0 || anyIn(measureWords, name) ||
		!isURL(before) || !strings.HasSuffix(before, "/") && !strings.HasSuffix(before, "=") {
		return false
	}
	noun, _ := m.namedCollection(name)
	inURLs := m.space(urlPrefix + noun)
	same, clash := inURLs.find(live, env)
	if clash != nil || m.existingSpace(noun).contradicts(live, env) {
		return false
	}
	if same == nil {
		inURLs.put(m.newLink(live, env))
	}
	f.inURLs++
	p.trials = append(p.trials, func() verdict {
		if collection := m.existingSpace(noun); collection.confirms(live, env) {
			return verified
		} else if collection.contradicts(live, env) {
			return rejected
		}
		return verdictOf(f.inURLs >= 2 && !f.sawEqual && m.mayBeShifted(), unverified)
	})
	return true
}

// urlPrefix starts the name of a space whose ids were seen only inside URLs. It excuses no field.
const urlPrefix = "url:"
