package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// This file tells credentials from the ordinary values that stand under, or beside, a credential's name.

var (
	// schemes say how to log in, or whether to.
	schemes = strings.Fields(`basic bearer digest token ntlm negotiate oauth oauth2 oidc openid saml ldap jwt apikey api_key cookie
		session local anonymous none required optional enabled disabled true false null undefined include omit same-origin`)
	// methodWords join with those, and with each other, to name a way to log in.
	methodWords = strings.Fields(`api key password plain login client credentials code kerberos gssapi sasl scram hmac sha sha1 sha256 md5
		pkce aws iam sigv4 sso ssh tls mtls certificate`)
	// labelWords are those that a label or a hint has, and a credential made by a program has not.
	labelWords = strings.Fields(`password passphrase token secret credential auth cookie key`)
	// weakPasswords are labels' words that people also take for a password.
	weakPasswords = []string{"password", "secret"}
	// hintWords make a label of a phrase in lower case, which could otherwise be a passphrase.
	hintWords = strings.Fields(`authentication authorization optional required enter invalid missing expired blank empty must`)
	// descriptions end the names of the members that tell of a credential and are not it: {"credentials": {"user": "bo"}}.
	descriptions = strings.Fields(`id ids uuid uid name username user login email owner type kind label title description status state
		url uri href link path host hostname domain region scope scopes role roles provider method mode scheme algorithm alg issuer
		audience version at by date time created updated expires expiry tags namespace ref pattern format timezone locale ip address
		contract fingerprint prefix`)
	cookieSettings = strings.Fields(`domain path expires max-age`)

	// plainAddress is a path or a URL made of words, such as /oauth/v2/token.
	plainAddress = regexp.MustCompile(`^(?:https?://[\w.:-]+)?(?:/(?:v\d|oauth2|[a-z_.-]{0,15}))+$`)
	// placeholder stands where a credential would: ${TOKEN}, {{token}}, <token>, [REDACTED], __PWRD__.
	placeholder = regexp.MustCompile(`^(?:\$\{.*\}|\$[A-Z_]+|\{\{.*\}\}|<[\w -]+>|\[[A-Za-z ]+\]|__[A-Z_]+__)$`)
	// sessionCookie matches sid, connect.sid, _shop_session and ASP.NET_SessionId.
	sessionCookie = regexp.MustCompile(`(?i)(?:^|[._-])sid$|sess(?:ion)?(?:[_-]?id)?$`)
	fileName      = regexp.MustCompile(`\.[a-z][a-z0-9]{1,4}$`)
	variableUse   = regexp.MustCompile(`(\w+)\s*:\s*\$(\w+)`)
)

func isScheme(value string) bool { return among(schemes, value) }

// isSetting reports whether a value says how to log in. Under other names it is not asked, since a password may be any word.
//
//	"auth": "BASIC", "auth": "SCRAM-SHA-256" and "authorization": "AWS_IAM"
func isSetting(name, value string) bool {
	if word, _ := lastWord(name); !among([]string{"auth", "authorization", "credentials"}, word) {
		return false
	}
	words := strings.FieldsFunc(value, func(r rune) bool { return r == '-' || r == '_' })
	if n := len(words); n > 1 && strings.EqualFold(words[n-2], "sha") && len(words[n-1]) <= len("256") {
		words = words[:n-1]
	}
	isOther := func(word string) bool { return !isScheme(word) && !among(methodWords, word) }
	return isScheme(value) || len(words) > 0 && !slices.ContainsFunc(words, isOther)
}

// isOrdinary reports whether a value that an answer has under a credential's name is a setting, a label or a placeholder.
//
//	"auth": "BASIC", "password": "Enter your password", "token": "/oauth/token"
func isOrdinary(value string) bool {
	return isScheme(value) || isLabel(value) || plainAddress.MatchString(value) || placeholder.MatchString(value)
}

