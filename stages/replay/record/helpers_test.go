package record

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/fidelity/fidelity/evidence"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A rig is an application, a recording proxy in front of it, and a client.
type rig struct {
	t           *testing.T
	app         *httptest.Server
	proxy, path string
	client      *http.Client
	end         func()

	mu       sync.Mutex
	warnings []string
}

func newRig(t *testing.T, app http.HandlerFunc) *rig { return newRigWithGrace(t, defaultGrace, app) }

func newRigWithGrace(t *testing.T, grace time.Duration, app http.HandlerFunc) *rig {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r := &rig{
		t: t, app: httptest.NewServer(app), proxy: "http://" + listener.Addr().String(), path: filepath.Join(t.TempDir(), "a.har"),
		client: &http.Client{Transport: &http.Transport{DisableCompression: true}},
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() {
		_, err := Serve(ctx, listener, Options{URL: r.app.URL, Output: r.path, grace: grace, Warn: func(message string) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.warnings = append(r.warnings, message)
		}})
		ended <- err
	}()
	r.end = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(func() {
		r.client.CloseIdleConnections()
		r.end()
		r.app.Close()
	})
	return r
}

// open makes a call through the proxy. The headers are names and values in turn.
func (r *rig) open(method, path string, body io.Reader, headers ...string) *http.Response {
	request := must(http.NewRequest(method, r.proxy+path, body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	res := must(r.client.Do(request))
	r.t.Cleanup(func() { _ = res.Body.Close() })
	return res
}

func (r *rig) call(method, path, body string, headers ...string) (*http.Response, string) {
	res := r.open(method, path, strings.NewReader(body), headers...)
	return res, string(must(io.ReadAll(res.Body)))
}

// records ends the recording, and reads it.
func (r *rig) records() []evidence.Record {
	r.end()
	return must(evidence.Load(r.path)).Records
}

func (r *rig) text() string {
	r.end()
	return string(must(os.ReadFile(r.path)))
}

func (r *rig) wantWarning(part string) {
	r.t.Helper()
	r.end()
	if all := strings.Join(r.warnings, "\n"); !strings.Contains(all, part) {
		r.t.Errorf("no warning has %q: %s", part, all)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.200v, want %.200v", what, got, want)
	}
}

func send(w http.ResponseWriter, text string) {
	_, _ = io.WriteString(w, text)
	_ = http.NewResponseController(w).Flush()
}
