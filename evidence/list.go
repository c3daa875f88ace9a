package evidence

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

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
		if file := filepath.Join(path, entry.Name()); !entry.IsDir() && !isLitter(entry.Name()) && isRecording(file) {
			paths = append(paths, file)
		}
	}
	if len(paths) == 0 {
		return nil, newLoadError(path, errors.New("the folder holds no recordings (subfolders are not searched)"))
	}
	return paths, nil
}

func isLitter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") || strings.HasPrefix(name, "~$") ||
		hasSuffix(name, "~", ".bak", ".orig", ".swp", ":zone.identifier")
}

func hasSuffix(name string, lowerCase ...string) bool {
	name = strings.ToLower(name)
	for _, suffix := range lowerCase {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

func isRecording(path string) bool {
	if hasSuffix(path, ".har", ".har.gz", ".har.zip", ".har.json") {
		return true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return hasSuffix(path, ".json", ".gz", ".zip")
	}
	defer func() { _ = f.Close() }()
	file, err := source.Open(context.Background(), f, source.Options{})
	if _, tooLarge := errors.AsType[*source.LimitError](err); err != nil {
		return tooLarge
	}
	s := scan.New(io.LimitReader(file, 64<<20), source.Limits{})
	defer s.Release()
	return startsRecording(s, 0) == isCapture
}

type verdict uint8

const (
	undecided verdict = iota
	isCapture
	isOther
)

// startsRecording reads no further than it must. Evidence that breaks off before it says what it is counts as a capture.
func startsRecording(s *scan.Scanner, depth int) verdict {
	isEvidence := false
	for key := range s.Members() {
		found := undecided
		switch name := string(key); {
		case name == "log" && depth == 0:
			found = startsLog(s)
		case name == "evidence_id" || name == "evidence_format":
			isEvidence = true
		case name == "operation":
			if found = isOther; (&rea.Envelope{Operation: s.Raw().Text()}).IsCapture() {
				found = isCapture
			}
		case depth < 2 && (name == "data" || name == "structuredContent" || name == "result"):
			found = startsRecording(s, depth+1)
		}
		if found != undecided {
			return found
		}
	}
	if isEvidence && s.Err() != nil {
		return isCapture
	}
	return undecided
}

func startsLog(s *scan.Scanner) verdict {
	for key := range s.Members() {
		if name := string(key); name == "entries" || name == "creator" {
			return isCapture
		}
	}
	return undecided
}
