package record

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"
)

// silent stands in for net/http's log, which would print. What matters of it goes to Options.Warn.
var silent = log.New(io.Discard, "", 0)

// connKey finds the client's connection in a call's context.
type connKey struct{}

// handle passes one call on and records it. The call is cut when ctx ends.
func (r *recorder) handle(ctx context.Context, w http.ResponseWriter, in *http.Request) {
	if !r.running.TryRLock() {
		panic(http.ErrAbortHandler) // The recording has ended.
	}
	defer r.running.RUnlock()
	if reason := r.refusal(in); reason != "" {
		r.warn(in, "refused: "+reason)
		http.Error(w, "fidelity record: "+reason, http.StatusForbidden)
		return
	}

	// The server does not close a websocket, whose client may stay though the application has left.
	client := in.Context().Value(connKey{}).(net.Conn)
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()

	// A client often leaves once it has read what it wants, and the recording still wants the rest.
	ctx, cancel := context.WithCancel(context.WithValue(ctx, http.ServerContextKey, in.Context().Value(http.ServerContextKey)))
	defer cancel()
	defer context.AfterFunc(in.Context(), func() { time.AfterFunc(r.grace, cancel) })()

	x := r.newExchange(in)
	defer x.discard()
	if in.ContentLength < 0 {
		_ = http.NewResponseController(w).EnableFullDuplex() // HTTP/1 supports it, and nothing else is served
	}
	w.Header()["Content-Type"] = nil // or net/http would guess one where the application gave none
	proxy := httputil.ReverseProxy{
		Rewrite: x.rewrite, Transport: x, ModifyResponse: x.answer, ErrorHandler: x.fail, BufferPool: buffers{}, ErrorLog: silent,
	}
	proxy.ServeHTTP(w, in.WithContext(ctx))
}

// refusal says why a call is not for the application, or is empty.
func (r *recorder) refusal(in *http.Request) string {
	forApp := strings.EqualFold(in.Host, r.app.Host)
	if in.Method == http.MethodConnect || in.URL.IsAbs() && !forApp {
		return fmt.Sprintf("this is no forward proxy: call its address in place of %s", r.app)
	}
	// The application never sees the client's Host, so it cannot itself turn away a page that has rebound its name to loopback.
	host := (&url.URL{Host: in.Host}).Hostname()
	if r.local && !forApp && host != "" && !isLoopback(host) {
		return fmt.Sprintf("the Host %q is not this machine's", in.Host)
	}
	return ""
}

func isLoopback(host string) bool {
	host = strings.ToLower(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

const copyBufferSize = 32 << 10

var bufferPool = sync.Pool{New: func() any { return new([copyBufferSize]byte) }}

// buffers is an httputil.BufferPool.
type buffers struct{}

func (buffers) Get() []byte  { return bufferPool.Get().(*[copyBufferSize]byte)[:] }
func (buffers) Put(b []byte) { bufferPool.Put((*[copyBufferSize]byte)(b)) }
