package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileThatCannotBeSyncedReplacesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.json")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	full := errors.New("the disk is full")
	syncFile = func(*os.File) error { return full }
	defer func() { syncFile = (*os.File).Sync }()

	f, err := Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Discard()
	_, _ = f.Write([]byte("new"))
	err = f.Commit()
	if text, _ := os.ReadFile(path); !errors.Is(err, full) || string(text) != "old" {
		t.Errorf("got %v, and the file holds %q", err, text)
	}
}
