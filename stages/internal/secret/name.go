// Package secret finds recorded credentials, and keeps them out of every output. It knows one by the name that it
// stands under, never by its shape, and from then on by its value.
//
//   - [Text] and [AppendJSON] mask what stands under a credential's name. They run before a value is cut short.
//   - A [Finder] collects those values from whole recordings, less the ordinary ones such as "auth": "BASIC".
//   - A [Masker] hides them wherever else they show in a report, a log or an error.
//   - A [Swapper] puts stand-ins in their place in what is served.
package secret

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// Mask stands in a secret's place. It needs no escaping in JSON, XML or a URL.
const Mask = "***"

var (
	// endings make a secret of any name, however it is joined: "csrfmiddlewaretoken".
	endings = []string{
		"password", "passwords", "passwd", "passphrase", "passcode", "secret", "secrets", "token", "authorization",
		"cookie", "cookies", "credential", "credentials", "apikey", "apikeys", "sessid", "jsessionid", "wpnonce",
	}
	// lastWords do so only as a word of their own: "user_pass", but not "bypass".
	lastWords = []string{"pass", "pwd", "pw", "jwt", "bearer", "otp", "totp", "csrf", "xsrf", "auth", "cvv", "cvc", "sessionid"}
	// keyKinds tell "private_key" from "sort_key".
	keyKinds = []string{
		"api", "secret", "private", "access", "auth", "signing", "encryption", "session", "master", "token",
		"client", "app", "application", "license", "consumer", "subscription",
	}
	// tokenKinds tell "access_tokens" from "max_tokens".
	tokenKinds = []string{"api", "access", "refresh", "auth", "session", "bearer"}
	// qualifiers may follow a secret's name and leave it one: "password_confirmation".
	qualifiers = []string{
		"confirmation", "confirm", "repeat", "again", "hash", "digest", "new", "old", "current", "value", "string",
		"plain", "raw", "base", "header", "pem",
	}
	// environments may do so too, but not in the name of a service or a host: "token_prod", but not "auth-prod" or "token.dev".
	environments = []string{"prod", "production", "staging", "dev", "sandbox"}
)

// thirdLast holds, for the last two letters of each word above, a bit for each letter that stands before them.
var thirdLast = func() (table [32][32]uint32) {
	for _, word := range slices.Concat(endings, lastWords, qualifiers, environments, []string{"key", "keys", "tokens", "word"}) {
		n, before := len(word), ^uint32(0) // Anything may stand before a word of two letters.
		if n > 2 {
			before = 1 << letterNumber(word[n-3])
		}
		table[letterNumber(word[n-2])][letterNumber(word[n-1])] |= before
	}
	return table
}()

// letterNumber is 1 for "a" and "A", and 26 for "z" and "Z".
func letterNumber(c byte) byte { return c & 31 }

// mayMatter is a quick test of a text's last three letters. If it is false, the text ends in none of the words above.
func mayMatter(text string) bool {
	n := len(text)
	return n >= 2 && thirdLast[letterNumber(text[n-2])][letterNumber(text[n-1])]&(1<<letterNumber(text[max(0, n-3)])) != 0
}

// mayBeName is false for most names that are no credential's, nor "value", and costs much less than IsName.
func mayBeName(name string) bool {
	return len(name) >= 2 && (mayMatter(name) || !isLetter(name[len(name)-1]))
}

// IsName reports whether values under this name are credentials: password, accessToken, X-API-Key, user[passwd].
// The name's end decides, so token_count and password_changed_at are not.
func IsName(name string) bool {
	if !mayBeName(name) {
		return false
	}
	word, rest := lastWord(name)
	if mayMatter(word) && among(environments, word) && !strings.HasSuffix(rest, ".") {
		before, _ := lastWord(rest)
		return !strings.EqualFold(before, "auth") && !among(environments, before) && IsName(rest)
	}
	for mayMatter(word) && among(qualifiers, word) {
		word, rest = lastWord(rest)
	}
	if !mayMatter(word) {
		return false
	}
	if among(lastWords, word) || slices.ContainsFunc(endings, func(ending string) bool { return endsIn(word, ending) }) {
		return true
	}
	before, _ := lastWord(rest)
	switch {
	case strings.EqualFold(word, "key"), strings.EqualFold(word, "keys"):
		return among(keyKinds, before)
	case endsIn(word, "key"):
		return among(keyKinds, word[:len(word)-len("key")])
	case strings.EqualFold(word, "tokens"):
		return among(tokenKinds, before)
	}
	return strings.EqualFold(word, "word") && strings.EqualFold(before, "pass")
}

// lastWord cuts a name at its last separator or change of case.
func lastWord(name string) (word, rest string) {
	end := len(name)
	for end > 0 && !isLetter(name[end-1]) {
		end--
	}
	start := end
	for start > 0 && scalar.IsLower(name[start-1]) {
		start--
	}
	if start < end && start > 0 && scalar.IsUpper(name[start-1]) {
		start--
	} else if start == end {
		for start > 0 && scalar.IsUpper(name[start-1]) {
			start--
		}
	}
	return name[start:end], name[:start]
}

func among(words []string, word string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) })
}

func endsIn(word, ending string) bool {
	return len(word) >= len(ending) && word[len(word)-1]|0x20 == ending[len(ending)-1] &&
		strings.EqualFold(word[len(word)-len(ending):], ending)
}

func isLetter(c byte) bool { return scalar.IsLower(c) || scalar.IsUpper(c) }
