package httpserver

import (
	"crypto/sha256"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/harfile"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// save writes the calls that were sent. It comes last, since a token may show before it is known to be one.
func (s *session) save(path string) error {
	if !slices.ContainsFunc(s.made, func(x *exchange) bool { return x.fault == "" }) {
		if s.Warn != nil {
			s.Warn(s.script.Label, "no call was answered, so it was not saved, and any older twin is unchanged")
		}
		return nil
	}
	file, err := harfile.CreateTwin(path, s.Version)
	if err != nil {
		return err
	}
	standIns := standInsFor(s.made)
	clean := func(text string) string { return standIns.Replace(s.Headers.hide(text)) }
	for _, x := range s.made {
		if file.Add(s.savedCall(x, clean)) != nil {
			break // Close reports it.
		}
	}
	_, err = file.Close()
	return err
}

func (s *session) savedCall(x *exchange, clean func(string) string) *harfile.Call {
	message := func(header http.Header, body string) harfile.Message {
		m := harfile.Message{Header: http.Header{}, Body: strings.NewReader(clean(body))}
		for _, h := range sorted(header) {
			m.Header.Add(h.Name, clean(h.Value))
		}
		m.Header.Del("Content-Length") // Cleaning may have changed it.
		return m
	}
	address := &url.URL{Scheme: s.server.Scheme, Opaque: "//" + s.server.Host + clean(x.request.URL.EscapedPath())}
	address.RawQuery = clean(x.request.URL.RawQuery)
	call := &harfile.Call{
		Started: x.start, Wait: x.took,
		Request: harfile.Request{Method: x.request.Method, URL: address, Message: message(x.request.Header, x.sent)},
	}
	for name, values := range s.Headers.header {
		if slices.Equal(x.request.Header[name], values) {
			call.Request.Header.Del(name)
		}
	}
	if x.fault != "" {
		call.Response.Comment = "no answer: " + x.fault
		return call
	}
	call.Response = harfile.Response{Status: x.response.StatusCode, Message: message(x.response.Header, x.received)}
	call.Response.Header.Del("Content-Encoding") // It has been undone.
	return call
}

// standInsFor replaces the random part of each credential with other characters of the same kinds: those in headers, those in
// a request's token fields, and those that a login gave beside them. A saved file then still shows which answer issued what,
// and opens no session on the server.
//
//	sess_9f86d081884c7d65 becomes sess_3a07c944120e5b18, in the login's answer and in every header
func standInsFor(calls []*exchange) *strings.Replacer {
	standIns := map[string]string{}
	for _, x := range calls {
		headers := sorted(x.request.Header)
		if x.response != nil {
			headers = append(headers, sorted(x.response.Header)...)
		}
		for _, h := range headers {
			if evidence.IsCredentialHeader(h.Name) {
				addStandIns(standIns, h.Value)
			}
		}
		fields := append(evidence.TokenFields(x.request.URL.RawQuery), evidence.TokenFields(x.sent)...)
		if x.issues || len(fields) > 0 {
			fields = append(fields, evidence.TokenFields(x.received)...)
		}
		for _, field := range fields {
			addStandIns(standIns, field.Value)
		}
	}
	var pairs []string
	for _, run := range slices.Backward(slices.Sorted(maps.Keys(standIns))) { // A run comes before those that begin it.
		pairs = append(pairs, run, standIns[run])
	}
	return strings.NewReplacer(pairs...)
}

// addStandIns takes runs of letters and digits, which are the same under any escaping. Of a JWT it leaves the claims.
func addStandIns(standIns map[string]string, value string) {
	for part := range strings.FieldsFuncSeq(evidence.DecodeSegment(value), func(r rune) bool { return strings.ContainsRune(" ;=.", r) }) {
		if strings.HasPrefix(part, "eyJ") && strings.Contains(value, part+".") {
			continue
		}
		for run := range strings.FieldsFuncSeq(part, func(r rune) bool { return r > 'z' || !scalar.IsAlnum(byte(r)) }) {
			isLong := len(run) >= shortestInWord && scalar.LooksRandom(part, shortestInWord)
			if isLong && standIns[run] == "" {
				standIns[run] = scramble(run, part)
			}
		}
	}
}

// alphabets keep hex digits hex, and each character's case.
var alphabets = []string{"0123456789", "abcdef", "ghijklmnopqrstuvwxyz", "ABCDEF", "GHIJKLMNOPQRSTUVWXYZ"}

// scramble gives the same text for the same credential, and no way back to it.
func scramble(run, credential string) string {
	random, out := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(run+credential)))), []byte(run)
	for i, c := range out {
		for _, alphabet := range alphabets {
			if strings.IndexByte(alphabet, c) >= 0 {
				out[i] = alphabet[random.IntN(len(alphabet))]
			}
		}
	}
	return string(out)
}
