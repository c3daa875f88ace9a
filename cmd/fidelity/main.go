// Fidelity tells whether one thing behaved like another, and if not, where and how. Run "fidelity help".
package main

import (
	"runtime"

	"github.com/fidelity/fidelity/cmd/fidelity/cli"
	"github.com/fidelity/fidelity/cmd/fidelity/internal/addressspace"
)

func main() {
	addressspace.Restore()
	// Linking pprof turns on the sampling of allocations, which only --memory-profile needs.
	runtime.MemProfileRate = 0
	cli.Main(cli.Extensions{})
}
