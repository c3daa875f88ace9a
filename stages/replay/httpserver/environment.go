// Package httpserver is the environment of a replay: running HTTP servers, which are sent each translated call.
//
// It calls the origins that it is given and no other. It takes no proxy from the process's environment, follows no
// redirect, and sends no write twice.
package httpserver

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"

	"github.com/fidelity/fidelity/stages/replay/internal/origin"
	"github.com/fidelity/fidelity/stages/step"
)

// The defaults of Options.
const (
	DefaultTimeout      = 30 * time.Second
	DefaultResetTimeout = 5 * time.Minute
	DefaultMaxAnswer    = 64 << 20
)

// Options says which servers to call, and how. Only URLs is needed.
type Options struct {
	// URLs are origins, such as http://localhost:8000. Each takes one probe at a time.
	URLs []string
	// ResetCommand is run by the system's shell before each probe, with the server in FIDELITY_URL and the probe's label in
	// FIDELITY_PROBE. If it fails, or takes longer than ResetTimeout, so does the probe.
	ResetCommand string
	ResetTimeout time.Duration
	// Headers, if not nil, are added to every call.
	Headers *Headers

	// Timeout bounds one call, from its connection to the end of its answer. MaxAnswer bounds that answer, decoded, in bytes.
	Timeout   time.Duration
	MaxAnswer int
	// Rate is the most calls a second, to all the servers together. Zero sets no limit.
	Rate float64
	// Roots, if not nil, takes the place of the system's certificate authorities.
	Roots *x509.CertPool

	// Save, if not nil, gives the HAR file for a probe's label, to which the server's answers are written.
	// Version is written as that of the file's creator.
	Save    func(label string) string
	Version string

	// Warn, if not nil, is told what a report does not show. Any goroutine may call it.
	Warn func(label, message string)
	// Log gets a line for each call, without its path, query or headers.
	Log logr.Logger
}

type environment struct {
	Options
	// free holds the servers that have no probe.
	free        chan *url.URL
	limiter     *rate.Limiter
	credentials credentials
}

// New returns the environment. It makes no call yet. Read probes for it with [evidence.Loader.RequestHeaders], and pass
// them through [Headers.Hide].
func New(options Options) (step.Environment, error) {
	if len(options.URLs) == 0 {
		return nil, errors.New("a server's URL is needed")
	}
	e := &environment{Options: options, free: make(chan *url.URL, len(options.URLs)), limiter: rate.NewLimiter(rate.Inf, 1)}
	var seen []string
	for _, text := range options.URLs {
		server, err := origin.Parse(text)
		if err != nil {
			return nil, err
		}
		if slices.Contains(seen, server.String()) {
			return nil, fmt.Errorf("%s is given twice, and a server takes one probe at a time", server)
		}
		seen = append(seen, server.String())
		e.free <- server
	}
	if e.Rate > 0 {
		e.limiter.SetLimit(rate.Limit(e.Rate))
	}
	e.Timeout, e.ResetTimeout = cmp.Or(e.Timeout, DefaultTimeout), cmp.Or(e.ResetTimeout, DefaultResetTimeout)
	e.MaxAnswer, e.Headers = cmp.Or(e.MaxAnswer, DefaultMaxAnswer), cmp.Or(e.Headers, &Headers{})
	return e, nil
}

// Describe names no address, so that shards which ran against different servers merge.
func (e *environment) Describe() step.Description {
	return step.Description{Name: "server", State: "served", RealData: true}
}

// Open waits for a free server, and resets it.
func (e *environment) Open(ctx context.Context, script step.Script) (step.Session, error) {
	var server *url.URL
	select {
	case server = <-e.free:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	s := &session{
		environment: e, server: server, script: script, login: newLogin(script), reads: e.transport(), writes: e.transport(),
	}
	s.stopped = ctx.Err
	// net/http repeats some calls if a kept connection turns out to be closed, and none on a new connection.
	s.writes.DisableKeepAlives = true
	if err := e.reset(ctx, server, script.Label); err != nil {
		return nil, errors.Join(&step.Failure{Cause: err}, s.Close())
	}
	return s, nil
}

// transport has a TLS configuration of its own, which also turns off HTTP/2. That protocol may repeat a call.
func (e *environment) transport() *http.Transport {
	return &http.Transport{TLSClientConfig: &tls.Config{RootCAs: e.Roots, MinVersion: tls.VersionTLS12}, DisableCompression: true}
}
