package harfile

import (
	"hash/maphash"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/secret"
)

// shortestToken is the length below which a word is too common to count as issued, unless its name says that it is.
const shortestToken = 8

// Credentials takes out of one recording's headers the cookies and credentials that none of its answers issued.
// Those that a login gave stay, since a replay needs them. One that the client sent before any answer held it is the
// client's own, and stays out even if an answer repeats it.
//
// The zero value is ready, and any goroutine may use it. Its memory is bounded: what it forgets counts as not issued.
type Credentials struct {
	mu sync.Mutex
	// issued has the values that answers gave under a credential's name, and the words that requests have sent back.
	issued recentSet
	// words has every other word of the answers. It is a set of its own, so that a long list does not push a token out.
	words recentSet
	// own has the credentials that the client brought.
	own recentSet
}

// Request returns a request's headers as they may be written, and a comment that names what was left out.
// Call it before the request is sent.
func (c *Credentials) Request(header http.Header) (kept http.Header, comment string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return filter(header, func(name, value string) bool {
		switch {
		case name == "Cookie":
			return c.wasIssued(cookieToken(value))
		case isCredential(name):
			return c.wasIssued(headerToken(value))
		}
		return true
	})
}

// Response does the same for an answer's headers, and notes what they issue. Call it before the client gets them.
func (c *Credentials) Response(header http.Header) (kept http.Header, comment string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return filter(header, func(name, value string) bool {
		switch {
		case name == "Set-Cookie":
			return c.issue(cookieToken(value))
		case isCredential(name):
			return c.issue(headerToken(value))
		}
		words := Words{credentials: c}
		words.scan([]byte(value + " ")) // Location: /done#access_token=…
		return true
	})
}

func (c *Credentials) issue(token string) bool {
	if c.own.has(token) {
		return false
	}
	c.issued.add(token)
	return true
}

func (c *Credentials) wasIssued(token string) bool {
	if token == "" {
		return true // There is nothing to give away.
	}
	if c.own.has(token) || !c.issued.has(token) && !c.words.has(token) {
		c.own.add(token)
		return false
	}
	c.issued.add(token)
	return true
}

// filter asks about each value of each header, and about each cookie of a Cookie header.
func filter(header http.Header, keep func(name, value string) bool) (kept http.Header, comment string) {
	kept = make(http.Header, len(header))
	var leftOut []string
	for name, values := range header {
		if name == "Cookie" {
			values = strings.Split(strings.Join(values, ";"), ";")
		}
		for _, value := range values {
			value = strings.TrimSpace(value)
			if keep(name, value) {
				kept[name] = append(kept[name], value)
			} else {
				leftOut = append(leftOut, name)
			}
		}
	}
	if cookies := kept["Cookie"]; len(cookies) > 0 {
		kept.Set("Cookie", strings.Join(cookies, "; "))
	}
	if len(leftOut) == 0 {
		return kept, ""
	}
	slices.Sort(leftOut)
	return kept, "credentials that this recording did not issue were left out of: " + strings.Join(slices.Compact(leftOut), ", ")
}

func isCredential(header string) bool {
	if strings.HasPrefix(header, "Access-Control-") {
		return false // Access-Control-Allow-Credentials: true
	}
	return secret.IsName(header) || evidence.IsCredentialHeader(header)
}

// headerToken is a header's value without its scheme: "abc" of "Bearer abc", and of `Token token="abc"`.
func headerToken(value string) string {
	if _, rest, hasScheme := strings.Cut(value, " "); hasScheme {
		value = strings.TrimPrefix(strings.TrimSpace(rest), "token=")
	}
	return unescapeURL(strings.Trim(value, `"`))
}

// cookieToken is a cookie's value. A short one keeps its name, since "seen=1" says nothing of "admin=1".
func cookieToken(cookie string) string {
	cookie, _, _ = strings.Cut(cookie, ";")
	_, value, _ := strings.Cut(cookie, "=")
	value = unescapeURL(strings.Trim(value, `" `))
	if len(value) < shortestToken {
		return cookie
	}
	return value
}

// generationSize is the least number of recent values that a recentSet holds. It holds at most twice as many.
const generationSize = 100_000

var seed = maphash.MakeSeed()

// A recentSet holds the digests of the values that were added last.
type recentSet struct{ young, old map[uint64]struct{} }

func (s *recentSet) add(value string) {
	if s.young == nil || len(s.young) >= generationSize {
		s.old, s.young = s.young, map[uint64]struct{}{}
	}
	s.young[maphash.String(seed, value)] = struct{}{}
}

func (s *recentSet) has(value string) bool {
	digest := maphash.String(seed, value)
	_, isYoung := s.young[digest]
	_, isOld := s.old[digest]
	return isYoung || isOld
}
