package transcript

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/source"
	"github.com/fidelity/fidelity/evidence/session/internal/formats"
	"github.com/fidelity/fidelity/evidence/session/internal/store"
)

// folder gives the readers the files under dir, and no others: os.Root also refuses links that lead out.
func (l Loader) folder(ctx context.Context, dir string) *formats.Folder {
	return &formats.Folder{
		Path:   dir,
		Limits: l.options().Limits,
		Text: func(name string) (string, error) {
			text, err := l.readInside(ctx, dir, name, readText)
			if err != nil {
				return "", fileError(filepath.Join(dir, name), err)
			}
			return text, nil
		},
		FirstLine: func(name string) string {
			line, _ := l.readInside(ctx, dir, name, readFirstLine) // The readers note each file that they then miss.
			return line
		},
		Names:   func(inner string) []string { return namesInside(dir, inner, false) },
		Folders: func(inner string) []string { return namesInside(dir, inner, true) },
		Above: func(levels int) (*formats.Folder, string) {
			above := filepath.Join(dir, strings.Repeat("../", levels))
			whole, _ := filepath.Abs(dir)
			down, _ := filepath.Rel(filepath.Join(whole, strings.Repeat("../", levels)), whole)
			return l.folder(ctx, above), filepath.ToSlash(down)
		},
	}
}

func (l Loader) readInside(ctx context.Context, dir, name string, read func(io.Reader, int64) (string, error)) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", fs.ErrNotExist
	}
	defer func() { _ = root.Close() }()
	if info, err := root.Stat(name); errors.Is(err, fs.ErrPermission) {
		return "", err
	} else if err != nil || !info.Mode().IsRegular() {
		return "", fs.ErrNotExist
	}
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	content, size, err := l.open(ctx, file)
	if err != nil {
		return "", err
	}
	return read(content, size)
}

func readFirstLine(content io.Reader, _ int64) (string, error) {
	const longest = 4 << 20 // far above a header with the whole system prompt
	return bufio.NewReader(io.LimitReader(content, longest)).ReadString('\n')
}

// namesInside lists the files of a folder, or its folders. It lists nothing for one that cannot be read, and the
// readers note each file that they then miss.
func namesInside(dir, inner string, folders bool) []string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = root.Close() }()
	if info, err := root.Stat(inner); err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := fs.ReadDir(root.FS(), inner)
	var names []string
	for _, entry := range entries {
		if entry.IsDir() == folders && !source.IsLitter(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// List returns the paths of the files in a folder that may be transcripts, sorted by name. It goes by a file's
// extension or first bytes, so Load may still find that one is not: see IsNotTranscript.
func (l Loader) List(ctx context.Context, dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fileError(dir, err)
	}
	var paths []string
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !source.IsLitter(entry.Name()) && l.mayBeTranscript(ctx, path) {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: the folder holds no transcripts (subfolders are not searched)", dir)
	}
	return paths, nil
}

// IsNotTranscript reports whether an error of Load is about valid JSON that is no transcript, such as a package.json.
func IsNotTranscript(err error) bool {
	_, ok := errors.AsType[*formats.NotTranscriptError](err)
	return ok
}

func (l Loader) mayBeTranscript(ctx context.Context, path string) bool {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return false
	}
	extension := filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".zst"))
	if slices.Contains([]string{".json", ".jsonl", ".ndjson", ".traj", ".eval"}, extension) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return extension == ".db"
	}
	defer func() { _ = file.Close() }()
	content, _, err := l.open(ctx, file)
	if err != nil {
		return false
	}
	const sniffed = 256
	start := make([]byte, sniffed)
	n, _ := fill(content, start)
	opening := strings.Join(strings.Fields(string(start[:n])), "")
	return strings.HasPrefix(string(start), store.Magic) || strings.HasPrefix(strings.TrimPrefix(opening, "["), `{"`)
}
