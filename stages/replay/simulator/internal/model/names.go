package model

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// Fold drops a name's case and separators, so that "created_at" and "createdAt" are both "createdat".
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Names splits a list of names that is written with commas, with spaces or as JSON.
//
//	a,b and ["a", "b"] and {"a": 1, "b": true, "c": 0} all give a and b
func Names(list string) []string {
	v, err := jsonview.Parse(list)
	if err != nil || v.IsScalar() {
		return splitAtAny(list, ", ")
	}
	var names []string
	for child := v.First(); child.Exists(); child = child.Next() {
		if v.Kind() == jsonview.Array {
			names = append(names, child.Text())
		} else if !IsBlank(child) {
			names = append(names, child.Key())
		}
	}
	return names
}

// splitAtAny splits a text at each of some characters, and drops the empty parts.
func splitAtAny(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// HasWord reports whether a phrase is in a text with no letter or digit on either side.
//
//	"id" is in "no such id.", but not in "invalid"
func HasWord(text, phrase string) bool {
	for at := range len(text) {
		if isWordAt(text, at, phrase) {
			return true
		}
	}
	return false
}

func isWordAt(text string, at int, phrase string) bool {
	if phrase == "" || !strings.HasPrefix(text[at:], phrase) {
		return false
	}
	end := at + len(phrase)
	if isWordByte(text, at-1) || isWordByte(text, end) {
		return false
	}
	if !scalar.IsDigit(phrase[0]) {
		return true
	}
	// A number inside an address or a version, as 7 is in "10.7.1", is no word.
	dottedBefore := strings.HasSuffix(text[:at], ".") && isWordByte(text, at-2)
	dottedAfter := strings.HasPrefix(text[end:], ".") && isWordByte(text, end+1)
	return !dottedBefore && !dottedAfter
}

// isWordByte reports whether a text has a letter or digit at an index. Every byte beyond ASCII counts as one.
func isWordByte(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return scalar.IsAlnum(c) || c >= utf8.RuneSelf
}

// isIDOf reports whether a column holds the ids of what a name stands for. Both are folded.
//
//	movieid and movieids, for "movie" or "movies"
func isIDOf(column, name string) bool {
	noun, isID := strings.CutSuffix(strings.TrimSuffix(column, "s"), "id")
	return isID && names.StemOf(noun) == names.StemOf(name)
}
