package httpserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

const (
	// shortestSecret is the length below which a value is no secret, and in every answer by chance.
	shortestSecret = 3
	// shortestInWord is the length from which a secret is hidden inside a longer word too, or though it is a number.
	shortestInWord = 8
)

// publicHeader matches the headers whose values are no secret, and which answers repeat as part of their own.
var publicHeader = regexp.MustCompile(`(?i)^(accept|content-|cache-|x-forwarded-|(host|origin|referer|user-agent|prefer)$)`)

// Headers are those that the user adds to every call. Their secrets are the values that came from variables, those under
// a credential's name, and any other that may be one. Wherever a probe or an answer repeats one, a placeholder stands for it
// until it is sent again. So the judge can still tell that both sides repeated it, and has nothing to leak.
type Headers struct {
	header http.Header
	// secrets has each spelling of each secret, the longest first. anySecret matches them, and is nil if there are none.
	secrets   []string
	anySecret *regexp.Regexp
}

// ParseHeaders reads lines such as "Authorization: Bearer ${TOKEN}". variable gives the value of each $NAME or ${NAME},
// and $$ is a dollar sign. No error repeats a value.
func ParseHeaders(lines []string, variable func(name string) string) (*Headers, error) {
	h := &Headers{header: http.Header{}}
	for i, line := range lines {
		if err := h.add(line, variable); err != nil {
			return nil, fmt.Errorf("header %d: %w", i+1, err)
		}
	}
	slices.SortFunc(h.secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	h.secrets = slices.Compact(h.secrets)
	patterns := make([]string, len(h.secrets))
	for i, secret := range h.secrets {
		patterns[i] = regexp.QuoteMeta(secret)
		if len(secret) < shortestInWord && scalar.All(secret, scalar.IsAlnum) {
			patterns[i] = `\b` + secret + `\b`
		}
	}
	if len(patterns) == 0 {
		return h, nil
	}
	var err error
	if h.anySecret, err = regexp.Compile(strings.Join(patterns, "|")); err != nil {
		return nil, errors.New("a header's value is not UTF-8, or is too long")
	}
	return h, nil
}

func (h *Headers) add(line string, variable func(string) string) error {
	name, value, found := strings.Cut(line, ":")
	if !found || !httpguts.ValidHeaderFieldName(name) {
		return errors.New("want NAME: VALUE, such as 'Authorization: Bearer ${TOKEN}'")
	}
	isUnset := false
	value = os.Expand(value, func(key string) string {
		if key == "$" {
			return key
		}
		text := strings.TrimSpace(variable(key))
		isUnset = isUnset || text == ""
		h.addSecret(text)
		return text
	})
	value = strings.TrimSpace(value)
	switch {
	case isUnset: // Its name may be the rest of a password with a dollar sign in it.
		return fmt.Errorf("%s names a variable that is empty or not set; for a dollar sign write $$", name)
	case !httpguts.ValidHeaderFieldValue(value):
		return fmt.Errorf("the value of %s has a control character", name)
	case strings.EqualFold(name, "Cookie"):
		for cookie := range strings.SplitSeq(value, ";") {
			_, text, _ := strings.Cut(cookie, "=")
			h.addSecret(text)
		}
	case evidence.IsCredentialHeader(name):
		h.addSecret(value[strings.LastIndexByte(value, ' ')+1:]) // without a scheme such as Bearer
	case len(value) >= shortestInWord && strings.ContainsFunc(value, unicode.IsLetter) && !publicHeader.MatchString(name):
		h.addSecret(value)
	}
	h.header.Add(name, value)
	return nil
}

func (h *Headers) addSecret(secret string) {
	if len(secret) < shortestSecret || len(secret) < shortestInWord && scalar.IsDigits(secret) {
		return
	}
	quoted := string(jsonview.AppendQuoted(nil, secret))
	inJSON := quoted[1 : len(quoted)-1]
	var htmlSafe bytes.Buffer
	json.HTMLEscape(&htmlSafe, []byte(inJSON))
	h.secrets = append(h.secrets, secret, inJSON, strings.ReplaceAll(inJSON, "/", `\/`), htmlSafe.String(),
		html.EscapeString(secret), url.QueryEscape(secret), url.PathEscape(secret))
}

// Has reports whether a header of this name is added.
func (h *Headers) Has(name string) bool { return h.header.Values(name) != nil }

// Hide puts the placeholders in a probe.
func (h *Headers) Hide(capture *evidence.Capture) {
	for i := range capture.Records {
		r := &capture.Records[i]
		r.Request.Path, r.Request.Query = h.hide(r.Request.Path), h.hide(r.Request.Query)
		r.Request.Body, r.Response = h.hideInBody(r.Request.Body), h.hideInBody(r.Response)
		for j := range r.Headers {
			r.Headers[j].Value = h.hide(r.Headers[j].Value)
		}
	}
}

func (h *Headers) hideInBody(body evidence.Body) evidence.Body {
	text := h.hide(body.Text)
	if text == body.Text || body.Kind == evidence.CutBody {
		body.Text = text
		return body
	}
	return evidence.NewBody(body.MediaType, text)
}

// placeholder needs no escaping in a URL or in JSON.
func placeholder(i int) string { return fmt.Sprintf("HIDDEN-%d-HIDDEN", i+1) }

func (h *Headers) hide(text string) string {
	if !slices.ContainsFunc(h.secrets, func(secret string) bool { return strings.Contains(text, secret) }) {
		return text
	}
	return h.anySecret.ReplaceAllStringFunc(text, func(secret string) string { return placeholder(slices.Index(h.secrets, secret)) })
}

// reveal undoes hide.
func (h *Headers) reveal(text string) string {
	for i, secret := range h.secrets {
		text = strings.ReplaceAll(text, placeholder(i), secret)
	}
	return text
}
