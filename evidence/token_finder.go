package evidence

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/har"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

const (
	// shortestToken is the length below which a value may be in an answer by chance. One of shortestNamedToken counts if the
	// answer calls it a credential or an ETag. A cookie under shortestCookie is rather a setting: seen=1.
	shortestToken, shortestNamedToken, shortestCookie = 8, 2, 4
	// longestLead bounds the text that finds a token in a page.
	longestLead = 200
)

type headerLines struct{ sent, received har.Lines }

func (l headerLines) hasCookie() bool {
	for name := range slices.Concat(l.sent, l.received).All() {
		if strings.EqualFold(name, "Cookie") || strings.EqualFold(name, "Set-Cookie") {
			return true
		}
	}
	return false
}

// A carrier is a request's header, one cookie of it, or a token field.
type carrier struct{ header, cookie, field, value string }

// A sentValue is a value that some request sends, and what is known of it so far.
type sentValue struct {
	// own says that a request sent it before any answer held it. An answer that repeats it then issues nothing.
	own bool
	// inHeader says that some header sends it. listed says that it was issued in a list, whose order may differ elsewhere.
	inHeader, listed bool
	// issuer is the record that gave it, at place, spelled as text.
	issuer *Record
	place  TokenPlace
	text   string
}

// A tokenFinder goes through a recording in order.
type tokenFinder struct {
	// values is by the text with its percent-encoding undone. open counts those that are neither own nor issued yet.
	values map[string]*sentValue
	open   int
	// issuers has the method and path of each call that issued something.
	issuers map[[2]string]bool
	// record is the one whose answer is being read, and path leads to the value in its body.
	record *Record
	path   []pathStep
}

type pathStep struct {
	key   string
	index int // -1 in an object
}

// findTokens sets each record's Tokens, and its RequestHeaders if those are kept. It reads an answer only while some value
// that a later request sends is not accounted for, or if the same call has issued one before.
func findTokens(capture *Capture, lines []headerLines, keepsHeaders bool) {
	capture.ShowsCookies = keepsHeaders && slices.ContainsFunc(lines, headerLines.hasCookie)
	f := tokenFinder{values: map[string]*sentValue{}, issuers: map[[2]string]bool{}}
	index, carriers := make(map[*Record]int, len(lines)), make([][]carrier, len(lines))
	var inHeaders []carrier
	for i := range capture.Records {
		if i == 0 || !bytes.Equal(lines[i].sent, lines[i-1].sent) { // Most calls send the last one's headers.
			inHeaders = slices.Clip(carriersOf(lines[i].sent))
			f.expect(inHeaders)
		}
		inFields := fieldCarriers(&capture.Records[i].Request)
		f.expect(inFields)
		carriers[i] = append(inHeaders, inFields...) //nolint:gocritic // inHeaders is clipped, so append copies it.
	}
	if len(f.values) == 0 && !keepsHeaders {
		return
	}
	for i := range capture.Records {
		index[&capture.Records[i]] = i
	}
	for _, r := range capture.InOrder() {
		for _, c := range carriers[index[r]] {
			token, ok := f.send(c)
			if ok {
				r.Tokens = append(r.Tokens, token)
			} else if keepsHeaders && c.field == "" {
				r.RequestHeaders = append(r.RequestHeaders, c.withoutCredential())
			}
		}
		if f.open > 0 || f.issuers[[2]string{r.Request.Method, r.Request.Path}] {
			f.readAnswer(r, lines[index[r]].received)
		}
	}
}

func carriersOf(lines har.Lines) (carriers []carrier) {
	for name, value := range lines.All() {
		if !strings.EqualFold(name, "Cookie") || value == "" {
			carriers = append(carriers, carrier{header: name, value: value})
			continue
		}
		for cookie := range strings.SplitSeq(value, ";") {
			if cookieName, cookieValue := cookieOf(cookie); cookieName != "" {
				carriers = append(carriers, carrier{header: name, cookie: cookieName, value: cookieValue})
			}
		}
	}
	return carriers
}

func (c carrier) withoutCredential() Header {
	if har.IsCredential(c.header) {
		return Header{Name: strings.Clone(c.header)}
	}
	return Header{strings.Clone(c.header), strings.Clone(c.value)}
}

// parts yields the start and the text of each part that may be a token: the whole value, and then its words.
func (c carrier) parts(yield func(int, string) bool) {
	isShort := len(c.value) < shortestNamedToken || c.cookie != "" && len(c.value) < shortestCookie
	if isShort || c.field == "" && har.IsOrdinary([]byte(c.header)) {
		return
	}
	if !yield(0, c.value) || c.field != "" {
		return
	}
	for start, word := range wordsOf(c.value) {
		isLast := start+len(word) == len(c.value) // A short word before it is a scheme, such as Bearer.
		isLong := len(word) >= shortestToken || isLast && len(word) >= shortestNamedToken
		if isLong && word != c.value && !yield(start, word) {
			return
		}
	}
}

