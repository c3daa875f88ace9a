package serve

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/harfile"
	"github.com/fidelity/fidelity/stages/step"
)

const byteOrderMark = "\uFEFF"

// readBody reads a request's body, and undoes its Content-Encoding. The limit holds before and after. If it cannot, it answers.
func (s *Server) readBody(w http.ResponseWriter, r *http.Request) (string, bool) {
	if r.ContentLength == 0 && (r.Body == nil || r.Body == http.NoBody) {
		return "", true
	}
	const mostCodings = 2 // Each takes memory, and no client stacks more.
	limit, coding := int64(s.options.MaxRequestSize), harfile.Coding(r.Header)
	if !harfile.CanDecode(coding) || len(strings.Fields(strings.ReplaceAll(coding, ",", " "))) > mostCodings {
		fail(w, http.StatusUnsupportedMediaType, "bad-request",
			fmt.Sprintf("the request's Content-Encoding is %.40q: use gzip, deflate, br, zstd or none", coding))
		return "", false
	}
	decoded := harfile.Decode(coding, http.MaxBytesReader(w, r.Body, limit))
	body, err := io.ReadAll(http.MaxBytesReader(w, io.NopCloser(decoded), limit))
	if err != nil {
		s.failToRead(w, err, coding)
		return "", false
	}
	return withoutMark(string(body)), true
}

// withoutMark returns JSON that starts with a byte order mark as plain UTF-8. Any other body is a file, and keeps its bytes.
func withoutMark(body string) string {
	if !strings.HasPrefix(body, byteOrderMark) && !strings.HasPrefix(body, "\xff\xfe") && !strings.HasPrefix(body, "\xfe\xff") {
		return body
	}
	text := string(evidence.DecodeText([]byte(body)))
	if _, err := jsonview.Parse(text); err != nil {
		return body
	}
	return text
}

func (s *Server) failToRead(w http.ResponseWriter, err error, coding string) {
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		fail(w, http.StatusRequestEntityTooLarge, "too-large",
			fmt.Sprintf("the request's body is over the limit of %d bytes", s.options.MaxRequestSize))
	case errors.Is(err, os.ErrDeadlineExceeded):
		fail(w, http.StatusRequestTimeout, "timeout", "the request's body did not arrive within the time limit")
	case coding != "":
		fail(w, http.StatusBadRequest, "bad-request", "the request's body cannot be read as "+coding+": "+err.Error())
	default:
		fail(w, http.StatusBadRequest, "bad-request", "the request's body cannot be read: "+err.Error())
	}
}

// withPlainBody gives a handler that is not ours the body that readBody reads.
func (s *Server) withPlainBody(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, ok := s.readBody(w, r)
		if !ok {
			return
		}
		plain := r.Clone(r.Context())
		plain.Header.Del("Content-Encoding")
		plain.Body, plain.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
		handler.ServeHTTP(w, plain)
	})
}

// syntaxFault says what is wrong with a body whose type says that it is JSON. It is nil for any other body.
func syntaxFault(body evidence.Body) error {
	if body.Kind != evidence.TextBody && body.Kind != evidence.BinaryBody {
		return nil
	}
	essence, _, _ := mime.ParseMediaType(body.MediaType)
	if !evidence.IsJSONLike(essence) || !strings.HasSuffix(essence, "json") {
		return nil
	}
	if body.Kind == evidence.BinaryBody {
		return errors.New("it is not UTF-8; if it is compressed, say so in Content-Encoding")
	}
	_, err := jsonview.Parse(strings.TrimPrefix(body.Text, byteOrderMark))
	return err
}

// malformedCalls is the recorded calls whose JSON is malformed. The capture shows what the application makes of those.
type malformedCalls struct {
	// bodies holds their texts, and accepted the tools that took one without an error, as a bulk import of lines does.
	bodies, accepted map[string]bool
}

func findMalformed(captures []*evidence.Capture, router *evidence.Router) malformedCalls {
	m := malformedCalls{bodies: map[string]bool{}, accepted: map[string]bool{}}
	for _, capture := range captures {
		for i := range capture.Records {
			record := &capture.Records[i]
			if syntaxFault(record.Request.Body) == nil {
				continue
			}
			m.bodies[record.Request.Body.Text] = true
			if tool := router.Route(&record.Request).Tool; tool != nil && record.Status < http.StatusBadRequest {
				m.accepted[tool.Name] = true
			}
		}
	}
	return m
}

// fault returns what is wrong with a call's JSON, unless the capture shows the application's own answer to that.
func (m malformedCalls) fault(call *step.Call) error {
	err := syntaxFault(call.Request.Body)
	if err == nil || m.bodies[call.Request.Body.Text] || call.Tool != nil && m.accepted[call.Tool.Name] {
		return nil
	}
	return fmt.Errorf("the request's body is not the JSON that its Content-Type says: %w", err)
}
