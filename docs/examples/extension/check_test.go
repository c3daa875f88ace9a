package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/cmd/fidelity/cli"
)

// expect runs a command line, and wants an exit status and some texts in what it prints.
func expect(t *testing.T, ext cli.Extensions, args []string, status int, wants ...string) {
	t.Helper()
	var out strings.Builder
	if got := cli.Run(t.Context(), ext, args, nil, &out, &out); got != status {
		t.Errorf("%s: want status %d, got %d and\n%s", args, status, got, &out)
	}
	for _, want := range wants {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%s: want %q in\n%s", args, want, &out)
		}
	}
}

func slowDiff(flags ...string) []string {
	return append([]string{"diff", "testdata/before.har", "testdata/after.har"}, flags...)
}

func TestSlowCalls(t *testing.T) {
	expect(t, extensions, slowDiff(), 1, "3 of 4 steps", "1 difference and 1 note, in 2 steps", "2.86s slower: before.har 40ms, after.har 2.9s")
	expect(t, extensions, slowDiff("--slow-fail", "5s"), 0, "4 of 4 steps", "2 notes, in 2 steps")
	expect(t, extensions, slowDiff("--ignore", "check slow-calls GET /api/export"), 0, "1 note, in 1 step; 1 ignored")
	expect(t, extensions, slowDiff("--no-check", "slow-calls"), 0, "4 of 4 steps")
	expect(t, extensions, slowDiff("--strict"), 0, "4 of 4 steps")
	expect(t, extensions, slowDiff("--strict", "--check", "slow-calls"), 1, "3 of 4 steps")
	expect(t, extensions, slowDiff("--check", "fast-calls"), 2, `unknown check "fast-calls"`, "slow-calls")
	expect(t, extensions, []string{"diff", "--help"}, 0, "calls that take longer", "--slow-note TIME")
}

func TestAConfigChoosesChecksAndSetsOurFlags(t *testing.T) {
	config := filepath.Join(t.TempDir(), "fidelity.json")
	if err := os.WriteFile(config, []byte(`{"no-check": ["slow-calls"], "slow-fail": "300ms"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, extensions, slowDiff("--config", config), 0, "4 of 4 steps")
	expect(t, extensions, slowDiff("--config", config, "--check", "slow-calls"), 1, "2 of 4 steps")
}

func TestARecordingDoesNotDifferFromItself(t *testing.T) {
	expect(t, extensions, []string{"diff", "testdata/users.har", "testdata/users.har"}, 0,
		"4 of 4 steps", "1 health-check", "with added stages: skip-health-checks")
}

func TestShardsMustAgreeOnOurFlags(t *testing.T) {
	one, two := filepath.Join(t.TempDir(), "1.json"), filepath.Join(t.TempDir(), "2.json")
	expect(t, extensions, slowDiff("--shard", "1/2", "--output", one), 1)
	expect(t, extensions, slowDiff("--shard", "2/2", "--output", two), 0)
	expect(t, cli.Extensions{}, []string{"report", one, two}, 0, "1 difference and 1 note, in 2 steps")
	expect(t, extensions, slowDiff("--shard", "2/2", "--output", two, "--slow-note", "1s"), 0)
	expect(t, extensions, []string{"report", one, two}, 2, "other probes or settings")
}
