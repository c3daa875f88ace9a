package evidence

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/fidelity/fidelity/evidence/internal/rea"
	"github.com/fidelity/fidelity/evidence/internal/scan"
	"github.com/fidelity/fidelity/evidence/internal/source"
)

// List returns path itself if it is not a folder, and otherwise the recordings in that folder, sorted by name.
// A file counts if its name or its content says that it is a recording, so that a broken one fails when it is loaded.
// Hidden files, editors' backups, attached bodies and subfolders are left out. A folder without recordings is an error.
func List(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, newLoadError(path, err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, newLoadError(path, err)
	}
	var paths []string
	for _, entry := range entries {
		if file := filepath.Join(path, entry.Name()); !entry.IsDir() && !source.IsLitter(entry.Name()) && isRecording(file) {
			paths = append(paths, file)
		}
	}
	if len(paths) == 0 {
		return nil, newLoadError(path, errors.New("the folder holds no recordings (subfolders are not searched)"))
	}
	return paths, nil
}

func isRecording(path string) bool {
	if source.HasSuffix(path, ".har", ".har.gz", ".har.zip", ".har.json") {
		return true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return source.HasSuffix(path, ".json", ".gz", ".zip")
	}
	defer func() { _ = f.Close() }()
	file, err := source.Open(context.Background(), f, source.Options{})
	if err != nil {
		return !errors.Is(err, source.ErrNotOneRecording)
	}
	s := scan.New(io.LimitReader(file, 64<<20), source.Limits{})
	defer s.Release()
	var root rea.Envelope
	for key := range s.Members() { // no further than it takes to tell
		if string(key) != "log" {
			root.ReadMember(s, key)
		} else if startsLog(s) {
			return true
		}
		if root.Operation != "" {
			return root.IsCapture()
		}
	}
	_, notJSON := errors.AsType[*scan.Error](s.Err())
	brokenOff := s.Err() != nil && (!notJSON || root.ID != "" || root.Result != nil)
	return brokenOff || slices.ContainsFunc(root.Evidence(s), (*rea.Envelope).IsCapture)
}

func startsLog(s *scan.Scanner) bool {
	for key := range s.Members() {
		if name := string(key); name == "entries" || name == "creator" {
			return true
		}
	}
	return false
}
