package harfile

import (
	"bytes"
	"os"
	"sync"
)

// spoolMemory is the most of a body that is held in memory.
const spoolMemory = 256 << 10

// A Spool collects a body: in memory while it is small, and then in a temporary file. It may be read while another
// goroutine writes. Once a write has failed every read fails, so that a body with a hole is never recorded.
type Spool struct {
	// Dir is the temporary file's folder.
	Dir string

	mu     sync.Mutex
	memory []byte
	file   *os.File
	size   int64
	err    error
}

// Write adds to the body.
func (s *Spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = s.add(p)
	}
	s.size += int64(len(p))
	return len(p), s.err
}

func (s *Spool) add(p []byte) error {
	if s.file == nil && len(s.memory)+len(p) <= spoolMemory {
		s.memory = append(s.memory, p...)
		return nil
	}
	if s.file == nil {
		file, err := os.CreateTemp(s.Dir, tempPattern)
		if err != nil {
			return err
		}
		_ = os.Remove(file.Name()) // so that a kill leaves nothing, on the systems that remove an open file
		s.file = file
		p = append(s.memory, p...)
		s.memory = nil
	}
	_, err := s.file.Write(p)
	return err
}

// ReadAt implements io.ReaderAt.
func (s *Spool) ReadAt(p []byte, offset int64) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.err != nil:
		return 0, s.err
	case s.file != nil:
		return s.file.ReadAt(p, offset)
	}
	return bytes.NewReader(s.memory).ReadAt(p, offset)
}

// Size is the number of bytes written so far.
func (s *Spool) Size() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.size
}

// Discard frees the body.
func (s *Spool) Discard() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name()) // on most systems it is already gone
	}
	s.memory, s.file, s.err = nil, nil, os.ErrClosed
}
