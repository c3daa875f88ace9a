package source

import (
	"io"

	"github.com/sourcegraph/conc"
)

const (
	chunkSize  = 1 << 20
	chunkCount = 4
)

// A readAhead reads, inflates and hashes on another core while its caller parses.
type readAhead struct {
	// Each channel has room for every chunk, so that no send blocks.
	empty, filled chan []byte
	reader        conc.WaitGroup
	chunk, unread []byte
	err           error // set before filled is closed
}

func newReadAhead(r io.Reader) *readAhead {
	a := &readAhead{empty: make(chan []byte, chunkCount), filled: make(chan []byte, chunkCount)}
	for range chunkCount {
		a.empty <- make([]byte, chunkSize)
	}
	a.reader.Go(func() {
		defer close(a.filled)
		a.err = io.ErrClosedPipe
		for chunk := range a.empty {
			n, err := r.Read(chunk[:chunkSize])
			a.filled <- chunk[:n]
			if err != nil {
				a.err = err
				return
			}
		}
	})
	return a
}

func (a *readAhead) Read(p []byte) (int, error) {
	for len(a.unread) == 0 {
		if a.chunk != nil {
			a.empty <- a.chunk
		}
		var open bool
		a.chunk, open = <-a.filled
		if !open {
			return 0, a.err
		}
		a.unread = a.chunk
	}
	n := copy(p, a.unread)
	a.unread = a.unread[n:]
	return n, nil
}

func (a *readAhead) stop() {
	close(a.empty)
	a.reader.Wait()
}
