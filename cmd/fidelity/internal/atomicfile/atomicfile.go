// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// A File takes the place of Path when it is committed. A device or a pipe cannot be replaced, and is written directly.
type File struct {
	Path string

	file   *os.File
	target string // what Path leads to, or "" if it is written directly
}

// pending holds the names of the temporary files that exist.
var pending sync.Map

// Check reports why Create would fail, and changes nothing.
func Check(path string) error {
	if isStream(path) {
		return nil // opening a pipe waits for its reader, and closing it ends their input
	}
	f, err := Create(path)
	if err == nil {
		f.Discard()
	}
	return err
}

// Create starts a replacement for path, with the permissions that it has now. A link's target is what is replaced.
func Create(path string) (*File, error) {
	if isStream(path) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		return &File{Path: path, file: file}, err
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	old, err := os.Stat(target)
	if path == "" || err == nil && old.IsDir() {
		return nil, errors.New("is a folder, not a file")
	}
	name := filepath.Join(filepath.Dir(target), ".fidelity-"+rand.Text()+".tmp")
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("its folder does not exist")
	} else if err != nil {
		return nil, err
	}
	pending.Store(name, nil)
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return &File{Path: path, file: file, target: target}, nil
}

// isStream also holds for /dev/stdout when the shell has sent that to a file.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	return !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
}

func (f *File) Write(p []byte) (int, error) { return f.file.Write(p) }

// Commit puts what was written in the file's place. It syncs first, or a crash could leave the name on an empty file.
func (f *File) Commit() error {
	if f.target == "" {
		return f.file.Close()
	}
	if err := syncFile(f.file); err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err // Those two come from a file system that cannot sync.
	}
	if err := f.file.Close(); err != nil {
		return err
	}
	return os.Rename(f.file.Name(), f.target)
}

// syncFile is a variable so that a test can make it fail.
var syncFile = (*os.File).Sync

// Discard leaves nothing behind. After Commit it does no harm.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.target != "" {
		_ = os.Remove(f.file.Name())
		pending.Delete(f.file.Name())
	}
}

// DiscardAll removes every temporary file, for a process that must exit at once.
func DiscardAll() {
	for name := range pending.Range {
		_ = os.Remove(name.(string))
	}
}
