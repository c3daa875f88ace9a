//go:build !race

package addressspace_test

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	_ "go.starlark.net/starlark"

	"github.com/fidelity/fidelity/cmd/fidelity/internal/addressspace"
)

// The test runs itself again under a limit of 8 GB, of which Starlark's reservation would leave under 3.
func TestALimitIsLeftForTheHeap(t *testing.T) {
	if os.Getenv("IS_LIMITED") != "" {
		addressspace.Restore()
		if _, err := syscall.Mmap(-1, 0, 5<<30, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON); err != nil {
			t.Fatal(err)
		}
		return
	}
	script := `ulimit -v 8000000 && IS_LIMITED=1 exec "$0" -test.run "$1"`
	out, err := exec.CommandContext(t.Context(), "sh", "-c", script, os.Args[0], t.Name()).CombinedOutput()
	if err != nil || string(out) != "PASS\n" {
		t.Errorf("%v: %s", err, out)
	}
}
