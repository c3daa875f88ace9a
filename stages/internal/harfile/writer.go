// Package harfile writes HAR 1.2 files, a call at a time, in memory that depends neither on the number of calls nor
// on their size. Between calls the file on disk is whole, so a process that is killed leaves a recording that opens.
package harfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/fidelity/fidelity/evidence"
)

// A file is a line that opens it, a line for each entry, and a line that closes it. Recover depends on that.
const (
	openingStart = `{"log":{"version":"1.2","creator":{"name":"fidelity","version":`
	openingEnd   = `},"entries":[` + "\n"
	closing      = "]}}\n"
)

// ErrKept is what Close reports when it has left an older file in place.
var ErrKept = errors.New("no call was answered, so the file that was there is unchanged")

// A Writer writes one file. Any goroutine may call its methods.
type Writer struct {
	path string

	mu      sync.Mutex
	file    *file
	text    *bufio.Writer
	entries int
	err     error
}

// Create starts a file, gzipped if its name ends in .gz. The version is fidelity's. A file that is already at the path
// stays until a call with an answer is added.
func Create(path, version string) (*Writer, error) { return create(path, string(marshal(version))) }

// CreateTwin is Create for what a server answered in a replay. The file says that it holds no call to another origin.
func CreateTwin(path, version string) (*Writer, error) {
	return create(path, string(marshal(version))+`,"comment":`+string(marshal(evidence.TwinComment)))
}

// create takes the rest of the creator's object, from the value of its version on.
func create(path, creator string) (*Writer, error) {
	f, err := createFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	_, err = io.WriteString(f, openingStart+creator+openingEnd)
	if err == nil {
		err = f.commit()
	}
	if err == nil && !f.replaces {
		err = f.publish()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Join(err, f.close()))
	}
	return &Writer{path: path, file: f, text: bufio.NewWriterSize(f, bufferSize)}, nil
}

// Add writes a call. After an error the file holds the calls before it, and takes no more.
func (w *Writer) Add(call *Call) error {
	entry, err := newEntry(call) // which reads the bodies through, so it is done outside the lock
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return w.err
	}
	if err == nil {
		err = w.append(entry)
	}
	if err == nil && call.Response.Status != 0 {
		err = w.file.publish()
	}
	if err != nil {
		w.err = fmt.Errorf("%s: call %d could not be written: %w", w.path, w.entries+1, err)
		return w.err
	}
	w.entries++
	return nil
}

func (w *Writer) append(e *entry) error {
	if w.entries > 0 {
		w.text.WriteByte(',')
	}
	if err := e.write(w.text); err != nil {
		return err
	}
	if err := w.text.Flush(); err != nil {
		return err
	}
	return w.file.commit()
}

// Close ends the file, and returns the number of calls in it. Its error includes any that Add gave.
func (w *Writer) Close() (calls int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	err = w.file.close()
	if err == nil && w.err == nil && !w.file.published {
		err = ErrKept
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", w.path, err)
	}
	return w.entries, errors.Join(w.err, err)
}
