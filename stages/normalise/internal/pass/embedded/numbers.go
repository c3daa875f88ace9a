package embedded

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// numberStart returns where the number at an offset starts. The digits of an escape before it are not its own.
//
//	the 14 of "id%3A%2014"
func numberStart(s string, at int) int {
	start := scalar.RunStart(s, at, at, scalar.IsDigit)
	if escape := strings.LastIndexByte(s[max(0, start-2):start], '%'); escape >= 0 {
		return min(at, max(0, start-2)+escape+len("%20"))
	}
	return start
}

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
		// inSibling would find this very field.
		return isPaddedSibling(p, live, env) || inRequest(p, live, env) || distinctiveOnTrial(p, live, env)
	}
	endsText, isPadded := start+len(live) == len(s.Live), len(live) == len(env) && (live[0] == '0' || env[0] == '0')
	before, after := s.Before(start), s.Live[start+len(live):]
	words := names.Before(before)
	if isPadded {
		live, env = strings.TrimLeft(live, "0"), strings.TrimLeft(env, "0") // ORD-000007
	}
	if readsAsCount(before, words, after) {
		return inRequest(p, live, env)
	}
	if inSibling(p, live, env) {
		return true
	}
	if s.IsID(kindBefore(before, words), live, env) || inRequest(p, live, env) {
		return true
	}
	if p.Is(step.Unrelated) {
		return false
	}
	if isKeyInURL(before, words) && s.AssumeID(words, live, env) {
		return true
	}
	return endsText && numberedWordOnTrial(p) || distinctiveOnTrial(p, live, env)
}

// bounds name the id at which a page starts or ends.
var bounds = names.SetOf("after before since until max min last from start marker cursor")

// kindBefore returns the words that name what a number is the id of. For the bound of a page, they are the list's.
//
//	"/books?since=" gives books
func kindBefore(before string, words []string) []string {
	if !bounds[names.Last(words)] || !scalar.IsURL(before) {
		return words
	}
	path, _, _ := strings.Cut(before, "?")
	return names.Before(path)
}

// readsAsCount reports whether a number in a sentence says how many.
//
//	"Deleted items: 3" and "3 items were deleted", but not "Deleted item 3" or "items/3"
func readsAsCount(before string, wordsBefore []string, after string) bool {
	if strings.HasSuffix(before, " ") && (names.IsPlural(wordsBefore) || names.Measures[names.Last(wordsBefore)]) {
		return true
	}
	next, isSentence := strings.CutPrefix(after, " ")
	word := strings.ToLower(next[:scalar.RunEnd(next, 0, scalar.IsAlnum)])
	const shortestNoun = len("jobs") // "is", "was" and "has" end as plurals do.
	return isSentence && len(word) >= shortestNoun && names.IsPlural([]string{word}) && !followsName(before, wordsBefore)
}

// followsName reports whether a number may be named by what stands before it: "Order 7 ships", "#7 ships".
func followsName(before string, words []string) bool {
	return before != "" && (!strings.HasSuffix(before, " ") || len(words) > 0 && !strings.HasSuffix(names.Last(words), "ed") &&
		!countLeads[names.Last(words)])
}

var countLeads = names.SetOf("has have had with of found sent are is only all the and")

// minDistinctiveDigits is how many digits two numbers need between them to be a known pair by more than chance.
const minDistinctiveDigits = 5

// distinctiveOnTrial handles a long number that nothing beside it names. It holds if the probe shows just these two as
// one id.
//
//	"699__table" and "241__table", where dataset 699 is dataset 241
func distinctiveOnTrial(p *step.Place, live, env string) bool {
	m := p.Memory()
	if !m.ByCollection() || len(live)+len(env) < minDistinctiveDigits || isOffByOne(live, env) || scalar.EpochDigits(live) > 0 {
		return false
	}
	p.Defer(func() step.Verdict { return step.Unverified.If(m.KnowsPair(live, env)) })
	return true
}

func isOffByOne(live, env string) bool {
	a, _ := strconv.Atoi(live)
	b, _ := strconv.Atoi(env)
	return a-b == 1 || b-a == 1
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
	return scalar.Words(text)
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
