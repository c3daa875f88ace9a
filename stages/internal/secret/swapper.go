package secret

import (
	"hash/maphash"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// A Swapper puts other values in the place of known ones. A distinctive one is swapped wherever it shows, and keeps the
// escaping that it had there. The rest, such as the password "admin", are swapped only under a credential's name.
// It is safe for concurrent use.
type Swapper struct {
	others   map[string]string
	anywhere *index
	// hasPlain says that some value is not distinctive.
	hasPlain bool
	// clean holds the hashes of some objects that had nothing to swap. Answers are mostly rows that were served before, and
	// hashing one costs far less than searching it.
	clean [1 << 15]atomic.Uint64
}

// rowSeed is drawn for each run, so that no client can make two rows share a hash.
var rowSeed = maphash.MakeSeed()

// NewSwappers returns the swapper from each value to its stand-in, and the one that swaps back.
// A stand-in has its value's length in bytes, and its punctuation.
func NewSwappers(values, standIns []string) (there, back *Swapper) {
	there, back = &Swapper{others: map[string]string{}}, &Swapper{others: map[string]string{}}
	var from, to []string
	for i, value := range values {
		there.others[value], back.others[standIns[i]] = standIns[i], value
		if IsDistinctive(value) {
			from, to = append(from, value), append(to, standIns[i])
		} else {
			there.hasPlain, back.hasPlain = true, true
		}
	}
	there.anywhere, back.anywhere = newIndex(from), newIndex(to)
	return there, back
}

// Len returns how many values it swaps.
func (s *Swapper) Len() int { return len(s.others) }

// Text swaps the values that a text holds.
func (s *Swapper) Text(text string) string {
	if len(s.anywhere.byFold) > 0 {
		text = s.anywhere.rewrite(text, s)
	}
	if !s.hasPlain {
		return text
	}
	return s.underNames(text)
}

func (s *Swapper) underNames(text string) string {
	var edits []edit
	for at := range spans(text) {
		written, value := text[at.from:at.to], at.value(text)
		other, known := s.others[value]
		switch {
		case at.kind == nested:
			plain := evidence.DecodeSegment(written)
			if swapped := s.underNames(plain); swapped != plain {
				edits = append(edits, edit{at.from, at.to, url.QueryEscape(swapped)})
			}
		case !known:
		case strings.HasPrefix(written, value):
			edits = append(edits, edit{at.from, at.from + len(value), other})
		case at.kind == quoted:
			edits = append(edits, edit{at.from, at.to, inQuotes(other)})
		default:
			edits = append(edits, edit{at.from, at.to, url.QueryEscape(other)})
		}
	}
	return apply(text, edits)
}

func inQuotes(s string) string {
	text := jsonview.AppendQuoted(nil, s)
	return string(text[1 : len(text)-1])
}

func (*Swapper) encoded(reencoded string) string { return reencoded }

// plain swaps word by word. The punctuation between is the same in both values, so it stays as it was written.
func (s *Swapper) plain(text string, from, to int, value string) (edits []edit) {
	other, at := s.others[value], 0
	for start := from; start < to; start++ {
		end := scalar.RunEnd(text[:to], start, isSignificant)
		if end == start {
			continue
		}
		at = scalar.RunEnd(value, at, func(c byte) bool { return !isSignificant(c) })
		word := other[at : at+end-start]
		if written := text[start:end]; written != value[at:at+len(word)] && written == strings.ToLower(written) {
			word = strings.ToLower(word)
		}
		edits, at, start = append(edits, edit{start, end, word}), at+end-start, end
	}
	return edits
}

// JSON swaps the values in v's strings and keys. If there are none, it returns v itself.
func (s *Swapper) JSON(v jsonview.Value) jsonview.Value {
	if !s.touches(v, jsonview.Value{}) {
		return v
	}
	var b jsonview.Builder
	s.write(&b, v, unnamed)
	return b.Finish()
}

// touches reports whether anything in v may need swapping.
func (s *Swapper) touches(v, parent jsonview.Value) bool {
	if parent.Kind() == jsonview.Object && s.Text(v.Key()) != v.Key() {
		return true
	}
	if v.Kind() == jsonview.String {
		text := v.Text()
		return s.others[text] != "" || s.Text(text) != text
	}
	if v.Kind() != jsonview.Object || len(v.Raw()) > longestRow {
		return s.touchesChild(v)
	}
	hash := maphash.String(rowSeed, v.Raw())
	slot := &s.clean[hash%uint64(len(s.clean))]
	if slot.Load() == hash {
		return false
	}
	if s.touchesChild(v) {
		return true
	}
	slot.Store(hash)
	return false
}

func (s *Swapper) touchesChild(v jsonview.Value) bool {
	for child := v.First(); child.Exists(); child = child.Next() {
		if s.touches(child, v) {
			return true
		}
	}
	return false
}

func (s *Swapper) write(b *jsonview.Builder, v jsonview.Value, at place) {
	switch v.Kind() {
	case jsonview.Object:
		b.BeginObject()
		for key, child := range v.Members() {
			b.Key(s.Text(key))
			s.write(b, child, placeOf(at, v, child))
		}
		b.End()
	case jsonview.Array:
		b.BeginArray()
		for _, child := range v.Elements() {
			s.write(b, child, at)
		}
		b.End()
	case jsonview.String:
		if other, ok := s.others[v.Text()]; ok && (at != unnamed || IsDistinctive(v.Text())) {
			b.String(other)
		} else {
			b.String(s.Text(v.Text()))
		}
	default:
		b.Value(v)
	}
}
