package workload

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestRecordingsAreSeededAndDistinct(t *testing.T) {
	spec := Spec{Entities: 300, Queues: 2, Probes: 3, Steps: 103, Twins: true}
	first, second := t.TempDir(), t.TempDir()
	for _, dir := range []string{first, second} {
		if err := spec.Write(dir); err != nil {
			t.Fatal(err)
		}
	}
	var calls []string
	for i := range spec.Probes {
		for _, sub := range []string{ProbesDir, TwinsDir} {
			text := read(t, first, sub, probeName(i))
			if !bytes.Equal(text, read(t, second, sub, probeName(i))) {
				t.Errorf("%s/%s differs between two runs", sub, probeName(i))
			}
			var har struct{ Log struct{ Entries []entry } }
			if err := json.Unmarshal(text, &har); err != nil {
				t.Fatal(err)
			}
			urls, writes := "", 0
			for _, e := range har.Log.Entries {
				if urls += e.Request.URL; e.Request.Method != "GET" {
					writes++
				}
			}
			if len(har.Log.Entries) != spec.Steps || writes != 20 || slices.Contains(calls, urls) {
				t.Errorf("%s/%s: %d entries, %d writes; want %d, 20, and calls of its own",
					sub, probeName(i), len(har.Log.Entries), writes, spec.Steps)
			}
			calls = append(calls, urls)
		}
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return text
}
