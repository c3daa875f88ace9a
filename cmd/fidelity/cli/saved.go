package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/fidelity/fidelity/evidence"
)

// readSaved returns a config or a report as UTF-8, however it was saved, within the limits that recordings have.
func (a *app) readSaved(limits evidence.Limits, path string) ([]byte, error) {
	in := a.stdin
	if path != standardStream {
		file, err := os.Open(path)
		if err != nil {
			return nil, fileError(path, err)
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	text, err := evidence.Loader{Limits: limits}.ReadJSON(context.Background(), path, in) // A signal ends the process soon enough.
	return text, withLimitsFlag(err)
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
