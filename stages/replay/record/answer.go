package record

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/harfile"
)

// largestHeld is the longest text that is read whole before it is passed on, so that it keeps a Content-Length.
const largestHeld = 1 << 20

// answer notes the application's answer, and rewrites it for the client.
func (x *exchange) answer(res *http.Response) error {
	x.call.Wait = x.now().Sub(x.call.Started)
	header, comment := x.credentials.Response(res.Header)
	x.call.Response = harfile.Response{
		Status: res.StatusCode, Message: harfile.Message{Proto: res.Proto, Header: header, Body: &x.received, Comment: comment},
	}
	x.toClient.header(res.Header)
	for i, cookie := range res.Header["Set-Cookie"] {
		res.Header["Set-Cookie"][i] = cookieForProxy(cookie)
	}
	if res.StatusCode == http.StatusSwitchingProtocols || res.Body == http.NoBody {
		x.finish()
		return nil
	}

	body := &answerBody{exchange: x, source: res.Body, endless: mediaType(res.Header) == "text/event-stream"}
	res.Body = body
	coding := harfile.Coding(res.Header)
	switch {
	case !mayRewrite(res.Header) || !harfile.CanDecode(coding):
		// It passes as it is.
	case body.endless || res.ContentLength < 0 || res.ContentLength > largestHeld:
		setBody(res, x.toClient.reader(x.noteWords(harfile.Decode(coding, body))), -1)
	default:
		return x.passHeld(res, coding)
	}
	return nil
}

// passHeld passes on a short text: byte for byte as it came, unless it has a link to move.
func (x *exchange) passHeld(res *http.Response, coding string) error {
	if _, err := io.Copy(io.Discard, res.Body); err != nil {
		return err
	}
	asSent := func() io.Reader { return io.NewSectionReader(&x.received, 0, x.received.Size()) }
	moves := x.toClient.moves
	size, err := io.Copy(io.Discard, x.toClient.reader(x.noteWords(harfile.Decode(coding, asSent()))))
	if err == nil && x.toClient.moves > moves {
		setBody(res, x.toClient.reader(harfile.Decode(coding, asSent())), size)
	} else {
		res.Body = readCloser{asSent(), res.Body}
	}
	return nil
}

func (x *exchange) noteWords(text io.Reader) io.Reader {
	words := x.credentials.Words()
	return &endWatcher{io.TeeReader(text, words), words.End}
}

type readCloser struct {
	io.Reader
	io.Closer
}

// setBody gives an answer a decoded text, of a size that is -1 if unknown.
func setBody(res *http.Response, text io.Reader, size int64) {
	res.Body, res.ContentLength = readCloser{text, res.Body}, size
	res.Header.Del("Content-Encoding")
	res.Header.Del("Content-Length")
	if size >= 0 {
		res.Header.Set("Content-Length", strconv.FormatInt(size, 10))
	}
}

// An answerBody spools what is read through it, and writes the call to the file before it returns the last bytes.
type answerBody struct {
	*exchange
	source io.ReadCloser
	// endless marks an event stream, which is meant to go on until one side leaves. What has passed by then is its body.
	endless bool
}

func (b *answerBody) Read(p []byte) (int, error) {
	n, err := b.source.Read(p)
	_, _ = b.received.Write(p[:n]) // the spool keeps its error for the file's writer
	if err != nil {
		b.end(err)
	}
	return n, err
}

// Close first reads the rest of an answer whose client has left. The call's context bounds that.
func (b *answerBody) Close() error {
	if !b.finished && !b.endless {
		_, _ = io.Copy(io.Discard, b) // Read records the error
	}
	b.end(nil)
	return b.source.Close()
}

func (b *answerBody) end(err error) {
	if b.finished {
		return
	}
	b.call.Receive = b.now().Sub(b.call.Started) - b.call.Wait
	if !b.endless && !errors.Is(err, io.EOF) {
		reason := "the answer was cut short: " + explain(err)
		b.call.Response.Cut = true
		b.call.Response.Comment = strings.TrimSuffix(reason+"; "+b.call.Response.Comment, "; ")
		b.warn(b.in, reason)
	}
	b.finish()
}

// cookieForProxy fits a Set-Cookie to the proxy, which has another name and no TLS. Secure stays where a browser would
// refuse the cookie without it; browsers take such cookies from loopback.
func cookieForProxy(cookie string) string {
	parts := strings.Split(cookie, ";")
	needsSecure := strings.HasPrefix(cookie, "__Host-") || strings.HasPrefix(cookie, "__Secure-")
	plain := func(attribute string) string { return strings.ToLower(strings.ReplaceAll(attribute, " ", "")) }
	for _, attribute := range parts[1:] {
		needsSecure = needsSecure || plain(attribute) == "samesite=none" || plain(attribute) == "partitioned"
	}
	attributes := slices.DeleteFunc(parts[1:], func(attribute string) bool {
		return strings.HasPrefix(plain(attribute), "domain=") || plain(attribute) == "secure" && !needsSecure
	})
	return strings.Join(parts[:1+len(attributes)], ";")
}
