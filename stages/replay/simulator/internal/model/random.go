package model

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/scalar"

	"github.com/fidelity/fidelity/evidence"
)

// draw returns random text that is spelled as like is. It depends only on how many were drawn before.
func (s *State) draw(like string) string {
	s.draws++
	random := rand.New(rand.NewPCG(uint64(s.draws), uint64(s.model.Start.Unix())))
	if isUUID(like) {
		return randomUUID(random)
	}
	if !strings.ContainsAny(like, " /:?=&@.") {
		return randomLike(random, like) // It is one code.
	}
	drawn := wordOrTime.ReplaceAllStringFunc(like, func(word string) string {
		switch {
		case isUUID(word):
			return randomUUID(random)
		case strings.Contains(word, "-") || !scalar.LooksRandom(word, scalar.MinShortToken):
			return word
		}
		return randomLike(random, word)
	})
	if drawn == like {
		return randomLike(random, like) // No word of it looks random, and yet it must differ.
	}
	return drawn
}

// wordOrTime finds the parts of a longer text. Only those that look random are drawn anew, so that the rest of
// "/unsubscribe?since=2026-03-01&key=9f3a1c7e" stays a URL with a date in it.
var wordOrTime = regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|[0-9A-Za-z]+`)

func isUUID(text string) bool { return evidence.FormatRule(text) == "uuid" }

// randomUUID returns a UUID of version 4.
func randomUUID(random *rand.Rand) string {
	var b [16]byte
	for i := range b {
		b[i] = byte(random.Uint32())
	}
	b[6] = b[6]&0x0f | 0x40 // the version
	b[8] = b[8]&0x3f | 0x80 // the variant
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// randomLike replaces each digit and letter by another of its kind. Hexadecimal stays hexadecimal.
func randomLike(random *rand.Rand, like string) string {
	letters := 26
	if strings.Trim(like, "0123456789abcdefABCDEF-") == "" {
		letters = len("abcdef")
	}
	text := []byte(like)
	for i, c := range text {
		switch {
		case scalar.IsDigit(c):
			text[i] = '1' + byte(random.IntN(9)) // No zero, which may not start a number.
		case scalar.IsLower(c):
			text[i] = 'a' + byte(random.IntN(letters))
		case scalar.IsUpper(c):
			text[i] = 'A' + byte(random.IntN(letters))
		}
	}
	return string(text)
}
