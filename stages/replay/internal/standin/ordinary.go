package standin

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// This file tells the ordinary values that stand under a credential's name in an answer. A front end needs them as they are.

// schemes say how to log in, or whether to.
var schemes = strings.Fields(`basic bearer digest ntlm negotiate oauth oauth2 oidc openid saml ldap jwt apikey api_key cookie session
	none required optional enabled disabled true false include omit same-origin`)

// labelWords are those that a label or a hint has, and a credential made by a program has not.
var labelWords = []string{"password", "passphrase", "token", "secret", "credential", "auth", "cookie", "key"}

// isOrdinary reports whether a value that an answer has under a credential's name is a setting or a label.
//
//	"auth": "BASIC", or "password": "Enter your password"
func isOrdinary(value string) bool {
	lower := strings.ToLower(value)
	if slices.Contains(schemes, lower) {
		return true
	}
	isProse := !strings.ContainsFunc(value, unicode.IsDigit)
	startsAsSentence := value != "" && unicode.IsUpper([]rune(value)[0])
	return isProse && startsAsSentence && slices.ContainsFunc(strings.Fields(lower), func(word string) bool {
		word = strings.Trim(word, ".,:!?()")
		return slices.ContainsFunc(labelWords, func(label string) bool {
			return word == label || word == label+"s" || label == "auth" && strings.HasPrefix(word, "authenticat")
		})
	})
}

var codeInMarkup = regexp.MustCompile(`(?is)<script\b.*?</script>|<style\b.*?</style>`)

// splitCode returns the part of an answer's text that is a script or a style, and the rest.
func splitCode(mediaType, text string) (code, rest string) {
	mediaType = strings.ToLower(mediaType)
	switch {
	case strings.Contains(mediaType, "html"):
		return strings.Join(codeInMarkup.FindAllString(text, -1), ""), codeInMarkup.ReplaceAllLiteralString(text, "")
	case strings.Contains(mediaType, "script"), strings.Contains(mediaType, "css"), strings.HasPrefix(mediaType, "video/"):
		return text, "" // Servers take TypeScript's ".ts" for a video.
	}
	return "", text
}

var tokenText = regexp.MustCompile(`^[\w+/=.~-]+$`)

// inCode takes only what is quoted and looks random, since most that follows "token =" in a script is more script.
func (f *finder) inCode(code string) {
	const shortestToken = 16
	for _, at := range spans(code) {
		value := code[at[0]:at[1]]
		isQuoted := at[1] < len(code) && strings.ContainsRune("\"'`&\\", rune(code[at[1]]))
		if isQuoted && tokenText.MatchString(value) && strings.ContainsFunc(value, unicode.IsDigit) && scalar.LooksRandom(value, shortestToken) {
			f.add(value)
		}
	}
}
