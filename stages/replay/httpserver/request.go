package httpserver

import (
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/guard"
	"github.com/fidelity/fidelity/stages/step"
)

// notRepeated are the recorded headers that speak of the connection, or of bytes that translation may change.
var notRepeated = []string{
	"Host", "Connection", "Keep-Alive", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade", "Http2-Settings",
	"Expect", "Content-Length", "Content-Md5", "Content-Digest", "Repr-Digest", "Digest",
}

// newRequest returns a call as the recorded client would have sent it to this server. An error says why it is not sent.
func (s *session) newRequest(call *evidence.Request, recorded *step.Scripted) (*http.Request, error) {
	if !s.hasWholeBody(recorded) {
		return nil, errors.New("the recording does not have the whole of this request's body")
	}
	address := s.server.String() + call.Path // A path starts with a slash, so it cannot change the host.
	if call.Query != "" {
		address += "?" + call.Query
	}
	request, err := http.NewRequest(call.Method, escapeOdd(s.Headers.reveal(address)), //nolint:noctx // The call's time starts later.
		strings.NewReader(s.Headers.reveal(call.Body.Text)))
	if err != nil || request.URL.Host != s.server.Host {
		return nil, errors.New("its method or its path is not valid in HTTP")
	}
	s.repeatHeaders(request.Header, recorded)
	if call.Body.Kind != evidence.BinaryBody {
		request.Header.Del("Content-Encoding") // The recorder has undone it.
	}
	if request.Header.Get("Content-Type") == "" && call.Body.Text != "" && call.Body.MediaType != "" {
		request.Header.Set("Content-Type", call.Body.MediaType)
	}
	for name, values := range s.Headers.header {
		request.Header[name] = slices.Clone(values)
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	if lacking := s.login.send(request.Header, request.URL, recorded); lacking != "" && guard.IsWrite(call) {
		return nil, fmt.Errorf("the server has issued no value for its %s header", lacking)
	}
	return request, nil
}

func (s *session) repeatHeaders(header http.Header, recorded *step.Scripted) {
	for _, h := range recorded.Headers {
		name, value := http.CanonicalHeaderKey(h.Name), h.Value
		isValid := httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value)
		if !isValid || value == "" || slices.Contains(notRepeated, name) {
			continue
		}
		// A server checks Origin and Referer against its own name.
		if rest, found := strings.CutPrefix(value, s.script.Origin); found && (rest == "" || rest[0] == '/') {
			value = s.server.String() + rest
		}
		header.Add(name, value)
	}
}

// hasWholeBody is false if the recorder cut a request's body, left it out, or kept a multipart one without its files.
func (s *session) hasWholeBody(recorded *step.Scripted) bool {
	body := recorded.Request.Body
	text := s.Headers.reveal(body.Text)
	stated, _ := strconv.Atoi(evidence.HeaderValue(recorded.Headers, "Content-Length")) // 0 if it is not known
	_, parameters, _ := mime.ParseMediaType(body.MediaType)                             // none if it is not valid
	switch {
	case body.Kind == evidence.UnrecordedBody || body.Kind == evidence.CutBody:
		return false
	case protocol.JSONOf(body).Exists() || text != "" && protocol.IsForm(body):
		return true // Its recorder may have spelled it anew.
	case parameters["boundary"] != "" && !strings.Contains(text, parameters["boundary"]+"--"):
		return false
	}
	return len(text) >= stated
}

// escapeOdd escapes what a recorder may have left as it was typed, and a request line cannot hold.
func escapeOdd(address string) string {
	var out strings.Builder
	for _, c := range []byte(address) {
		if c <= ' ' || c > '~' || c == '#' {
			out.WriteString(url.PathEscape(string([]byte{c})))
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
