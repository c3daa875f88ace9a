package httpserver

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/harfile"
	"github.com/fidelity/fidelity/stages/replay/guard"
	"github.com/fidelity/fidelity/stages/replay/internal/observed"
	"github.com/fidelity/fidelity/stages/step"
)

// clockSlack is how far a Date header may be from our clock, though the two agree: it has whole seconds, and is cached.
const clockSlack = 2 * time.Second

// A session is one probe on one server.
type session struct {
	*environment
	server        *url.URL
	script        step.Script
	login         *login
	reads, writes *http.Transport
	// made holds the calls that are to be saved.
	made []*exchange
	// stopped gives an error once the run has been ended early. The probe is then not saved over an older, whole twin.
	stopped func() error
}

// An exchange is a call that was sent. If it has no whole answer, fault says why.
type exchange struct {
	request  *http.Request
	sent     string
	start    time.Time
	took     time.Duration
	response *http.Response
	received string
	fault    string
	// issues says that a later call sends back something of the answer.
	issues bool
}

func (s *session) Answer(ctx context.Context, call *step.Call) (step.Answer, error) {
	recorded := &s.script.Requests[call.Position]
	filled := call.Request
	filled.Query = s.login.fill(filled.Query, recorded.Request.Query, recorded.Tokens)
	filled.Body.Text = s.login.fill(filled.Body.Text, recorded.Request.Body.Text, recorded.Tokens)
	request, err := s.newRequest(&filled, recorded)
	if err != nil {
		return step.Answer{Outcome: step.Refused, Reason: "Not sent: " + err.Error() + "."}, nil //nolint:nilerr // It is the step's reason.
	}
	if err := s.limiter.Wait(ctx); err != nil {
		return step.Answer{}, err
	}
	x, transport := &exchange{request: request, sent: filled.Body.Text, issues: s.login.places[recorded.Ordinal] != nil}, s.reads
	if guard.IsWrite(&call.Request) {
		transport = s.writes
	}
	s.send(ctx, transport, x)
	if s.Save != nil {
		s.made = append(s.made, x)
	}
	if ctx.Err() != nil {
		return step.Answer{}, context.Cause(ctx)
	}
	if x.fault != "" {
		s.Log.Info("no answer", "probe", s.script.Label, "record", recorded.Ordinal, "why", x.fault)
		return step.Answer{Outcome: step.Refused, Reason: "No answer: " + x.fault + "."}, nil
	}
	s.Log.Info("replayed", "probe", s.script.Label, "record", recorded.Ordinal, "status", x.response.StatusCode)
	body := evidence.NewBody(x.response.Header.Get("Content-Type"), x.received)
	s.login.take(recorded.Ordinal, request.URL, x.response, body)
	s.credentials.note(x.response.Header)
	return observed.Answer(&evidence.Record{
		Request: call.Request, Start: x.serverStart(), Duration: x.took,
		Status: x.response.StatusCode, Response: s.Headers.hideInBody(body), Headers: s.shownHeaders(x.response.Header),
	}, s.server.String()), nil
}

// send makes the call. A transport, unlike a client, follows no redirect.
func (s *session) send(ctx context.Context, transport *http.Transport, x *exchange) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	x.start = time.Now()
	response, err := transport.RoundTrip(x.request.WithContext(ctx))
	if err == nil {
		stop := context.AfterFunc(ctx, func() { _ = response.Body.Close() }) // That of a 101 does not heed the context.
		x.response = response
		x.received, err = s.readBody(response)
		stop()
		_ = response.Body.Close() // it has been read, or has failed
	}
	x.took = time.Since(x.start)
	switch {
	case err != nil && ctx.Err() != nil:
		x.fault = fmt.Sprintf("the call did not end within %s", s.Timeout)
	case err != nil:
		x.fault = s.Headers.hide(explain(err, x.response != nil))
	}
}

func (s *session) readBody(response *http.Response) (string, error) {
	coded := bufio.NewReader(response.Body)
	if _, err := coded.Peek(1); errors.Is(err, io.EOF) {
		return "", nil // A HEAD or a 304 names a coding, and has no body.
	} else if err != nil {
		return "", err
	}
	var text strings.Builder
	_, err := io.Copy(&text, io.LimitReader(harfile.Decode(harfile.Coding(response.Header), coded), int64(s.MaxAnswer)+1))
	if err == nil && text.Len() > s.MaxAnswer {
		return "", fmt.Errorf("it is larger than the limit of %s", humanize.IBytes(uint64(s.MaxAnswer)))
	}
	return text.String(), err
}

// explain words an error with no address, which would differ between runs.
func explain(err error, began bool) string {
	isEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	network, isNetwork := errors.AsType[*net.OpError](err)
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the server's certificate is not trusted: " + strings.TrimPrefix(certificate.Err.Error(), "x509: ")
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the server's name was not found"
	}
	switch {
	case began && (isEnd || isNetwork):
		return "it was cut short"
	case isEnd:
		return "the connection was closed"
	case isNetwork:
		return network.Err.Error()
	}
	reason, _, _ := strings.Cut(err.Error(), `"`) // What it quotes of a malformed answer may be a cookie.
	return strings.TrimRight(reason, ": ")
}

// serverStart is when the call began by the server's clock, which the times in its answer follow.
func (x *exchange) serverStart() time.Time {
	date, err := http.ParseTime(x.response.Header.Get("Date"))
	if err != nil || date.After(x.start.Add(-clockSlack)) && date.Before(x.start.Add(x.took+clockSlack)) {
		return x.start
	}
	return date
}

// userInfo matches what a recording's reader also takes out of a URL in a header.
var userInfo = regexp.MustCompile(`//[^/?#\s<>]*@`)

// shownHeaders are those of an answer that the judge may see.
func (s *session) shownHeaders(header http.Header) []evidence.Header {
	headers := slices.DeleteFunc(sorted(header), func(h evidence.Header) bool { return evidence.IsCredentialHeader(h.Name) })
	for i := range headers {
		headers[i].Value = userInfo.ReplaceAllLiteralString(s.Headers.hide(headers[i].Value), "//")
	}
	return headers
}

func sorted(header http.Header) (headers []evidence.Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			headers = append(headers, evidence.Header{Name: name, Value: value})
		}
	}
	return headers
}

// Close frees the server for the next probe.
func (s *session) Close() error {
	s.reads.CloseIdleConnections()
	s.writes.CloseIdleConnections()
	s.free <- s.server
	if s.Save == nil || s.stopped() != nil {
		return nil //nolint:nilerr // The run reports why it ended.
	}
	return s.save(s.Save(s.script.Label))
}
