package secret

import (
	"encoding/json"
	"html"
	"iter"
	"net/url"
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// Text masks the secrets that are named in a query, a form, a URL, markup, a command line or JSON, whole or cut short.
// A text that has none is returned as it is.
func Text(s string) string {
	var edits []edit
	for at := range spans(s) {
		edits = append(edits, edit{at.from, at.to, Mask})
	}
	return apply(s, edits)
}

// A span is where a text has the value of a credential's name.
type span struct {
	from, to int
	kind     spanKind
	name     string
}

// A spanKind says how the value is written, and so how sure it is to be one.
type spanKind uint8

const (
	// loose follows its name as prose and code may: "invalid token: expired".
	loose spanKind = iota
	// inProse is a loose one with no sign before it: "the password is k7Vm2xZ9".
	inProse
	// bare is a line's, a header's or an element's whole value.
	bare
	// inURL is percent-encoded, and inForm may have "+" for a space too.
	inURL
	inForm
	quoted
	// bracketed is an array or an object.
	bracketed
	// nested is a percent-encoded text that names a credential inside it.
	nested
	// login is the base64 that follows "Basic".
	login
)

// looseEnd is the punctuation that ends a sentence or a statement, and is no part of a loose value.
const looseEnd = ".;)`"

// value returns the value as it is meant.
func (at span) value(text string) string {
	written := text[at.from:at.to]
	switch at.kind {
	case loose, inProse:
		return strings.TrimRight(written, looseEnd)
	case inURL:
		return evidence.DecodeSegment(written)
	case inForm:
		return evidence.DecodeSegment(strings.ReplaceAll(written, "+", " "))
	case quoted:
		var meant string
		if strings.Contains(written, `\`) && json.Unmarshal([]byte(`"`+written+`"`), &meant) == nil {
			return meant
		}
	}
	if strings.Contains(written, ";") {
		return html.UnescapeString(written)
	}
	return written
}

// spans yields the named values of a text, in order.
func spans(s string) iter.Seq[span] {
	return func(yield func(span) bool) {
		if hasStem(s) {
			scan(s, layers-1, yield)
		}
	}
}

// scan looks through as many layers of percent-encoding as it is told to.
func scan(s string, layers int, yield func(span) bool) {
	for i := 0; i < len(s); {
		if !inName[s[i]] {
			i++
			continue
		}
		start := i
		for i < len(s) && inName[s[i]] {
			i++
		}
		// A word with no stem matters only as a scheme before "://", a password before "@", or an attribute before "=".
		if !hasStem(s[start:i]) && (i == len(s) || s[i] != ':' && s[i] != '@' && s[i] != '=') {
			continue
		}
		if at := secretAt(s, start, i, layers); at.from < at.to {
			if !yield(at) {
				return
			}
			i = at.to
		}
	}
}

var inName = func() (table [256]bool) {
	for c := range table {
		table[c] = scalar.IsWordByte(byte(c)) || strings.IndexByte(".[]%+", byte(c)) >= 0
	}
	return table
}()

// secretAt returns the span to mask because of the word s[start:end], or an empty one.
func secretAt(s string, start, end, layers int) span {
	word := s[start:end]
	if strings.HasPrefix(s[end:], "://") {
		return userInfo(s, end+len("://"))
	} else if strings.HasPrefix(s[end:], `:\/\/`) {
		return userInfo(s, end+len(`:\/\/`))
	}
	if layers > 0 && strings.Contains(word, "%") {
		if decoded, err := url.QueryUnescape(word); err == nil {
			names := false
			scan(decoded, layers-1, func(span) bool { names = true; return false })
			if names {
				return span{from: start, to: until(s, end, "&\"' \r\n"), kind: nested}
			}
			word = decoded
		}
	}
	if word == "Basic" && strings.HasPrefix(s[end:], " ") {
		if to := until(s, end+1, "\"'\\,;.)<& \t\r\n"); basicLogin(s[end+1:to]) != "" {
			return span{from: end + 1, to: to, kind: login}
		}
	}
	if end == len(s) {
		return span{}
	}
	if !IsName(word) {
		return namedByContext(s, start, end)
	}
	at := valueAfter(s, start, end)
	if drawn := drawnAfter(s, start, end); drawn.from >= at.to && drawn.from < drawn.to {
		at = drawn
	}
	at.name = word
	if at.from < at.to && isSetting(word, s[at.from:at.to]) {
		return span{}
	}
	return at
}

// drawnValue matches a long word after a name, with no more between them than the marks of a call or an assignment, and a type.
var drawnValue = regexp.MustCompile(`^[\\'"\]]*(?:: ?\w+ ?=|: *[|>][+-]?(?:\s|\\n)+| *[:=]|['"],)? *[\\'"]*([\w+/.~-]{16,}=*)`)

// drawnAfter finds a value that is so plainly random that the syntax round it need not be known.
//
//	ENV DB_PASSWORD k7Vm…, define('DB_PASSWORD', 'k7Vm…'), environ["API_KEY"] = "k7Vm…" and apiKey: string = "k7Vm…"
func drawnAfter(s string, start, end int) span {
	if !isSureName(s[start:end]) || strings.HasSuffix(s[:start], "/") {
		return span{}
	}
	m := drawnValue.FindStringSubmatchIndex(s[end:min(len(s), end+reach)])
	if m == nil || m[2] == 0 {
		return span{} // With nothing between, it is the rest of a path: /auth/k7Vm….
	}
	to := scalar.RunEnd(s, end+m[3], func(c byte) bool { return inName[c] && c != ']' }) // It may go on past reach.
	if !isPlainlyRandom(strings.TrimRight(s[end+m[2]:to], looseEnd)) {
		return span{}
	}
	return span{from: end + m[2], to: to, kind: inProse}
}

// reach is how near its name a value starts. It keeps the search linear.
const reach = 512

var (
	// laterName follows "content" in <meta content="…" name="csrf-token">.
	laterName = regexp.MustCompile(`^="([^"]+)"[^<>]*?\sname="([^"]+)"`)
	// curlLogin follows the flag in curl -u bo:….
	curlLogin = regexp.MustCompile(`^ ["']?[\w.@-]+:([^\s"'\\]+)`)
)

// namedByContext finds a credential after the word s[start:end], which would name none on its own.
func namedByContext(s string, start, end int) span {
	head, rest := s[max(0, start-reach):start], s[end:min(len(s), end+reach)]
	if strings.HasSuffix(head, ":") && (strings.HasPrefix(rest, "@tcp(") || strings.HasPrefix(rest, "@unix(")) {
		return span{from: start, to: end, kind: bare} // It is a database's address with no scheme: bo:k7Vm@tcp(db:3306)/shop.
	}
	switch s[start:end] {
	case "KEY-----":
		begins := strings.LastIndex(head, "-BEGIN ") > strings.LastIndex(head, "-END ")
		if begins && strings.HasSuffix(head, " PRIVATE ") && strings.IndexByte("\r\n\\", rest[0]) >= 0 {
			return span{from: end, to: before(s, end, "-----END"), kind: bare}
		}
	case "value", "content":
		if rest[0] != '=' {
			return span{} // Code is full of these words, and the pattern is slow.
		}
		if m := laterName.FindStringSubmatchIndex(rest); m != nil && IsName(rest[m[4]:m[5]]) {
			return span{from: end + m[2], to: end + m[3], kind: quoted}
		}
	case "-u", "--user":
		if m := curlLogin.FindStringSubmatchIndex(rest); m != nil && strings.Contains(head, "curl ") {
			return span{from: end + m[2], to: end + m[3], kind: bare}
		}
	case "AccountKey": // In a connection string. Elsewhere it may be an account's id.
		if rest[0] == '=' && strings.HasSuffix(head, ";") {
			return span{from: end + 1, to: until(s, end+1, ";\"'\\<& \t\r\n"), kind: bare}
		}
	}
	return span{}
}

// shortestURLToken is the length from which what stands alone before "@" is a token, and no name.
const shortestURLToken = 20

// userInfo finds the password in scheme://user:password@host, or the token in scheme://token@host.
func userInfo(s string, start int) span {
	at := strings.LastIndexByte(s[start:until(s, start, "/?#\"'<> \t\r\n\\")], '@')
	if at < 0 {
		return span{}
	}
	colon := strings.IndexByte(s[start:start+at], ':')
	if colon < 0 && at < shortestURLToken { // a user's name, as in ssh://git@host
		return span{}
	}
	return span{from: start + colon + 1, to: start + at, kind: inURL}
}

var (
	assignment = regexp.MustCompile(`^(?:\\*["']|&quot;)?[ \t]*(?:=>|:=|[:=])[ \t]*`)
	// nextSetting follows the first value of a connection string.
	nextSetting = regexp.MustCompile(`^[^;]+;[A-Za-z]+=`)
	// pairedValue follows the name in <input name="password" value="…"> and {"name": "password", "value": "…"}.
	pairedValue = regexp.MustCompile(`^\\*["'](?:[^<>]*?\s(?:value|content)=|\s*,\s*\\*"value\\*"\s*:\s*)`)
	formPart    = regexp.MustCompile(`^"(?:;[^\r\n]*)?\r?\n(?:[^\r\n]+\r?\n){0,4}\r?\n`)
	// restOfTag follows the name in <password type="text">…, and pairedElement in <name>password</name><value>….
	restOfTag     = regexp.MustCompile(`^(?:\s[^<>]*[^<>/])?>`)
	pairedElement = regexp.MustCompile(`^</(?i:name|key)>\s*<(?i:value|string)>`)
	// variableType follows the name in a GraphQL document's ($password: String! = "…").
	variableType = regexp.MustCompile(`^\s*:\s*[\w\[\]!]+\s*=\s*`)
	variable     = regexp.MustCompile(`^\$[A-Za-z_]\w*(?:[,)}]|\s+(?:[)}]|\w+\s*:))`)
)

// valueAfter finds the value that the secret's name s[start:end] introduces.
func valueAfter(s string, start, end int) span {
	word, head, rest := s[start:end], s[:start], s[end:min(len(s), end+reach)]
	if strings.HasSuffix(head, "$") && rest[0] == ':' {
		if n := len(variableType.FindString(rest)); n > 0 {
			return value(s, end+n, ",) \t\r\n")
		}
		return span{}
	}
	if n := len(assignment.FindString(rest)); n > 0 {
		return assigned(s, start, end, end+n)
	}
	if n := len(pairedValue.FindString(rest)); n > 0 {
		return value(s, end+n, "> \t\r\n")
	}
	if n := len(formPart.FindString(rest)); n > 0 {
		return span{from: end + n, to: before(s, end+n, "\n--"), kind: bare}
	}
	if n := len(tagEnd(head, rest)); n > 0 {
		return content(s, end+n)
	}
	if strings.HasPrefix(rest, " is ") {
		return issuedValue(s, end+len(" is "))
	}
	if rest[0] == '"' && strings.HasSuffix(head, ` name="`) {
		if n := len(restOfTag.FindString(rest[1:])); n > 0 {
			return issuedValue(s, end+len(`"`)+n)
		}
	}
	isFlag := strings.HasPrefix(word, "--") && !strings.HasPrefix(rest, " -")
	if rest[0] == ' ' && (isFlag || word == "Bearer") {
		return value(s, end+1, "\"' \t\r\n")
	}
	return span{}
}

// issuedValue finds a value where prose may stand too, and so takes only one that no English word is.
//
//	"Your password is k7Vm2xZ9" and <property name="password">k7Vm2xZ9, but not "the token is 32 bytes long"
func issuedValue(s string, start int) span {
	at := value(s, start, "\"'<> \t\r\n")
	if written := strings.TrimRight(s[at.from:at.to], looseEnd); !looksIssued(written) || !IsDistinctive(written) {
		return span{}
	}
	at.kind = inProse
	return at
}

// assigned finds the value at s[from:], which follows the name s[start:end] and a colon or an equals sign.
func assigned(s string, start, end, from int) span {
	word, head, sign := s[start:end], s[:start], s[end:from]
	if sign[0] == ':' && (endsIn(word, "authorization") || endsIn(word, "cookie")) {
		at := value(s, from, "\"'\r\n")
		if at.kind == loose && at.from < at.to {
			return inHeader(s, at)
		}
		return at
	}
	if sign[0] == ':' && variable.MatchString(s[from:min(len(s), from+80)]) {
		return span{}
	}
	at := value(s, from, "&\"<> \t\r\n") // browsers leave an apostrophe in a form unescaped
	startsLine := strings.TrimRight(head, " \t-") == "" || strings.HasSuffix(strings.TrimRight(head, " \t-"), "\n")
	endsLine := at.to == len(s) || s[at.to] == '\n' || s[at.to] == '\r'
	switch {
	case at.kind != loose || at.from >= at.to:
	case sign == "=" && head != "" && strings.IndexByte("?&#", head[len(head)-1]) >= 0, strings.HasSuffix(head, "&amp;"):
		at.kind = inForm
	case sign == "=" && (strings.HasSuffix(head, ";") || nextSetting.MatchString(s[at.from:at.to])): // Server=db;Password=…;Port=1, or /cart;jsessionid=…
		at.to, at.kind = until(s[:at.to], at.from, ";"), bare
	case startsLine && (sign == "=" || sign == ": " && endsLine) && !strings.ContainsAny(s[at.from:at.to], "([;"):
		at.kind = bare
	}
	return at
}

// inHeader says how sure a header's value is, which runs to the end of its line and so may run on into prose.
func inHeader(s string, at span) span {
	if first, _, _ := strings.Cut(s[at.from:at.to], " "); isScheme(first) {
		at.to, at.kind = until(s[:at.to], min(at.to, at.from+len(first)+1), "; \t"), bare
		if first == "Digest" || first == "OAuth" { // These have several parts.
			at.to = until(s, at.to, "\r\n")
		}
	} else if strings.Contains(first, "=") {
		at.kind = bare
	}
	return at
}

// tagEnd returns what stands between a name and its value in markup, or "".
func tagEnd(head, rest string) string {
	const longestPrefix = 32
	switch {
	case strings.HasSuffix(head, "<"):
		return restOfTag.FindString(rest)
	case strings.HasSuffix(head, ":"): // <wsse:Password>, but not the tag that closes it
		if prefix := scalar.RunStart(head, len(head)-1, longestPrefix, scalar.IsWordByte); strings.HasSuffix(head[:prefix], "<") {
			return restOfTag.FindString(rest)
		}
	case strings.HasSuffix(head, ` key="`) && strings.HasPrefix(rest, `">`):
		return `">`
	case strings.HasSuffix(head, ">"):
		return pairedElement.FindString(rest)
	}
	return ""
}

// content finds an element's text.
func content(s string, start int) span {
	const cdata = "<![CDATA["
	if strings.HasPrefix(s[start:], cdata) {
		return span{from: start + len(cdata), to: before(s, start, "]]>"), kind: bare}
	}
	at := span{from: start, to: before(s, start, "</"), kind: bare}
	if strings.Contains(s[at.from:at.to], "<") {
		at.kind = loose // It has children, and all up to the end of the first is masked.
	}
	return at
}

// value finds the inside of a quoted value, all of a bracketed one, or a loose one up to any of the stops.
func value(s string, start int, stops string) span {
	const blockQuote, entityQuote = `"""`, "&quot;"
	rest := s[start:]
	escapes := len(rest) - len(strings.TrimLeft(rest, `\`))
	switch {
	case escapes == len(rest):
		return span{}
	case strings.HasPrefix(rest, blockQuote):
		return span{from: start + len(blockQuote), to: before(s, start+len(blockQuote), blockQuote), kind: quoted}
	case rest[escapes] == '"' || rest[escapes] == '\'':
		return span{from: start + escapes + 1, to: closingQuote(s, start+escapes+1, rest[escapes], escapes), kind: quoted}
	case strings.HasPrefix(rest, entityQuote):
		return span{from: start + len(entityQuote), to: before(s, start+len(entityQuote), entityQuote), kind: quoted}
	case rest[0] == '{' || rest[0] == '[':
		return span{from: start, to: closingBracket(s, start), kind: bracketed}
	}
	end := until(s, start, stops)
	for end > start && strings.IndexByte(`\,}'`, s[end-1]) >= 0 {
		end--
	}
	if written := s[start:end]; written == "null" || written == "true" || written == "false" {
		return span{}
	}
	return span{from: start, to: end}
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
