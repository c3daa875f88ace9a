package record

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/fidelity/fidelity/stages/internal/harfile"
)

// An exchange is one call on its way through the proxy.
type exchange struct {
	*recorder
	in              *http.Request
	toApp, toClient *mover
	call            harfile.Call
	sent, received  harfile.Spool
	// sending says that the request's body has not been read to its end.
	sending  atomic.Bool
	finished bool
}

func (r *recorder) newExchange(in *http.Request) *exchange {
	proxy := &url.URL{Scheme: "http", Host: cmp.Or(in.Host, in.Context().Value(http.LocalAddrContextKey).(net.Addr).String())}
	x := &exchange{recorder: r, in: in, toApp: newMover(proxy, r.app), toClient: newMover(r.app, proxy)}
	x.sent.Dir, x.received.Dir = r.spoolDir, r.spoolDir
	x.call.Started = r.now()
	return x
}

func (x *exchange) discard() {
	x.sent.Discard()
	x.received.Discard()
}

// rewrite makes the request that the client would have sent to the application itself.
func (x *exchange) rewrite(p *httputil.ProxyRequest) {
	out := p.Out
	out.URL.Scheme, out.URL.Host, out.URL.User, out.Host = x.app.Scheme, x.app.Host, nil, ""
	// ReverseProxy has dropped these headers, and the parameters that it cannot parse.
	out.URL.RawQuery = x.toApp.text(p.In.URL.RawQuery)
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := p.In.Header[name]; ok {
			out.Header[name] = values
		}
	}
	x.toApp.header(out.Header)
}

// RoundTrip notes the request, and sends it.
func (x *exchange) RoundTrip(out *http.Request) (*http.Response, error) {
	err := x.takeBody(out)
	header, comment := x.credentials.Request(out.Header)
	header.Set("Host", x.app.Host)
	if header.Get("User-Agent") == "" {
		header.Del("User-Agent") // An empty one only keeps net/http from adding its own.
	}
	x.call.Request = harfile.Request{
		Method: out.Method, URL: out.URL, Message: harfile.Message{Header: header, Body: &x.sent, Comment: comment},
	}
	if err != nil {
		return nil, err
	}
	// If a kept connection fails, net/http repeats a write that has one of these headers. In lower case it does not find them.
	for _, name := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values, ok := out.Header[name]; ok {
			out.Header[strings.ToLower(name)] = values
			delete(out.Header, name)
		}
	}
	return x.transport.RoundTrip(out)
}

// takeBody reads a body of known length before it is sent, since moving its links changes that length.
// A stream is noted as it goes.
func (x *exchange) takeBody(out *http.Request) error {
	if out.Body == nil {
		return nil
	}
	x.sending.Store(true)
	var body io.Reader = out.Body
	if mayRewrite(out.Header) && harfile.Coding(out.Header) == "" {
		body = x.toApp.reader(body)
	}
	body = &endWatcher{io.TeeReader(body, &x.sent), func() { x.sending.Store(false) }}
	if out.ContentLength < 0 {
		out.Body = io.NopCloser(body)
		return nil
	}
	if _, err := io.Copy(io.Discard, body); err != nil {
		return err
	}
	out.ContentLength = x.sent.Size()
	out.Header.Set("Content-Length", strconv.FormatInt(out.ContentLength, 10))
	out.Body = io.NopCloser(io.NewSectionReader(&x.sent, 0, out.ContentLength))
	return nil
}

// fail records a call that the application did not answer, and gives the client a 502.
func (x *exchange) fail(w http.ResponseWriter, _ *http.Request, err error) {
	reason := "no answer: " + explain(err)
	if !x.finished && x.call.Request.URL != nil {
		x.call.Wait = x.now().Sub(x.call.Started)
		x.call.Response.Comment = reason
		x.finish()
	}
	x.warn(x.in, reason)
	http.Error(w, "fidelity record: "+reason, http.StatusBadGateway)
}

// explain words an error of the transport's.
func explain(err error) string {
	switch {
	case errors.Is(err, context.Canceled):
		return "the client left, or the recording ended"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the connection was closed"
	}
	reason, _, _ := strings.Cut(err.Error(), `"`) // What it quotes of a malformed answer may be a cookie.
	return strings.TrimRight(reason, ": ")
}

// finish writes the call. If it cannot, the recording ends, and closing the file reports why.
func (x *exchange) finish() {
	x.finished = true
	if x.sending.Load() {
		x.call.Request.Cut = true
		x.warn(x.in, "the call ended before its request's body did")
	}
	// A stream may still be adding to the spool.
	x.call.Request.Body = io.NewSectionReader(&x.sent, 0, x.sent.Size())
	if err := x.file.Add(&x.call); err != nil {
		x.stop()
		return
	}
	x.Log.Info("recorded", "method", x.in.Method, "path", x.in.URL.EscapedPath(), "status", x.call.Response.Status)
}

// An endWatcher calls atEnd when its reader has been read to the end.
type endWatcher struct {
	io.Reader
	atEnd func()
}

func (e *endWatcher) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		e.atEnd()
	}
	return n, err
}
