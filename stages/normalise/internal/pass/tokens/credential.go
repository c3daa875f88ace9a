package tokens

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/step"
)

// issuedCredential finds a value that an answer names as a credential, and that the live client went on to send as one. It
// need not be one random run. The other side must have one of the same form in its place, which counts as unverified.
//
//	POST /login answers {"token": "tok-1"} and {"token": "tok-2"}, and the next call sends Authorization: Bearer tok-1
func issuedCredential(s *step.Span) step.Extent {
	p := s.Place
	for _, place := range credentialPlaces(p.Step().Probe)[callOf(p.Step().Record)] {
		start, liveEnd, envEnd := extentOf(s, place)
		if start > s.At || s.At > min(liveEnd, envEnd) || start == min(liveEnd, envEnd) || !isNamedCredential(s, start) {
			continue
		}
		from, to := randomRun(s)
		isWord := to > 0 && to <= min(liveEnd, envEnd) && scalar.All(s.Live[from:to], scalar.IsWordByte)
		if isWord && s.Live[to:liveEnd] == s.Env[to:envEnd] {
			continue // It differs in one random run, which newToken can verify.
		}
		live, env := html.UnescapeString(s.Live[start:liveEnd]), html.UnescapeString(s.Env[start:envEnd]) // a&#43;b
		same, _ := p.Memory().Find(live, env)
		if !oneFormOfCredential(live, env) || same == nil && p.Memory().IsTaken(live, env) {
			continue
		}
		pairOpaque(p, live, env)
		return tokenUntil(liveEnd, envEnd)
	}
	return step.Extent{}
}

// isNamedCredential goes by the field or, in a page, by the tag or the line so far: <input name="_csrf" value="
func isNamedCredential(s *step.Span, start int) bool {
	before := s.Before(start)
	if before == "" {
		return secret.IsName(s.Place.Field())
	}
	tag := before[strings.LastIndexAny(before, "<>\n")+1:]
	return slices.ContainsFunc(strings.FieldsFunc(tag, func(r rune) bool { return strings.ContainsRune(` "'=:`, r) }), secret.IsName)
}

// credentialField tells refresh_token from the other fields that are named for a token: page_token, or a coin's sellToken.
var credentialField = regexp.MustCompile(`(?i)[cx]srf|nonce|access|refresh|auth|session|verification|^_token$`)

// isSentAsCredential leaves out the headers that only may hold one, such as X-Project-Key and X-Auth-User.
func isSentAsCredential(token evidence.Token) bool {
	if token.Field != "" {
		return credentialField.MatchString(token.Field)
	}
	return token.Cookie == "" && secret.IsName(token.Header)
}

// extentOf returns where a place is in a span: the rest of a JSON string, or a quoted part of a page. If it is not there,
// all three are 0.
func extentOf(s *step.Span, place evidence.TokenPlace) (start, liveEnd, envEnd int) {
	if place.Pointer != s.Place.Pointer() {
		return 0, 0, 0
	}
	if place.Lead == "" {
		return 0, len(s.Live), len(s.Env)
	}
	before, _, found := strings.Cut(s.Whole, place.Lead)
	start = len(before) + len(place.Lead) - len(s.Before(0))
	quote := place.Lead[max(0, len(place.Lead)-1):]
	if !found || start < 0 || start > s.At || quote != `"` && quote != "'" {
		return 0, 0, 0
	}
	return start, start + strings.Index(s.Live[start:], quote), start + strings.Index(s.Env[start:], quote)
}

type call struct{ method, path string }

func callOf(r *evidence.Record) call { return call{r.Request.Method, r.Request.Path} }

// credentialPlaces lists where the bodies of a probe's answers issue credentials. It goes by the call and not the record,
// since the last of several logins may issue one that is never used.
func credentialPlaces(of *step.Probe) map[call][]evidence.TokenPlace {
	all := step.State[probe](of)
	if all.credentials != nil {
		return all.credentials
	}
	all.credentials = map[call][]evidence.TokenPlace{}
	records := of.Capture.Records
	for i := range records {
		for _, token := range records[i].Tokens {
			issuer := issuerOf(records, token)
			isInBody := token.Place.Header == "" && token.Place.Cookie == ""
			if issuer == nil || !isInBody || !isSentAsCredential(token) {
				continue
			}
			places := all.credentials[callOf(issuer)]
			if !slices.Contains(places, token.Place) {
				all.credentials[callOf(issuer)] = append(places, token.Place)
			}
		}
	}
	return all.credentials
}

func issuerOf(records []evidence.Record, token evidence.Token) *evidence.Record {
	at, found := slices.BinarySearchFunc(records, token.Issuer, func(r evidence.Record, ordinal int) int { return r.Ordinal - ordinal })
	if !found {
		return nil
	}
	return &records[at]
}
