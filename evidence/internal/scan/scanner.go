// Package scan reads a JSON stream once, through a small window, validating every byte.
//
// jsonparser neither validates nor streams, and passes over a nested value again at each level. So a Scanner walks
// the containers that hold a recording's bulk and decodes its bodies, and hands each small value on as Raw, which
// jsonparser reads.
package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"unsafe"

	"github.com/fidelity/fidelity/evidence/internal/lex"
	"github.com/fidelity/fidelity/evidence/internal/source"
)

const (
	windowSize = 256 << 10
	// lookahead is more than the longest token that can fail for want of its end: a pair of \u escapes.
	lookahead = 16
)

// A Scanner is a place in a JSON stream. After its first fault it reads nothing more, and Err says why.
// Bytes that it returns last until its next call.
type Scanner struct {
	r      io.Reader
	limits source.Limits
	*buffers
	text  string // the part of the window that is filled
	at    int
	ended bool // text runs to the end of the stream
	// passed and lines count the bytes and line ends before the window.
	passed, lines int64
	depth         int
	wanted        string // what a skip failed to find; "" if it was too deep
	err           error
}

type buffers struct{ window, decoded, key []byte }

var spare = sync.Pool{New: func() any { return &buffers{window: make([]byte, windowSize)} }}

// New returns a Scanner at the start of r. Call Finish when done with it.
func New(r io.Reader, limits source.Limits) *Scanner {
	return &Scanner{r: r, limits: limits.OrDefault(), buffers: spare.Get().(*buffers)}
}

// Err returns the first fault.
func (s *Scanner) Err() error { return s.err }

// Limits returns the limits in force.
func (s *Scanner) Limits() source.Limits { return s.limits }

// Fail stops the Scanner with an error, unless it has one.
func (s *Scanner) Fail(err error) {
	if s.err == nil {
		s.err, s.text, s.at, s.ended = err, "", 0, true
	}
}

// Finish checks that only white space is left, frees the buffers and returns the first fault.
func (s *Scanner) Finish() error {
	s.Peek()
	if s.at < len(s.text) {
		s.expected(s.at, "the end of the text")
	}
	s.Release()
	return s.err
}

// Release frees the buffers without reading further.
func (s *Scanner) Release() {
	if s.buffers != nil && len(s.window) == windowSize {
		spare.Put(s.buffers)
	}
	s.buffers, s.text, s.at, s.ended = nil, "", 0, true
}

func (s *Scanner) failAt(i int, err error) {
	if s.err == nil {
		line := s.lines + int64(bytes.Count(s.window[:i], []byte("\n"))) + 1
		s.Fail(&Error{Line: line, Offset: s.passed + int64(i), Err: err})
	}
}

func (s *Scanner) expected(i int, wanted string) {
	s.failAt(i, fmt.Errorf("%w: %s", ErrSyntax, lex.Expected(s.text, i, wanted)))
}

func (s *Scanner) tooDeep(i int) {
	s.failAt(i, &source.LimitError{Limit: source.DepthLimit, Max: int64(s.limits.Depth)})
}

// fill moves the window on to s.at, and widens it if one value takes most of it. It reports whether the window changed.
func (s *Scanner) fill() bool {
	if s.ended {
		return false
	}
	rest := s.text[s.at:]
	if int64(len(rest)) > s.limits.ValueSize {
		s.valueTooLarge()
		return true
	}
	s.passed += int64(s.at)
	s.lines += int64(bytes.Count(s.window[:s.at], []byte("\n")))
	if len(rest) > len(s.window)/2 {
		s.window = make([]byte, min(4*int64(len(s.window)), min(s.limits.ValueSize, 1<<40)+windowSize))
	}
	n := copy(s.window, rest)
	for n < len(s.window) && !s.ended {
		read, err := s.r.Read(s.window[n:])
		n += read
		if err != nil && !errors.Is(err, io.EOF) {
			s.Fail(err)
			return true
		}
		s.ended = err != nil
	}
	s.text, s.at = unsafe.String(unsafe.SliceData(s.window), n), 0
	return true
}

func (s *Scanner) valueTooLarge() {
	s.failAt(s.at, &source.LimitError{Limit: source.ValueSizeLimit, Max: s.limits.ValueSize})
}

// again reports whether a token that ended or failed at i must be read again, because the window may have cut it.
func (s *Scanner) again(i int) bool {
	if int64(i-s.at) > s.limits.ValueSize {
		s.valueTooLarge()
		return true
	}
	return i+lookahead > len(s.text) && s.fill()
}

// Peek returns the first byte of what comes next, or 0 at the end or after a fault.
func (s *Scanner) Peek() byte {
	for {
		s.at = lex.Space(s.text, s.at)
		if s.at < len(s.text) {
			return s.text[s.at]
		}
		if !s.fill() {
			return 0
		}
	}
}

// Offset counts the bytes that have been read.
func (s *Scanner) Offset() int64 { return s.passed + int64(s.at) }