func isLabel(value string) bool {
	if value == "" || strings.ContainsFunc(value, unicode.IsDigit) || slices.Contains(weakPasswords, value) {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune(" .,:!?()", r) })
	isLabelWord := func(word string) bool {
		return slices.Contains(labelWords, strings.TrimSuffix(word, "s")) || strings.HasPrefix(word, "authenticat")
	}
	isHint := func(word string) bool { return slices.Contains(hintWords, word) }
	if !slices.ContainsFunc(words, isLabelWord) {
		return len(words) > 1 && slices.ContainsFunc(words, isHint) // "must not be blank"
	}
	return len(words) == 1 && scalar.IsWord(value) || len(words) > 1 && (scalar.IsUpper(value[0]) || slices.ContainsFunc(words, isHint))
}

// isCursor reports whether a name such as next_page_token is of a place in a list, which opens no door.
func isCursor(name string) bool {
	name = strings.ToLower(name)
	isToken := strings.HasSuffix(name, "token")
	return isToken && (strings.Contains(name, "page") || strings.Contains(name, "next") || strings.Contains(name, "continuation"))
}

// describes reports whether a member of an object with a credential's name is only about the credential.
// A name in capitals is a variable's, whatever it ends in: {"secrets": {"WEBHOOK_URL": …}}.
func describes(key string) bool {
	return !isCapitals(key) && slices.Contains(descriptions, names.Last(names.Split(key)))
}

// startsWithName reports whether a key is a credential's name and one more word, which does not say that it is only about one.
//
//	"TOKEN_GITHUB", "api_key_v2" and "private_key_data", but not "token_id" or "TOKEN_URL"
func startsWithName(key string) bool {
	word, rest := lastWord(key)
	before, _ := lastWord(rest)
	return IsName(rest) && !among(descriptions, word) && !among(lastWords, before) && !isCursor(strings.TrimRight(rest, "_-"))
}

func isCapitals(key string) bool { return key != strings.ToLower(key) && key == strings.ToUpper(key) }

// mayBeHeld reports whether a string deeper in an object with a credential's name is one: {"credentials": {"github": …}}.
func mayBeHeld(key, value string) bool {
	const shortestPlain = 16 // Fewer letters may be a word, as in {"auth": {"strategy": "kerberos"}}.
	if strings.HasPrefix(value, "-----BEGIN") {
		return true
	}
	if strings.Contains(value, " ") || scalar.IsTime(value) {
		return false
	}
	return IsDistinctive(value) && (hasDigit(value) || len(value) >= shortestPlain) || isCapitals(key) && !scalar.IsDigits(value)
}

// looksIssued reports whether a value is one word with a digit in it, as no English word and few names in a program are.
func looksIssued(value string) bool {
	return hasDigit(value) && !scalar.IsDigits(value) && !strings.ContainsAny(value, " ()[]{}<>")
}

// looksDrawn reports whether a value is also long and random.
func looksDrawn(value string) bool {
	return looksIssued(value) && scalar.LooksRandom(value, scalar.MinToken)
}

// isPlainlyRandom is looksDrawn for a value that only stands near a name, and so may as well be a time, a URL or a file's name.
func isPlainlyRandom(value string) bool {
	return looksDrawn(value) && !scalar.IsURL(value) && !scalar.MayHoldTime(value) && !fileName.MatchString(value) && looksRandomAlone(value)
}

// looksRandomAlone is scalar.LooksRandomAlone for a value that may be base64, whose slashes would rule it out.
func looksRandomAlone(value string) bool {
	return scalar.LooksRandomAlone(strings.ReplaceAll(value, "/", ""))
}

// isSureName is IsName for a word that no sign joins to a value, and so may as well be prose or a path.
//
//	"--pass", "DB_PASS" and "password", but not "pass", "auth" or "src/token"
func isSureName(word string) bool {
	return IsName(word) && !among(lastWords, word) && !strings.Contains(word, "/") && !isCursor(word)
}

// IsCredentialCookie reports whether a cookie is named for a session or a credential. Others hold settings and ids.
func IsCredentialCookie(name string) bool { return IsName(name) || sessionCookie.MatchString(name) }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// IsDistinctive reports whether a credential is looked for away from its name. Others, such as "admin", may be plain words.
func IsDistinctive(value string) bool {
	const shortestMixed, shortestPlain = 7, 10
	length := len(fold(nil, value, nil))
	if length < gramLength || isOrdinary(value) {
		return false
	}
	return len(value) >= shortestPlain || len(value) >= shortestMixed && hasDigit(value) && !scalar.IsDigits(value)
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
