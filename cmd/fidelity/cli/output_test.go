package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNoOutputReplacesAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"live/a.har", "other/a.har", "other/unpaired.har"} {
		writeFile(t, path, "")
		writeCalls(t, path, []madeUpCall{{"GET /notes", "", "", "application/json", "[]"}})
	}
	writeFile(t, "rules.star", "version(1)")
	writeFile(t, "config.json", "{}")
	writeFile(t, "report.json", printed(t, "diff", "live", "live", "--format", "json"))

	for _, line := range []string{
		"inspect --evidence live/a.har --rules rules.star --output rules.star",
		"inspect --evidence live --output live/a.har",
		"inspect --evidence live --config config.json --output config.json",
		"compare --evidence other --probe live --output other/a.har",
		"compare --evidence other --probe live --config config.json --cpu-profile config.json",
		"diff live other --output other/unpaired.har",
		"diff live other --config config.json --output config.json",
		"report report.json --config config.json --output config.json",
		"sessions a.jsonl b.jsonl --config config.json --output config.json",
	} {
		var out strings.Builder
		status := Run(t.Context(), Extensions{}, strings.Fields(line), nil, &out, &out)
		if status != statusError || !strings.Contains(out.String(), "would replace an input") {
			t.Fatalf("%s: status %d: %s", line, status, &out)
		}
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}
