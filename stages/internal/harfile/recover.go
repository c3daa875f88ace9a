package harfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/klauspost/compress/flate"
)

// Recover mends, in place, a file whose writer was killed in the middle of a call. It returns the number of calls that
// the file then holds. A whole file keeps its contents.
func Recover(path string) (calls int, err error) {
	calls, err = mend(path)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	return calls, nil
}

func mend(path string) (calls int, err error) {
	f, err := createFile(path)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, f.close()) }()
	if calls, err = copyWholeLines(f, path); err != nil {
		return 0, err
	}
	if err := f.commit(); err != nil {
		return 0, err
	}
	return calls, f.publish()
}

func copyWholeLines(w io.Writer, path string) (calls int, err error) {
	cut, err := os.Open(path)
	if err != nil {
		return 0, errors.Unwrap(err) // the caller names the file
	}
	defer func() { _ = cut.Close() }()
	calls, size, err := measureWholeLines(textOf(cut))
	if err != nil {
		return 0, err
	}
	_, err = io.CopyN(w, textOf(cut), size)
	return calls, err
}

// textOf reads a file from its start, inflated if need be.
func textOf(f io.ReaderAt) *bufio.Reader {
	stored := bufio.NewReaderSize(io.NewSectionReader(f, 0, math.MaxInt64), bufferSize)
	if start, _ := stored.Peek(len(gzipHeader)); string(start) != gzipHeader {
		return stored
	}
	_, _ = stored.Discard(len(gzipHeader)) // they were just seen
	return bufio.NewReaderSize(flate.NewReader(stored), bufferSize)
}

// measureWholeLines finds where the last whole entry ends. It refuses a file in which anything but the last line is
// amiss, since mending that would lose calls.
func measureWholeLines(text *bufio.Reader) (calls int, size int64, err error) {
	opening, _ := text.ReadSlice('\n')
	if !bytes.HasPrefix(opening, []byte(openingStart)) || !bytes.HasSuffix(opening, []byte(openingEnd)) {
		return 0, 0, errors.New("it is not a recording as fidelity writes them")
	}
	size = int64(len(opening))
	for {
		start, _ := text.Peek(len(",") + len(entryStart))
		isEntry := bytes.Contains(start, []byte(entryStart))
		length, err := skipLine(text)
		if _, unreadable := errors.AsType[*os.PathError](err); unreadable {
			return 0, 0, err
		}
		if _, damaged := errors.AsType[flate.CorruptInputError](err); damaged {
			return 0, 0, fmt.Errorf("line %d: the gzip data is damaged, not just cut off", calls+2)
		}
		if err != nil {
			return calls, size, nil // This is the cut.
		}
		if !isEntry {
			if more, _ := text.Peek(1); len(more) > 0 || length > int64(len(closing)) {
				return 0, 0, fmt.Errorf("line %d: it was changed after it was recorded", calls+2)
			}
			return calls, size, nil
		}
		calls++
		size += length
	}
}

func skipLine(text *bufio.Reader) (length int64, err error) {
	for {
		part, err := text.ReadSlice('\n')
		length += int64(len(part))
		if !errors.Is(err, bufio.ErrBufferFull) {
			return length, err
		}
	}
}
