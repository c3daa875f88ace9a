package evidence

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/scan"
	"github.com/fidelity/fidelity/evidence/internal/source"
)

// A LoadError says why a file cannot be used: which file, where in it, and the cause.
type LoadError struct {
	// File is the path or the label that was given.
	File string
	Kind ErrorKind
	// Place is an entry, line and byte, or a member such as "log.entries". It is "" for a fault of the whole file.
	Place string
	// Member holds the keys and indexes that lead to the member at fault, if there is one.
	Member []string
	// Limit names the limit that was passed: "file size", "inflated size", "value size", "depth" or "records".
	Limit string
	// Expected is the id that a capture must have to fit its manifest, if that is the fault.
	Expected string
	// Err is the cause.
	Err error
}

// An ErrorKind sorts the faults of files.
type ErrorKind string

// The kinds of LoadError.
const (
	// ReadFailed is a file that cannot be opened or read to its end, or a read that was cancelled.
	ReadFailed ErrorKind = "read-failed"
	// InvalidJSON is a text that is not JSON.
	InvalidJSON ErrorKind = "invalid-json"
	// TooLarge is a file that passes one of the Limits.
	TooLarge ErrorKind = "too-large"
	// InvalidValue is JSON that is not what is needed.
	InvalidValue ErrorKind = "invalid-value"
)

func (e *LoadError) Error() string {
	if e.Place == "" {
		return e.File + ": " + e.Err.Error()
	}
	return e.File + ": " + e.Place + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *LoadError) Unwrap() error { return e.Err }

// newLoadError takes a reader's error apart.
func newLoadError(file string, err error) *LoadError {
	if e, ok := errors.AsType[*LoadError](err); ok {
		e.File = file
		return e
	}
	e := &LoadError{File: file, Kind: ReadFailed, Err: err}
	if opening, ok := errors.AsType[*fs.PathError](err); ok {
		e.Err = opening.Err
	}
	if at, ok := errors.AsType[*scan.Error](err); ok {
		e.Kind, e.Place, e.Err = InvalidJSON, at.Place(), at.Err
	}
	if limit, ok := errors.AsType[*source.LimitError](err); ok {
		e.Kind, e.Limit = TooLarge, limit.Limit
	}
	if member, ok := errors.AsType[*scan.MemberError](err); ok {
		e.Kind, e.Place, e.Member, e.Err = InvalidValue, strings.Join(member.Path, "."), member.Path, errors.New(member.Cause)
	}
	return e
}
