package evidence

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A TokenField is a field of a query, a form or a JSON text that is named for a token: csrf_token, _wpnonce, refreshToken.
type TokenField struct {
	// Name is as it was written, and Value has its escaping undone.
	Name, Value string

	start, end int
	escape     func(string) string
}

// Replace returns the text that the field was found in, with another value in the field.
func (f TokenField) Replace(text, value string) string {
	return text[:f.start] + f.escape(value) + text[f.end:]
}

const tokenName = `([\w.%\[\]-]*(?i:[cx]srf[\w-]*|token|nonce)(?:\]|%5D)?)`

// tokenNameParts spare most texts the patterns: a token's name has one of them.
var tokenNameParts = []string{"srf", "SRF", "oken", "OKEN", "once", "ONCE"}

// fieldSyntaxes are those of a JSON member, a part of a multipart form, and a query. Each pattern finds a name and a value.
var fieldSyntaxes = []struct {
	pattern          *regexp.Regexp
	escape, unescape func(string) string
}{
	{regexp.MustCompile(`"` + tokenName + `"\s*:\s*("(?:[^"\\]|\\.)*")`), quoteJSON, unquoteJSON},
	{regexp.MustCompile(`; name="` + tokenName + `"\r\n(?:.+\r\n)*?\r\n(.*)\r\n--`), strings.Clone, strings.Clone},
	{regexp.MustCompile(`(?:^|&)` + tokenName + `=([^&]*)`), url.QueryEscape, decodeForm},
}

// TokenFields lists those of a query or a body, in order.
func TokenFields(text string) (fields []TokenField) {
	if !slices.ContainsFunc(tokenNameParts, func(part string) bool { return strings.Contains(text, part) }) {
		return nil
	}
	for _, syntax := range fieldSyntaxes {
		for _, at := range syntax.pattern.FindAllStringSubmatchIndex(text, -1) {
			start, end := at[4], at[5]
			fields = append(fields, TokenField{text[at[2]:at[3]], syntax.unescape(text[start:end]), start, end, syntax.escape})
		}
		if fields != nil {
			break // A text has one syntax.
		}
	}
	return fields
}

func quoteJSON(text string) string { return string(jsonview.AppendQuoted(nil, text)) }

func unquoteJSON(quoted string) (text string) {
	_ = json.Unmarshal([]byte(quoted), &text) // one that is not valid holds no token
	return text
}

// fieldCarriers lists a request's token fields. It leaves out a name that stands twice, since a Token could not say which.
func fieldCarriers(r *Request) (carriers []carrier) {
	fields := append(TokenFields(r.Query), TokenFields(r.Body.Text)...)
	count := map[string]int{}
	for _, f := range fields {
		count[f.Name]++
	}
	for _, f := range fields {
		if count[f.Name] == 1 {
			carriers = append(carriers, carrier{field: f.Name, value: f.Value})
		}
	}
	return carriers
}
