package httpserver

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/step"
)

// A login is what the server has issued to one probe: its cookies, and its values for the recording's tokens.
type login struct {
	jar *cookiejar.Jar
	// places lists, by a record's ordinal, where its answer issued something that a later request sends.
	places map[int][]evidence.TokenPlace
	issued map[issue]string
	// traced names the cookies that the recording sends as tokens. The jar serves the others.
	traced map[string]bool
	// showsCookies says that a recorded request with no cookie had none, and did not lose them to its recorder.
	showsCookies bool
}

type issue struct {
	ordinal int
	place   evidence.TokenPlace
}

func newLogin(script step.Script) *login {
	jar, _ := cookiejar.New(nil) // it never fails
	l := &login{
		jar: jar, places: map[int][]evidence.TokenPlace{}, issued: map[issue]string{}, traced: map[string]bool{},
		showsCookies: script.ShowsCookies,
	}
	for _, request := range script.Requests {
		for _, token := range request.Tokens {
			if !slices.Contains(l.places[token.Issuer], token.Place) {
				l.places[token.Issuer] = append(l.places[token.Issuer], token.Place)
			}
			l.traced[token.Cookie] = true
		}
	}
	return l
}

// take keeps what an answer issues.
func (l *login) take(ordinal int, address *url.URL, response *http.Response, body evidence.Body) {
	cookies := response.Cookies()
	for _, cookie := range cookies {
		cookie.Domain, cookie.Secure = "", false // There is one origin, which a test server may not know as its own.
	}
	l.jar.SetCookies(address, cookies)
	for _, place := range l.places[ordinal] {
		l.issued[issue{ordinal, place}] = place.Find(body, sorted(response.Header))
	}
}

// fill puts the server's tokens in the fields of a query or a body that translation left as they were recorded.
//
//	GET /form set the cookie csrftoken=k3J9…, which the judge never sees, and the form then posts _csrf=k3J9…
func (l *login) fill(text, recorded string, tokens []evidence.Token) string {
	for _, token := range tokens {
		value := l.issued[issue{token.Issuer, token.Place}]
		if token.Field == "" || value == "" {
			continue
		}
		field, found := fieldNamed(text, token.Field)
		if was, _ := fieldNamed(recorded, token.Field); found && field.Value == was.Value {
			text = field.Replace(text, token.Spell(value))
		}
	}
	return text
}

func fieldNamed(text, name string) (evidence.TokenField, bool) {
	for _, field := range evidence.TokenFields(text) {
		if field.Name == name {
			return field, true
		}
	}
	return evidence.TokenField{}, false
}

// send sets the headers that carried tokens, and the cookies. It returns the name of a header for which the server issued
// nothing and whose absence the server may not notice, as that of If-Match; or "".
func (l *login) send(header http.Header, address *url.URL, request *step.Scripted) (lacking string) {
	var cookies []string
	sent := map[string]bool{}
	hadCookies := slices.ContainsFunc(request.Headers, func(h evidence.Header) bool { return strings.EqualFold(h.Name, "Cookie") })
	for _, token := range request.Tokens {
		value := l.issued[issue{token.Issuer, token.Place}]
		hadCookies = hadCookies || token.Cookie != ""
		switch {
		case token.Field != "":
			// That is for fill.
		case value != "" && token.Cookie != "":
			cookies, sent[token.Cookie] = append(cookies, token.Cookie+"="+token.Spell(value)), true
		case value != "":
			header.Set(token.Header, token.Spell(value))
		case token.Cookie != "":
			delete(l.traced, token.Cookie) // The server may have set it in another answer.
		case !evidence.IsCredentialHeader(token.Header) && header.Get(token.Header) == "":
			lacking = token.Header
		}
	}
	for _, cookie := range l.jar.Cookies(address) {
		if !sent[cookie.Name] && !l.traced[cookie.Name] && (hadCookies || !l.showsCookies) {
			cookies = append(cookies, cookie.String())
		}
	}
	if len(cookies) > 0 {
		header.Set("Cookie", strings.Join(append(cookies, header.Values("Cookie")...), "; "))
	}
	return lacking
}
