package cli

import (
	"strings"
	"testing"
)

func TestNoMaxDepthOverflowsTheStack(t *testing.T) {
	t.Chdir(t.TempDir())
	// The first is walked as JSON. The second is past the most that the flag can allow, and is text.
	for _, depth := range []int{49_990, 999_000} {
		for _, side := range []string{"a", "b"} {
			body := strings.Repeat(`{"k":`, depth) + `"said ` + side + `"` + strings.Repeat("}", depth)
			writeCalls(t, side+".har", []madeUpCall{{"GET /deep", "", "", "application/json", body}})
		}
		if out := printed(t, "diff", "a.har", "b.har", "--max-depth", "1000000"); !strings.Contains(out, "said b") {
			t.Errorf("at a depth of %d: %.1000s", depth, out)
		}
	}
}
