package evidence

import (
	"html"
	"iter"
	"net/url"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Token is the fact that a request sent back a value which an earlier answer of the same recording issued. It says
// where the value came from and how it was sent, and does not hold it.
//
//	POST /login answers {"token": "k3J9…"}, and then GET /me sends Authorization: Bearer k3J9…
type Token struct {
	// Header is the request header's name, as recorded. If that is Cookie, Cookie names the one that held the value.
	Header, Cookie string
	// Field is set in their place if a [TokenField] of the query or the body held the value. It is that field's name.
	Field string
	// Before and After stand round the value, in the header or in that cookie's value: "Bearer ".
	Before, After string
	// Issuer is the Ordinal of the record whose answer issued the value, and Place is where. That is the first answer that
	// held it, or the last one that gave it again in that place, to that method and path.
	Issuer int
	Place  TokenPlace
	// Escaped and Unescaped say that the client added percent-encoding to the value, or undid it.
	Escaped, Unescaped bool
}

// Spell returns what the header or the cookie holds if issued takes the recorded value's place.
func (t *Token) Spell(issued string) string {
	switch {
	case t.Escaped:
		issued = url.QueryEscape(issued)
	case t.Unescaped:
		issued = DecodeSegment(issued)
	}
	return t.Before + issued + t.After
}

// A TokenPlace is where an answer holds a value: in a header, in a cookie that it sets, or else in its body.
type TokenPlace struct {
	Header, Cookie string
	// Pointer leads to a string of a JSON body. It is "" for a body of text.
	Pointer string
	// Lead is set if the value is one word of the text there. It is the text before that word: "access_token=".
	Lead string
}

// Find returns what an answer holds at the place, or "".
func (p TokenPlace) Find(body Body, headers []Header) string {
	text := p.text(body, headers)
	if p.Lead == "" {
		return text
	}
	_, rest, _ := strings.Cut(text, p.Lead)
	return rest[:wordLength(rest)]
}

func (p TokenPlace) text(body Body, headers []Header) (text string) {
	switch {
	case p.Cookie != "":
		for _, h := range headers {
			if name, value := cookieOf(h.Value); name == p.Cookie && strings.EqualFold(h.Name, "Set-Cookie") {
				text = value
			}
		}
	case p.Header != "":
		text = HeaderValue(headers, p.Header)
	case body.Kind == TextBody && p.Pointer == "":
		text = plainText(body)
	case body.JSON.At(p.Pointer).Kind() == jsonview.String:
		text = body.JSON.At(p.Pointer).Text()
	}
	return text
}

// cookieOf reads the first cookie of a Cookie or a Set-Cookie header.
func cookieOf(text string) (name, value string) {
	text, _, _ = strings.Cut(text, ";")
	name, value, _ = strings.Cut(text, "=")
	return strings.TrimSpace(name), strings.Trim(value, `" `)
}

// plainText undoes what a template does to base64 in a page: a&#43;b.
func plainText(body Body) string {
	if essenceOf(body.MediaType) == "text/html" {
		return html.UnescapeString(body.Text)
	}
	return strings.TrimSpace(body.Text)
}

var inWord = func() (table [256]bool) {
	for c := '!'; c <= '~'; c++ {
		table[c] = !strings.ContainsRune("\"'`<>(){}[],;&?#=\\", c)
	}
	return table
}()

// wordLength measures the word that text starts with. The padding of base64 is part of one; the sign in a=b is not.
func wordLength(text string) int {
	end := 0
	for end < len(text) && inWord[text[end]] {
		end++
	}
	rest := strings.TrimLeft(text[end:], "=")
	if end == 0 || rest != "" && inWord[rest[0]] {
		return end
	}
	return len(text) - len(rest)
}

// wordsOf yields the start and the text of each word.
func wordsOf(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(text); i++ {
			if !inWord[text[i]] {
				continue
			}
			n := wordLength(text[i:])
			if !yield(i, text[i:i+n]) {
				return
			}
			i += n - 1
		}
	}
}
