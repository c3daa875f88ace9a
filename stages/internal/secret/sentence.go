package secret

import (
	"regexp"
	"slices"
	"strings"
)

var quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*(?:"|$)`)

// Sentence masks a sentence that quotes recorded values. If it names a credential, all that it quotes is masked.
//
//	password is "hunter2" becomes password is "***"
func Sentence(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(` .,:(){}[]"`, r) })
	if slices.ContainsFunc(words, IsName) {
		text = quotedText.ReplaceAllString(text, `"`+Mask+`"`)
	}
	return Text(text)
}
