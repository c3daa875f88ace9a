package addressspace

import (
	"io"
	"log"
	"os"
	"syscall"
)

const (
	reservation = 4 << 30
	noLimit     = ^uint64(0)
)

// Restore puts the user's limit back. Call it first in main.
var Restore = lowerLimit()

func lowerLimit() (restore func()) {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur == noLimit {
		return func() {}
	}
	// A process may always lower its soft limit, and raise it again as far as its hard one.
	_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: min(limit.Cur, reservation), Max: limit.Max})
	log.SetOutput(io.Discard) // Starlark logs the failure.
	return func() {
		_ = syscall.Setrlimit(syscall.RLIMIT_AS, &limit)
		log.SetOutput(os.Stderr)
	}
}
