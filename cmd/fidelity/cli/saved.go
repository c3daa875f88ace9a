package cli

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/fidelity/fidelity/evidence"
)

// maxSaved bounds a config or a report, once inflated.
const maxSaved = 1 << 30

// readSaved returns a config or a report as UTF-8, however it was saved: gzipped, with a byte order mark, or as UTF-16.
func (a *app) readSaved(path string) (text []byte, err error) {
	in := a.stdin
	if path != standardStream {
		file, err := os.Open(path)
		if err != nil {
			return nil, fileError(path, err)
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	buffered := bufio.NewReader(in)
	in = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		in, err = gzip.NewReader(buffered)
		if err != nil {
			return nil, fileError(path, err)
		}
	}
	text, err = io.ReadAll(io.LimitReader(in, maxSaved+1))
	if len(text) > maxSaved {
		return nil, fmt.Errorf("%s: larger than 1 GiB, the limit for a config or a report", path)
	}
	return evidence.DecodeText(text), fileError(path, err)
}

// fileError says "path: cause", with neither the system call nor a temporary name. It is nil if err is.
func fileError(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		err = pathErr.Err
	} else if linkErr := new(os.LinkError); errors.As(err, &linkErr) {
		err = linkErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
