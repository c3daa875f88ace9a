package solve

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const (
	// mostSearchSteps caps the work of one search, which backtracks.
	mostSearchSteps = 4 * longestText
	// shortestSurePiece is how long a piece must be, not to be a chance part of a number or of a random string.
	shortestSurePiece = 4
)

// cutIntoPieces returns one sequence of pieces and literals that gives each text, or nil if it finds none.
//
//	"/posts/7" and "/posts/12", with the piece id, are "/posts/" + id
//
// If fresh is set, a random word that differs from text to text is a token.
func cutIntoPieces(texts []string, pieces []piece, fresh bool) (join model.Join) {
	search := textSearch{pieces: pieces, texts: texts, fresh: fresh, steps: mostSearchSteps}
	if !search.from(make([]int, len(texts))) {
		return nil
	}
	for _, x := range slices.Backward(search.found) {
		last := len(join) - 1
		if last >= 0 && IsLiteral(x) && IsLiteral(join[last]) {
			join[last] = model.Const{Value: model.Str(join[last].Eval(nil).Text() + x.Eval(nil).Text())}
		} else {
			join = append(join, x)
		}
	}
	return join
}

// A textSearch moves through all the texts together, a piece or a literal word at a time.
type textSearch struct {
	pieces []piece
	texts  []string
	fresh  bool
	// found holds the sequence, last first.
	found []model.Expr
	// steps is how many more may be taken.
	steps int
}

// from reports whether the rest of the texts, from an offset in each, can be cut alike. It prefers a piece to a literal.
func (s *textSearch) from(offsets []int) bool {
	s.steps--
	if s.atEnd(offsets) {
		return true
	}
	if s.steps < 0 {
		return false
	}
	for _, p := range s.pieces {
		if next := s.afterPiece(offsets, p); next != nil && s.from(next) {
			s.found = append(s.found, p.Expr)
			return true
		}
	}
	if word, next := s.afterRandomWord(offsets); next != nil && s.from(next) {
		s.found = append(s.found, model.Token{Like: word})
		return true
	}
	literal := leadingWord(s.texts[0][offsets[0]:])
	if next := s.afterLiteral(offsets, literal); next != nil && s.from(next) {
		s.found = append(s.found, model.Const{Value: model.Str(literal)})
		return true
	}
	return false
}

func (s *textSearch) atEnd(offsets []int) bool {
	for i, text := range s.texts {
		if offsets[i] != len(text) {
			return false
		}
	}
	return true
}

// afterPiece returns the offsets past a piece, or nil unless it comes next in every text, as a whole word.
func (s *textSearch) afterPiece(offsets []int, p piece) (next []int) {
	for i, text := range s.texts {
		from, to := offsets[i], offsets[i]+len(p.texts[i])
		if !strings.HasPrefix(text[from:], p.texts[i]) || endsInsideWord(text, from, to) {
			return nil
		}
		if to-from < shortestSurePiece && (startsInsideCode(text, from) || endsInsideCode(text, to)) {
			return nil
		}
		next = append(next, to)
	}
	if slices.Equal(next, offsets) {
		return nil // It is empty in every case.
	}
	return next
}

// randomWord matches a word that is long enough to be a token.
var randomWord = regexp.MustCompile(`^(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9A-Za-z]{16,})`)

// afterRandomWord returns the first text's next word and the offsets past it, or nil unless each text has a random
// word of its own there, all of one length. A text that starts with one is a token as a whole.
func (s *textSearch) afterRandomWord(offsets []int) (first string, next []int) {
	if !s.fresh {
		return "", nil
	}
	var seen []string
	for i, text := range s.texts {
		at := offsets[i]
		if at == 0 || classOf(text[at-1]) != punctuation {
			return "", nil
		}
		word := randomWord.FindString(text[at:])
		first = cmp.Or(first, word)
		if !words.LooksRandom(word) || len(word) != len(first) || slices.Contains(seen, word) {
			return "", nil
		}
		seen, next = append(seen, word), append(next, at+len(word))
	}
	return first, next
}

// afterLiteral returns the offsets past a literal, or nil unless it comes next in every text.
func (s *textSearch) afterLiteral(offsets []int, literal string) (next []int) {
	if literal == "" {
		return nil
	}
	for i, text := range s.texts {
		if !strings.HasPrefix(text[offsets[i]:], literal) {
			return nil
		}
		next = append(next, offsets[i]+len(literal))
	}
	return next
}

// endsInsideWord reports whether text[from:to] stops within a run of letters or of digits, as "1" does in "12".
func endsInsideWord(text string, from, to int) bool {
	if to == from || to == len(text) {
		return false
	}
	return classOf(text[to]) != punctuation && classOf(text[to]) == classOf(text[to-1])
}

// startsInsideCode reports whether an offset follows a digit and a dot, as in "1.7", or a lone letter, as in "/v7".
func startsInsideCode(text string, from int) bool {
	if from < 2 {
		return false
	}
	last, before := text[from-1], classOf(text[from-2])
	return last == '.' && before == digit || classOf(last) == letter && before != letter
}

// endsInsideCode reports whether an offset comes before a dot and a digit, as in "7.1", or a letter, as in "7fa".
func endsInsideCode(text string, to int) bool {
	if to+1 >= len(text) {
		return false
	}
	return text[to] == '.' && classOf(text[to+1]) == digit || classOf(text[to]) == letter
}

// leadingWord returns the run of letters or of digits that starts a text, or else its first byte.
func leadingWord(text string) string {
	if text == "" {
		return ""
	}
	class := classOf(text[0])
	end := 1
	for class != punctuation && end < len(text) && classOf(text[end]) == class {
		end++
	}
	return text[:end]
}

type byteClass uint8

const (
	punctuation byteClass = iota
	digit
	letter
)

// classOf counts every byte outside ASCII as a letter.
func classOf(c byte) byteClass {
	switch {
	case '0' <= c && c <= '9':
		return digit
	case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', c >= utf8.RuneSelf:
		return letter
	}
	return punctuation
}
