// Package embedded is the pass for ids inside URLs and other text.
package embedded

import (
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass accepts strings that differ only in whole ids that are mapped, and translates those in later requests.
//
//	"/books/1#comment-7" and "/books/3#comment-12"
var Pass = step.Pass{
	Name:    "embedded-ids",
	Doc:     "mapped ids inside URLs and other text",
	Excuse:  (*step.Place).Explained,
	Spans:   []step.SpanRule{{Rank: 28, Explain: spelledID}, {Rank: 40, Explain: explain}},
	Claims:  claims,
	Rewrite: rewrite,
}

// explain takes an id that is known wherever it stands, or a number with some sign that it is an id.
func explain(s *step.Span) step.Extent {
	switch pair, start, clash := s.Known(); {
	case clash:
		return step.Extent{Wrong: true}
	case pair != nil:
		return step.Extent{LiveEnd: start + len(pair.Live), EnvEnd: start + len(pair.Env), Kind: step.IDValue}
	}
	start := numberStart(s.Live, s.At)
	liveEnd, envEnd := scalar.RunEnd(s.Live, start, scalar.IsDigit), scalar.RunEnd(s.Env, start, scalar.IsDigit)
	if !isWholeNumber(s.Live, start, liveEnd) || !isWholeNumber(s.Env, start, envEnd) {
		return step.Extent{}
	}
	if !areOneID(s, start, s.Live[start:liveEnd], s.Env[start:envEnd]) {
		return step.Extent{}
	}
	return step.Extent{LiveEnd: liveEnd, EnvEnd: envEnd, Kind: step.IDValue}
}

// claims keeps a word that holds a known id, such as "img_k3x9a1" or "000017", from being taken for a new id.
func claims(p *step.Place, q step.Question) bool {
	if q == step.AnyReference {
		live, env := p.Values()
		return !p.Is(step.IDName) && isPaddedSibling(p, live.Text(), env.Text())
	}
	if q != step.UnknownID {
		return false
	}
	s := p.Mismatch()
	if same, _ := p.Memory().Find(s.Live, s.Env); same != nil {
		return false
	}
	pair, _, _ := s.Known()
	return pair != nil && pair.IsEntity()
}

// rewrite translates a known id, or a number where a text has a key.
func rewrite(m *step.Memory, text string, start int) (n int, env string) {
	if pair := m.PairAt(text, start, true); pair != nil {
		n, env = len(pair.Live), pair.Env
	}
	end := scalar.RunEnd(text, start, scalar.IsDigit)
	number, before := text[start:end], text[:start]
	if len(number) < n || !scalar.IsCounter(number) || !scalar.EndsWord(text, end) || !m.ByCollection() {
		return n, env
	}
	collection, isKey := collectionBefore(text, before)
	if !isKey {
		return n, env
	}
	if mapped, ok := m.Lookup(collection, number); ok {
		return len(number), mapped
	}
	return n, env
}

// collectionBefore reports whether a text has a key after its start, and returns the collection if the text names it.
//
//	"/books/" has a book's; "(col:book_id,opr:eq,value:" and the start of "699__table" have some entity's
func collectionBefore(text, before string) (collection string, isKey bool) {
	if scalar.IsURL(text) {
		return strings.Join(names.Before(before), "_"), strings.HasSuffix(before, "/") || strings.HasSuffix(before, "=")
	}
	if before == "" {
		return "", strings.HasPrefix(strings.TrimLeft(text, "0123456789"), "_")
	}
	const longestClause = 40
	clause := before[max(0, len(before)-longestClause):]
	return "", strings.ContainsAny(before[len(before)-1:], ":=(") && names.IDs.HasAny(names.SplitKey(clause))
}
