//go:build !unix

package cli

// peakMemory is not known on this system.
func peakMemory() (bytes uint64, known bool) { return 0, false }
