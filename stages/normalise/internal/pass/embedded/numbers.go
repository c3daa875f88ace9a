package embedded

import (
	"net/url"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// isWholeNumber rejects a part of a decimal, a version or a hash.
//
//	the 7 of "/books/7" and of "a%207", but not of "1.7" or "a3f7"
func isWholeNumber(s string, start, end int) bool {
	if !scalar.IsCounter(s[start:end]) || !scalar.EndsWord(s, end) {
		return false
	}
	wordBefore := s[scalar.RunStart(s, start, start, scalar.IsAlnum):start]
	followsEscape := start >= len("%20") && s[start-len("%20")] == '%'
	if strings.ContainsAny(wordBefore, "0123456789") && !followsEscape {
		return false
	}
	followsPoint := start >= 2 && s[start-1] == '.' && scalar.IsDigit(s[start-2])
	precedesPoint := end+1 < len(s) && s[end] == '.' && scalar.IsDigit(s[end+1])
	return !followsPoint && !precedesPoint
}

// areOneID looks for a sign that two numbers at an offset are one id. Other digits are text.
func areOneID(s *step.Span, start int, live, env string) bool {
	p := s.Place
	if live == env {
		return false
	}
	if live == s.Whole {
		return inRequest(p, live, env) // It must not vouch for itself as its own sibling.
	}
	if inSibling(p, live, env) {
		return true
	}
	before := s.Before(start)
	words := names.Before(before)
	if s.IsID(words, live, env) || inRequest(p, live, env) {
		return true
	}
	if p.Is(step.Unrelated) {
		return false
	}
	if isKeyInURL(before, words) && s.AssumeID(words, live, env) {
		return true
	}
	return start+len(live) == len(s.Live) && numberedWordOnTrial(p)
}

// maxParents is how far out an id is looked for: as far as "_links": {"author": [{"href": …}]} puts it, and a little more.
const maxParents = 6

// inSibling reports whether an object round the place has a field with just these two values. That field is judged
// itself, so it answers for them.
//
//	{"id": 7, "link": "/p#c-7"}
func inSibling(p *step.Place, live, env string) bool {
	depth := 0
	for liveParent, envParent := range p.Parents() {
		if liveParent.Kind() == jsonview.Object && hasMember(liveParent, envParent, live, env) {
			return true
		}
		depth++
		if depth == maxParents {
			break
		}
	}
	return false
}

func hasMember(liveObject, envObject jsonview.Value, live, env string) bool {
	member := liveObject.First()
	for n := 0; n < entity.MaxMembers && member.Exists(); n, member = n+1, member.Next() {
		if member.IsScalar() && member.Text() == live && envObject.Get(member.Key()).Text() == env {
			return true
		}
	}
	return false
}

// inRequest reports whether the live request had one number where the translated one had the other.
//
//	GET /books/7 answers "no row 7"
func inRequest(p *step.Place, live, env string) bool {
	sent, got := p.Step().Places.Request, p.Step().Places.Translated
	return wordsPair(sent.Path, got.Path, live, env) || wordsPair(sent.Query, got.Query, live, env) ||
		wordsPair(sent.Body.Text, got.Body.Text, live, env)
}

// maxRequestPart caps the work on two requests. A number that is only in a longer part is reported.
const maxRequestPart = 8 << 10

func wordsPair(liveText, envText, live, env string) bool {
	if liveText == envText || len(liveText)+len(envText) > maxRequestPart {
		return false
	}
	a, b := wordsOf(liveText), wordsOf(envText)
	for i := range min(len(a), len(b)) {
		if a[i] == live && b[i] == env {
			return true
		}
	}
	return false
}

// wordsOf keeps letters and digits together, since the digits inside a random id are no numbers.
func wordsOf(text string) []string {
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	return strings.FieldsFunc(text, func(r rune) bool { return r > 'z' || !scalar.IsAlnum(byte(r)) })
}

// isKeyInURL reports whether text ends where a URL or a resource's name has an id, after some words.
//
//	"/books/", "/a?book=" and "memos/", but not "/books?page="
func isKeyInURL(before string, words []string) bool {
	if len(words) == 0 || names.Measures.HasAny(words) {
		return false
	}
	if scalar.IsURL(before) {
		return strings.HasSuffix(before, "/") || strings.HasSuffix(before, "=")
	}
	startsWithName := scalar.RunEnd(before, 0, scalar.IsWordByte) == strings.IndexByte(before, '/')
	return strings.HasSuffix(before, "/") && startsWithName && names.IsPlural(words)
}

// numberedWordOnTrial handles a word such as PRJ-12. It holds if the two turn out to be an entity's id, or what the two
// sides ask for in one place.
func numberedWordOnTrial(p *step.Place) bool {
	liveValue, envValue := p.Values()
	m, live, env := p.Memory(), liveValue.Text(), envValue.Text()
	if !m.ByCollection() || !scalar.IsWord(live) || scalar.HoldsRandom(live) {
		return false
	}
	p.Defer(func() step.Verdict {
		pair, _ := m.Find(live, env)
		return step.Verified.If(m.Asked(live, env) || pair != nil && pair.IsEntity())
	})
	return true
}
