package scan

import (
	"errors"
	"fmt"
	"strings"
)

// ErrSyntax is in the chain of every error for a text that is not JSON.
var ErrSyntax = errors.New("not valid JSON")

// An Error is a fault at a place in the text.
type Error struct {
	Line, Offset int64 // from 1, and in bytes from 0
	// Within names the part that was being read, such as "entry 12", or is "".
	Within string
	Err    error
}

func (e *Error) Error() string { return e.Place() + ": " + e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// Place words the part, the line and the offset.
func (e *Error) Place() string {
	return strings.TrimPrefix(fmt.Sprintf("%s, line %d, byte %d", e.Within, e.Line, e.Offset), ", ")
}

// Blame names the numbered part that the Scanner was reading, if it has just found a fault in the text.
func (s *Scanner) Blame(part string, number int) {
	if at, ok := errors.AsType[*Error](s.err); ok {
		at.Within = fmt.Sprint(part, " ", number)
	}
}

// A MemberError is a fault in what valid JSON says.
type MemberError struct {
	// Path leads to the member, through keys and indexes. It is empty for a fault of the whole.
	Path  []string
	Cause string
}

// Fault returns a *MemberError.
func Fault(cause string, path ...string) error { return &MemberError{path, cause} }

func (e *MemberError) Error() string { return strings.Join(e.Path, ".") + ": " + e.Cause }
