package secret

import (
	"net/url"
	"regexp"
	"strings"
)

// Text masks the secrets in a query, a form, a URL, markup, a command line or JSON, whole or cut short.
// A text that has none is returned as it is.
func Text(s string) string {
	if !strings.ContainsAny(s, `:=%>"'`) && !strings.Contains(s, "--") && !strings.Contains(s, "Bearer ") {
		return s // nothing in it could give a name a value
	}
	return mask(s, 3)
}

// mask looks through as many layers of percent-encoding as it is told to.
func mask(s string, layers int) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		if !isNameByte(s[i]) {
			i++
			continue
		}
		start := i
		for i < len(s) && isNameByte(s[i]) {
			i++
		}
		if from, to := secretAt(s, start, i, layers); from < to {
			out.WriteString(s[copied:from])
			out.WriteString(Mask)
			copied, i = to, to
		}
	}
	if copied == 0 && out.Len() == 0 {
		return s
	}
	return out.String() + s[copied:]
}

func isNameByte(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.' || c == '[' || c == ']' || c == '%' || c == '+'
}

// secretAt returns the span to mask because of the word s[start:end], or an empty one.
func secretAt(s string, start, end, layers int) (from, to int) {
	word := s[start:end]
	if strings.HasPrefix(s[end:], "://") {
		return userInfo(s, end+len("://"))
	}
	if layers > 0 && strings.Contains(word, "%") {
		if decoded, err := url.PathUnescape(word); err == nil {
			if mask(decoded, layers-1) != decoded {
				return start, until(s, end, "&\"' \r\n")
			}
			word = decoded
		}
	}
	if end == len(s) || !IsName(word) {
		return 0, 0
	}
	return valueAfter(s, start, end)
}

// shortestURLToken is the length from which what stands alone before "@" is a token, and no name.
const shortestURLToken = 20

// userInfo finds the password in scheme://user:password@host, or the token in scheme://token@host.
func userInfo(s string, start int) (from, to int) {
	at := strings.LastIndexByte(s[start:until(s, start, "/?#\"'<> \t\r\n\\")], '@')
	if at < 0 {
		return 0, 0
	}
	colon := strings.IndexByte(s[start:start+at], ':')
	if colon < 0 && at < shortestURLToken { // a user's name, as in ssh://git@host
		return 0, 0
	}
	return start + colon + 1, start + at
}

var (
	assignment = regexp.MustCompile(`^(?:\\*["']|&quot;)?[ \t]*(?:=>|:=|[:=])[ \t]*`)
	// pairedValue follows the name in <input name="password" value="…"> and {"name": "password", "value": "…"}.
	pairedValue = regexp.MustCompile(`^\\*["'](?:[^<>]*?\s(?:value|content)=|\s*,\s*\\*"value\\*"\s*:\s*)`)
	formPart    = regexp.MustCompile(`^"(?:;[^\r\n]*)?\r?\n(?:[^\r\n]+\r?\n){0,4}\r?\n`)
)

// valueAfter finds the value that the secret's name s[start:end] introduces.
func valueAfter(s string, start, end int) (from, to int) {
	const reach = 512 // a value starts near its name, and the search stays linear
	word, rest := s[start:end], s[end:min(len(s), end+reach)]
	if n := len(assignment.FindString(rest)); n > 0 {
		if isHeader := rest[0] == ':' && (endsIn(word, "authorization") || endsIn(word, "cookie")); isHeader {
			return value(s, end+n, "\"'\r\n")
		}
		return value(s, end+n, "&\"<> \t\r\n") // browsers leave an apostrophe in a form unescaped
	}
	if n := len(pairedValue.FindString(rest)); n > 0 {
		return value(s, end+n, "> \t\r\n")
	}
	if n := len(formPart.FindString(rest)); n > 0 {
		return end + n, before(s, end+n, "\n--")
	}
	if rest[0] == '>' && start > 0 && (s[start-1] == '<' || s[start-1] == ':') {
		return end + 1, before(s, end+1, "</")
	}
	if isFlag := strings.HasPrefix(word, "--") && !strings.HasPrefix(rest, " -"); rest[0] == ' ' && (isFlag || word == "Bearer") {
		return value(s, end+1, "\"' \t\r\n")
	}
	return 0, 0
}

// value finds the inside of a quoted value, all of a bracketed one, or a bare one up to any of the stops.
func value(s string, start int, stops string) (from, to int) {
	rest := s[start:]
	escapes := len(rest) - len(strings.TrimLeft(rest, `\`))
	switch {
	case escapes == len(rest):
		return 0, 0
	case rest[escapes] == '"' || rest[escapes] == '\'':
		return start + escapes + 1, closingQuote(s, start+escapes+1, rest[escapes], escapes)
	case strings.HasPrefix(rest, "&quot;"):
		return start + len("&quot;"), before(s, start+len("&quot;"), "&quot;")
	case rest[0] == '{' || rest[0] == '[':
		return start, closingBracket(s, start)
	}
	end := until(s, start, stops)
	for end > start && strings.IndexByte(`\,}'`, s[end-1]) >= 0 {
		end--
	}
	if bare := s[start:end]; bare == "null" || bare == "true" || bare == "false" {
		return 0, 0
	}
	return start, end
}

// closingQuote finds the quote that is escaped as deeply as the opening one was.
func closingQuote(s string, start int, quote byte, escapes int) int {
	run := 0
	for i := start; i < len(s); i++ {
		if s[i] == quote && run%(2*escapes+2) == escapes {
			return i - escapes
		}
		run++
		if s[i] != '\\' {
			run = 0
		}
	}
	return len(s)
}

func closingBracket(s string, start int) int {
	depth := 0
	for i := start; i < len(s); i++ {
		switch s[i] {
		case '"':
			i = closingQuote(s, i+1, '"', 0)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(s)
}

func until(s string, start int, stops string) int {
	if i := strings.IndexAny(s[start:], stops); i >= 0 {
		return start + i
	}
	return len(s)
}

func before(s string, start int, stop string) int {
	head, _, _ := strings.Cut(s[start:], stop)
	return start + len(strings.TrimSuffix(head, "\r"))
}
