package har

import (
	"regexp"
	"slices"
	"strings"
)

// A Header is one response header.
type Header struct{ Name, Value string }

// Wanted says which headers are kept.
type Wanted struct {
	// response names those beyond the ones that tell of a location, a page or a count. No other is kept, so that recorded
	// credentials cannot leak.
	response []string
	// request asks for a request's ordinary headers too, beside those that may carry a token.
	request bool
}

// NewWanted drops the names of credentials.
func NewWanted(response []string, request bool) Wanted {
	return Wanted{slices.DeleteFunc(slices.Clone(response), IsCredential), request}
}

func (w Wanted) keeps(name []byte) bool {
	return isAlwaysKept(name) || slices.ContainsFunc(w.response, func(wanted string) bool { return equalFold(name, wanted) })
}

var userInfo = regexp.MustCompile(`//[^/?#\s<>]*@`)

// AddHeader keeps a response header if it is wanted, less the user and password of any URL in it.
func (c *Call) AddHeader(wanted Wanted, name, value string) {
	if value == "" || !wanted.keeps([]byte(name)) {
		return
	}
	if strings.Contains(value, "@") {
		value = userInfo.ReplaceAllLiteralString(value, "//")
	}
	c.Headers = append(c.Headers, Header{name, value})
}

var (
	// credentialWords make a credential of a header wherever they stand: X-Auth-User, Set-Cookie2.
	credentialWords = []string{
		"auth", "authorization", "authentication", "bearer", "cookie", "credential", "csrf", "xsrf", "jwt", "nonce", "otp",
		"session", "sessionid", "sid", "signature",
	}
	// credentialEndings do so also at the end of a longer word: X-CSRFToken.
	credentialEndings = []string{"token", "secret", "password", "passwd", "apikey", "accesskey", "sessionkey", "authkey"}
	// harmlessKeys are the keys that open nothing. Any other is taken for a credential: X-Api-Key, X-Master-Key.
	harmlessKeys = []string{"idempotency", "cache", "surrogate", "partition", "routing", "sort"}
)

// IsCredential reports whether a header of this name may hold a credential.
func IsCredential(name string) bool {
	previous := ""
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch {
		case slices.Contains(credentialWords, word):
			return true
		case slices.ContainsFunc(credentialEndings, func(ending string) bool { return strings.HasSuffix(word, ending) }):
			return true
		case word == "key" && !slices.Contains(harmlessKeys, previous):
			return true
		}
		previous = word
	}
	return false
}

// isAlwaysKept goes by whole words, so that X-Total-Count is kept and X-Account-Token is not.
func isAlwaysKept(name []byte) bool {
	if equalFold(name, "location") || equalFold(name, "link") || equalFold(name, "content-range") {
		return true
	}
	var buffer [64]byte
	if len(name) > len(buffer) {
		return false
	}
	kept, start := false, 0
	for i := range len(name) + 1 {
		if i < len(name) && name[i] != '-' && name[i] != '_' {
			buffer[i] = name[i] | 0x20
			continue
		}
		switch string(buffer[start:i]) {
		case "total", "count", "page", "pages", "pagination", "totalpages", "totalcount", "perpage", "pagecount",
			"pagesize", "hasmore", "more", "offset", "records", "results":
			kept = true
		}
		start = i + 1
	}
	return kept && !IsCredential(string(name))
}

func equalFold(name []byte, lower string) bool {
	return len(name) == len(lower) && strings.EqualFold(string(name), lower)
}
