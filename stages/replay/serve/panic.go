package serve

import (
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"

	"github.com/fidelity/fidelity/stages/internal/secret"
)

// answerPanic, when deferred, turns a panic into a 500. Left to net/http, the client would only see its connection close.
func (s *Server) answerPanic(w http.ResponseWriter, r *http.Request) {
	cause := recover()
	if cause == nil {
		return
	}
	if err, _ := cause.(error); errors.Is(err, http.ErrAbortHandler) {
		panic(cause)
	}
	fail(w, http.StatusInternalServerError, "internal", s.logPanic(r.Method+" "+r.URL.Path, cause).Error())
}

// logPanic logs a panic as an error, with its stack, and returns what the client is told of it.
func (s *Server) logPanic(call string, cause any) error {
	err := errors.New(secret.Text(s.conceal.Masker().Text(fmt.Sprintf("internal error in %s: %v", call, cause))))
	s.options.Log.Error(err, "panic", "stack", string(debug.Stack()))
	return err
}
