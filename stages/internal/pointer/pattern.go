// Package pointer matches JSON pointers against patterns.
package pointer

import (
	"errors"
	"slices"
	"strings"
)

// A Pattern is an RFC 6901 pointer with wildcards: "*" stands for any text within one token, and a token "**" for
// any number of tokens. The empty Pattern is the root.
type Pattern struct{ tokens []string }

// Parse reads a pattern.
func Parse(text string) (Pattern, error) {
	if text == "" {
		return Pattern{}, nil
	}
	if text[0] != '/' {
		return Pattern{}, errors.New(`a pointer starts with "/"`)
	}
	if strings.Count(text, "~") != strings.Count(text, "~0")+strings.Count(text, "~1") {
		return Pattern{}, errors.New(`in a pointer "~" is written "~0", and "/" in a key "~1"`)
	}
	tokens := strings.Split(text[1:], "/")
	for _, token := range tokens {
		if token != "**" && strings.Contains(token, "**") {
			return Pattern{}, errors.New(`"**" must stand alone between slashes`)
		}
	}
	return Pattern{tokens}, nil
}

// Matches reports whether the pattern names just this place.
func (p Pattern) Matches(pointer string) bool { return match(p.tokens, pointer, false) }

// Covers reports whether the pattern names this place, or one that holds it.
func (p Pattern) Covers(pointer string) bool { return match(p.tokens, pointer, true) }

// Literals returns the tokens that have no wildcard. Each is a token of every pointer that the pattern matches or covers.
func (p Pattern) Literals() []string {
	return slices.DeleteFunc(slices.Clone(p.tokens), func(token string) bool { return strings.Contains(token, "*") })
}

// match backtracks to the last "**" only, which is enough, and keeps the time quadratic at worst.
func match(tokens []string, pointer string, orBelow bool) bool {
	var retryTokens []string
	retryPointer, canRetry := "", false
	for {
		switch {
		case len(tokens) == 0 && (pointer == "" || orBelow):
			return true
		case len(tokens) > 0 && tokens[0] == "**":
			tokens = tokens[1:]
			retryTokens, retryPointer, canRetry = tokens, pointer, true
			continue
		case len(tokens) > 0 && pointer != "":
			if token, rest := cut(pointer); glob(tokens[0], token) {
				tokens, pointer = tokens[1:], rest
				continue
			}
		}
		if !canRetry || retryPointer == "" {
			return false
		}
		_, retryPointer = cut(retryPointer)
		tokens, pointer = retryTokens, retryPointer
	}
}

func cut(pointer string) (token, rest string) {
	if i := strings.IndexByte(pointer[1:], '/'); i >= 0 {
		return pointer[1 : i+1], pointer[i+1:]
	}
	return pointer[1:], ""
}

func glob(pattern, token string) bool {
	first, pattern, wild := strings.Cut(pattern, "*")
	token, ok := strings.CutPrefix(token, first)
	if !wild {
		return ok && token == ""
	}
	for ok {
		var part string
		part, pattern, wild = strings.Cut(pattern, "*")
		if !wild {
			return strings.HasSuffix(token, part)
		}
		_, token, ok = strings.Cut(token, part)
	}
	return false
}
