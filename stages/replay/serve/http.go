package serve

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-logr/logr"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
)

// errorHeader marks an answer that is the server's and not the application's, and holds its kind.
const errorHeader = "Fidelity-Error"

// ServeHTTP serves the application's routes, /mcp, /agentenv and the card.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer s.answerPanic(w, r)
	if !s.admit(w, r) {
		return
	}
	limit, own := int64(s.options.MaxRequestSize), s.own[r.URL.Path]
	switch {
	case r.ContentLength > limit:
		s.failToRead(w, &http.MaxBytesError{Limit: limit}, "")
	case isPreflight(r):
		answerPreflight(w, r)
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		s.decline(w, r, "no-websocket", "this server has no websocket: a capture's messages are not replayed")
	case own != nil && s.isFromOwnPage(r):
		fail(w, http.StatusForbidden, "forbidden", "a recorded page may not call "+r.URL.Path)
	case own != nil:
		own.ServeHTTP(w, r)
	default:
		s.serveRoute(w, r)
	}
}

// Serve answers HTTP on a listener, with time limits, and closes it. When ctx ends, it gives the calls in flight half a
// second and returns nil.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	const grace, idle, maxHeader = 500 * time.Millisecond, 2 * time.Minute, 64 << 10
	timeout := s.options.RequestTimeout
	server := &http.Server{
		Handler: s, ReadTimeout: timeout, WriteTimeout: 2 * timeout, IdleTimeout: idle, MaxHeaderBytes: maxHeader,
		ErrorLog: log.New(logWriter{s.options.Log}, "", 0),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close() // it can only repeat that the listener is closed
	}
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

type logWriter struct{ log logr.Logger }

func (w logWriter) Write(line []byte) (int, error) {
	w.log.Info(strings.TrimSpace(string(line)))
	return len(line), nil
}

// failOnState answers for a state that cannot be made or written to, or whose environment failed.
func failOnState(w http.ResponseWriter, err error) {
	switch {
	case errors.Is(err, errNoRoom):
		fail(w, http.StatusInsufficientStorage, "no-room", err.Error())
	case errors.Is(err, errEnvironment):
		fail(w, http.StatusInternalServerError, "internal", secret.Text(err.Error()))
	default:
		fail(w, http.StatusBadRequest, "bad-request", err.Error())
	}
}

func fail(w http.ResponseWriter, status int, kind, reason string) {
	w.Header().Set(errorHeader, kind)
	writeJSON(w, status, append(jsonview.AppendQuoted([]byte(`{"error":"`+kind+`","reason":`), reason), '}'))
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	body = append(body, '\n')
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // the client has gone
}

// allowOnly answers a request of any other method.
func allowOnly(w http.ResponseWriter, r *http.Request, method string) bool {
	if r.Method == method || r.Method == http.MethodHead && method == http.MethodGet {
		return true
	}
	w.Header().Set("Allow", method)
	fail(w, http.StatusMethodNotAllowed, "bad-request", "use "+method)
	return false
}