func (f *tokenFinder) expect(carriers []carrier) {
	for _, c := range carriers {
		for _, part := range c.parts {
			key := DecodeSegment(part)
			if f.values[key] == nil {
				f.values[key] = &sentValue{}
				f.open++
			}
			f.values[key].inHeader = f.values[key].inHeader || c.field == ""
		}
	}
}

// send returns the first part of a carrier that has been issued. The parts that have not are the client's own from now on.
func (f *tokenFinder) send(c carrier) (token Token, found bool) {
	for start, part := range c.parts {
		plain := DecodeSegment(part)
		v := f.values[plain]
		if c.field != "" && (v.listed || v.issuer == nil && v.inHeader) {
			continue // A client may choose a token in a body, and then send in a header what the answer repeats.
		}
		if v.issuer == nil && !v.own {
			v.own = true
			f.open--
		}
		if v.own || found {
			continue
		}
		// Copies, so that the text which holds the credential can be freed.
		token, found = Token{
			Header: strings.Clone(c.header), Cookie: strings.Clone(c.cookie), Field: c.field,
			Before: strings.Clone(c.value[:start]), After: strings.Clone(c.value[start+len(part):]),
			Issuer: v.issuer.Ordinal, Place: v.place,
			Escaped: part != v.text && v.text == plain, Unescaped: part != v.text && part == plain,
		}, true
	}
	return token, found
}

func (f *tokenFinder) readAnswer(r *Record, headers har.Lines) {
	f.record = r
	for name, value := range headers.All() {
		if !strings.EqualFold(name, "Set-Cookie") {
			f.readText(TokenPlace{Header: name}, name, value)
			continue
		}
		cookie, cookieValue := cookieOf(value)
		f.readText(TokenPlace{Cookie: cookie}, name, cookieValue)
	}
	switch r.Response.Kind {
	case JSONBody:
		f.readJSON(r.Response.JSON)
	case TextBody:
		f.readText(TokenPlace{}, "", plainText(r.Response))
	default:
	}
}

func (f *tokenFinder) readJSON(v jsonview.Value) {
	if v.Kind() == jsonview.String {
		f.readText(TokenPlace{}, v.Key(), v.Text())
		return
	}
	for key, member := range v.Members() {
		f.readChild(pathStep{key, -1}, member)
	}
	for i, element := range v.Elements() {
		f.readChild(pathStep{index: i}, element)
	}
}

func (f *tokenFinder) readChild(step pathStep, v jsonview.Value) {
	f.path = append(f.path, step)
	f.readJSON(v)
	f.path = f.path[:len(f.path)-1]
}

// readText looks at a text, which the answer calls name, and then at its words.
func (f *tokenFinder) readText(place TokenPlace, name, text string) {
	if v := f.issuable(name, text); v != nil {
		f.issue(v, place, text)
	}
	for start, word := range wordsOf(text) {
		if start == 0 {
			continue
		}
		if v := f.issuable("", word); v != nil {
			place.Lead = leadOf(text, start)
			f.issue(v, place, word)
		}
	}
}

func (f *tokenFinder) issuable(name, text string) *sentValue {
	if len(text) < shortestNamedToken || len(text) < shortestToken && name == "" {
		return nil
	}
	v := f.values[DecodeSegment(text)]
	if v == nil || v.own {
		return nil
	}
	if len(text) < shortestToken && !har.IsCredential(name) && !strings.EqualFold(name, "ETag") {
		return nil
	}
	return v
}

func (f *tokenFinder) issue(v *sentValue, place TokenPlace, text string) {
	for _, step := range f.path {
		if step.index >= 0 {
			step.key = strconv.Itoa(step.index)
		}
		place.Pointer += "/" + jsonview.EscapeToken(step.key)
	}
	call := [2]string{f.record.Request.Method, f.record.Request.Path}
	if v.issuer == nil {
		place.Header, place.Cookie = strings.Clone(place.Header), strings.Clone(place.Cookie)
		v.issuer, v.place, v.text = f.record, place, text
		v.listed = slices.ContainsFunc(f.path, func(step pathStep) bool { return step.index >= 0 })
		f.issuers[call] = true
		f.open--
	} else if v.place == place && call == [2]string{v.issuer.Request.Method, v.issuer.Request.Path} {
		v.issuer = f.record
	}
}

// leadOf returns the fewest whole words before start that are nowhere earlier in the text.
//
//	<meta name="viewport" content="…"><meta name="csrf-token" content="k3J9…"> gives `csrf-token" content="`
func leadOf(text string, start int) string {
	from := start - 1
	for ; from > 0 && start-from < longestLead; from-- {
		startsWord := inWord[text[from]] && !inWord[text[from-1]]
		if startsWord && strings.Index(text, text[from:start]) == from {
			break
		}
	}
	return strings.Clone(text[from:start])
}
