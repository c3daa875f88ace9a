//go:build unix

package cli

import (
	"runtime"
	"syscall"
)

// peakMemory is the largest resident size that the process has had, in bytes.
func peakMemory() (bytes uint64, known bool) {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		return 0, false
	}
	if runtime.GOOS == "darwin" {
		return uint64(usage.Maxrss), true
	}
	return uint64(usage.Maxrss) << 10, true // the other systems count in KiB
}
