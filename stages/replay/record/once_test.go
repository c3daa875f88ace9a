package record

import (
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

func TestAKeyOfAnyKindIsLeftOut(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) {})
	r.call("GET", "/", "", "X-Functions-Key", "k3J9k3J9", "X-Sid", "k3J9", "Idempotency-Key", "first")
	if text := r.text(); strings.Contains(text, "k3J9") || !strings.Contains(text, "first") {
		t.Errorf("got %s", text)
	}
}
