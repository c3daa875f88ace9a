package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fidelity/fidelity/evidence/internal/source"
)

// sidecars hold what is not yet in a store's main file, which may be all of it.
var sidecars = []string{"-wal", "-journal"}

// copyStore copies a store to the path private. content is its main file, uncompressed. A running agent may fold the
// log into the main file meanwhile, so a store that changed is copied again.
func copyStore(ctx context.Context, path string, content io.Reader, private string, options source.Options) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	const tries = 5
	for range tries {
		before, statErr := os.Stat(path)
		if err := copyOnce(ctx, path, content, private, options); err != nil {
			return err
		}
		after, err := os.Stat(path)
		if statErr != nil || err != nil || !hasChanged(before, after) {
			return nil //nolint:nilerr // The copy is whole, and there is no file to read again.
		}
		content = nil // It has been used up, so the next try opens the file.
	}
	return errors.New("the store kept changing while it was read; try again when the agent is idle")
}

// hasChanged is false for a pipe, which cannot be read again.
func hasChanged(before, after fs.FileInfo) bool {
	return after.Mode().IsRegular() && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()))
}

func copyOnce(ctx context.Context, path string, content io.Reader, private string, options source.Options) error {
	var err error
	if content != nil {
		err = write(private, content)
	} else {
		err = copyFile(ctx, path, private, options)
	}
	if err != nil {
		return err
	}
	for _, suffix := range sidecars {
		_ = os.Remove(private + suffix) // left by an earlier try, if at all
		if info, statErr := os.Stat(path + suffix); statErr != nil || !info.Mode().IsRegular() {
			continue
		}
		if err := copyFile(ctx, path+suffix, private+suffix, options); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func copyFile(ctx context.Context, from, to string, options source.Options) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	content, err := source.Open(ctx, file, options)
	if err != nil {
		return err
	}
	return write(to, content)
}

func write(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
