// Package record is a reverse proxy that writes the calls which pass through it to a HAR file.
//
// The application sees calls to its own origin, and the file holds them so, as if there had been no proxy. The client
// sees the proxy's origin in every link, and so stays on it.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/sourcegraph/conc"

	"github.com/fidelity/fidelity/stages/internal/harfile"
	"github.com/fidelity/fidelity/stages/replay/internal/origin"
)

const (
	// defaultGrace is how long a call may go on after its client has left, or the recording has been told to end.
	defaultGrace = time.Second
	// connectTimeout bounds a connection to the application, and a client's headers. An answer may take any time.
	connectTimeout = 30 * time.Second
	// idleConnections is how many are kept open to the application, so that parallel clients need no new ones.
	idleConnections = 100
)

// Options says what to record, and where.
type Options struct {
	// URL is the application's origin, such as http://localhost:8000. No other is called.
	URL string
	// Output is the file to write, gzipped if its name ends in .gz.
	Output string
	// Version is written as that of the file's creator.
	Version string
	// Ready, if not nil, is called once the file is open. An error from it ends the recording.
	Ready func() error
	// Warn, if not nil, is told of each call that was refused, unanswered or cut short. Any goroutine may call it.
	Warn func(message string)
	// Log gets a line for each call, without its query or headers.
	Log logr.Logger

	// grace is set by a test that must not depend on the machine's speed.
	grace time.Duration
}

type recorder struct {
	Options
	app       *url.URL
	transport *http.Transport
	// local says that only this machine can reach the proxy.
	local bool
	began time.Time

	file        *harfile.Writer
	spoolDir    string
	credentials harfile.Credentials
	// stop ends the recording, and running is held for reading by each call in flight.
	stop    context.CancelFunc
	running sync.RWMutex
}

// Serve records the calls that reach the listener until ctx ends or the file cannot be written. It closes the listener,
// and returns the number of calls in the file.
//
// A call is in the file before its client has the end of the answer, and between calls the file is whole. An older file
// at the path is replaced when the application first answers. If it never does, that file stays and Serve fails.
func Serve(ctx context.Context, listener net.Listener, options Options) (calls int, err error) {
	defer func() { _ = listener.Close() }() // it may be closed already
	r, err := newRecorder(listener.Addr(), options)
	if err != nil {
		return 0, err
	}
	if options.Ready != nil {
		err = options.Ready()
	}
	if err == nil {
		err = r.serve(ctx, listener)
	}
	calls, closeErr := r.file.Close()
	return calls, errors.Join(err, closeErr)
}

// Recover mends, in place, a recording whose process was killed while it wrote a call, and returns the number of calls
// that it holds. Only that last call is lost.
func Recover(path string) (calls int, err error) { return harfile.Recover(path) }

func newRecorder(address net.Addr, options Options) (*recorder, error) {
	app, err := origin.Parse(options.URL)
	if err != nil {
		return nil, err
	}
	bound, _ := address.(*net.TCPAddr)
	if bound != nil && isLoopback(app.Hostname()) && isListeningAt(bound, app) {
		return nil, fmt.Errorf("%s is the proxy's own address, not an application's", app)
	}
	file, err := harfile.Create(options.Output, options.Version)
	if err != nil {
		return nil, err
	}
	options.grace = cmp.Or(options.grace, defaultGrace)
	return &recorder{
		Options: options, app: app, local: bound != nil && bound.IP.IsLoopback(), began: time.Now(),
		file: file, spoolDir: filepath.Dir(options.Output),
		// It takes no proxy from the environment, and leaves Accept-Encoding to the client.
		transport: &http.Transport{
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout, MaxIdleConnsPerHost: idleConnections, DisableCompression: true,
		},
	}, nil
}

func isListeningAt(bound *net.TCPAddr, app *url.URL) bool {
	ip := net.ParseIP(app.Hostname())
	sameHost := ip == nil || ip.Equal(bound.IP) || bound.IP.IsUnspecified()
	return sameHost && app.Port() == strconv.Itoa(bound.Port)
}

func (r *recorder) serve(ctx context.Context, listener net.Listener) error {
	ctx, r.stop = context.WithCancel(ctx)
	calls, cutCalls := context.WithCancel(context.WithoutCancel(ctx))
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) { r.handle(calls, w, in) }),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
		ReadHeaderTimeout: connectTimeout, ErrorLog: silent,
	}
	var err error
	var serving conc.WaitGroup
	serving.Go(func() {
		defer r.stop()
		err = server.Serve(listener)
	})
	<-ctx.Done()

	patience, cancel := context.WithTimeout(calls, r.grace)
	defer cancel()
	_ = server.Shutdown(patience) // what has not ended by then is cut
	cutCalls()
	_ = server.Close()
	serving.Wait()
	r.running.Lock() // for good: no call may follow
	r.transport.CloseIdleConnections()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// now follows the monotonic clock, so that setting the machine's clock does not reorder the calls.
func (r *recorder) now() time.Time { return r.began.Add(time.Since(r.began)) }

func (r *recorder) warn(in *http.Request, what string) {
	if r.Warn != nil {
		r.Warn(fmt.Sprintf("%s %s: %s", in.Method, in.URL.EscapedPath(), what))
	}
}
