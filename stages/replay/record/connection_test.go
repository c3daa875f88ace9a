package record

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAWriteIsPassedOnOnceThoughAKeptConnectionFails(t *testing.T) {
	var writes atomic.Int32
	r := newRig(t, func(_ http.ResponseWriter, in *http.Request) {
		if in.Method == http.MethodPost && in.Header.Get("Idempotency-Key") == "a" {
			writes.Add(1)
			panic(http.ErrAbortHandler)
		}
	})
	r.call("GET", "/", "")
	res, _ := r.call("POST", "/pay", "", "Idempotency-Key", "a")
	equal(t, "status", res.StatusCode, http.StatusBadGateway)
	equal(t, "writes", writes.Load(), 1)
}

func TestAWebsocketThatOnlyTheApplicationHasLeftDoesNotHoldUpTheEnd(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\nbye")
		_ = conn.Close()
	})
	_, last := r.call("GET", "/", "", "Upgrade", "websocket", "Connection", "Upgrade")
	equal(t, "message", last, "bye")
	equal(t, "calls", len(r.records()), 1)
}

func TestAStreamFlowsUpToWhatMayStartALink(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, in *http.Request) {
		send(w, "so far h")
		<-in.Context().Done()
	})
	start := make([]byte, len("so far "))
	must(io.ReadFull(r.open("GET", "/", nil).Body, start))
	equal(t, "start", string(start), "so far ")
}

func TestAKeyOfAnyKindIsLeftOut(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) {})
	r.call("GET", "/", "", "X-Functions-Key", "k3J9k3J9", "X-Sid", "k3J9", "Idempotency-Key", "first")
	if text := r.text(); strings.Contains(text, "k3J9") || !strings.Contains(text, "first") {
		t.Errorf("got %s", text)
	}
}
