package step

import (
	"strings"

	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// A SpanRule explains one kind of part in which two strings may differ, such as a time inside a sentence.
type SpanRule struct {
	// Rank orders the rules of all passes, the lowest first. The built-in ranks are 10 to 50, so 0 goes before them.
	Rank int
	// Explain returns the extent of the part that covers the mismatch, or the zero Extent if it sees none.
	Explain func(*Span) Extent
}

// An Extent is a part of two strings that a rule explains.
type Extent struct {
	// LiveEnd and EnvEnd are where it ends in Span.Live and Span.Env.
	LiveEnd, EnvEnd int
	Kind            ValueKind
	// Wrong says instead that the part is of the rule's kind and differs, so that no later rule may explain it.
	Wrong bool
}

// A Span is what is left to explain of two strings.
type Span struct {
	Place *Place
	// Whole is all the live string. Live and Env are what is left, and are equal before At.
	Whole, Live, Env string
	At               int
	// AfterID says that an earlier part of the strings was explained as an id.
	AfterID bool

	known    knownWord
	searched bool
}

type knownWord struct {
	pair  *Pair
	start int
	clash bool
}

// Explained reports whether the place is two strings that differ only in parts which the passes' Spans explain, and
// whether the credit goes to the pass that asks. That is the pass of the first part with a Kind, or else of the last.
// The text between the parts must be equal. A pass that has only Spans sets its Excuse to (*Place).Explained.
func (p *Place) Explained() bool {
	at := judge.PlaceOf(p)
	return at.Passes.Explained(at)
}

// Mismatch returns the span of two strings or numbers at their first difference.
func (p *Place) Mismatch() Span {
	live, env := judge.PlaceOf(p).IDs()
	return Span{Place: p, Whole: live, Live: live, Env: env, At: scalar.CommonPrefix(live, env)}
}

// Before returns all the live text before an offset in Live.
func (s *Span) Before(offset int) string { return s.Whole[:len(s.Whole)-len(s.Live)+offset] }

// Known finds the id or token of the map, other than a small number, that covers the mismatch on both sides.
// If there is none, clash says that the live text has one there whose partner is another.
func (s *Span) Known() (pair *Pair, start int, clash bool) {
	if !s.searched {
		s.known, s.searched = s.findKnown(), true
	}
	return s.known.pair, s.known.start, s.known.clash
}

// findKnown tries every edge of a run of letters and digits, since an id may hold hyphens and may stand beside one.
func (s *Span) findKnown() (found knownWord) {
	m := judge.PlaceOf(s.Place).Turn.Memory
	if len(m.Collections.Texts.Pairs)+len(m.Strict.Pairs) == 0 {
		return found
	}
	last := scalar.RunEnd(s.Live[:min(len(s.Live), s.At+scalar.LongestWord)], s.At, scalar.IsWordByte)
	for start := scalar.RunStart(s.Live, s.At, scalar.LongestWord, scalar.IsWordByte); start <= s.At; start++ {
		if !scalar.StartsWord(s.Live, start) {
			continue
		}
		for end := last; end >= s.At && end > start; end-- {
			if !scalar.EndsWord(s.Live, end) {
				continue
			}
			pair := m.TextPair(s.Live[start:end])
			if pair == nil || pair.Live == pair.Env {
				continue
			}
			if strings.HasPrefix(s.Env[start:], pair.Env) && scalar.EndsWord(s.Env, start+len(pair.Env)) {
				return knownWord{pair: (*Pair)(pair), start: start}
			}
			found.clash = true
		}
	}
	return found
}

// IsID reports whether two numbers are one id of the collection that some lower-case words name.
func (s *Span) IsID(words []string, live, env string) bool {
	return judge.PlaceOf(s.Place).Turn.Mode.IsIDAfter(words, live, env)
}

// AssumeID is IsID for an entity that has not been seen yet. If the id map allows the pair, it defers the verdict.
func (s *Span) AssumeID(words []string, live, env string) bool {
	at := judge.PlaceOf(s.Place)
	return at.Turn.Mode.AssumeIDAfter(at, words, live, env)
}
