// Package source opens files as people save them: plain, gzipped or zipped, with a byte order mark or in UTF-16.
package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Options says how to read a file. The zero value has the default limits.
type Options struct {
	Limits Limits
	// Progress, if set, is told each further count of the file's own bytes that were read.
	Progress func(bytes int64)
	// Digest, if set, is given the uncompressed bytes, with any byte order mark and before they are transcoded.
	Digest io.Writer
	// Ahead has a large file read by another goroutine, which then calls Progress and Digest. Close the File to end it.
	Ahead bool
}

// A File is a stream of UTF-8 text, whatever the file's encoding and compression.
type File struct {
	io.Reader
	// Compressed says that the text comes out of a gzip or a zip.
	Compressed bool
	// Archive holds the other members of a zip, and is nil for any other file.
	Archive *Archive
	ahead   *readAhead
}

// Close ends any reading ahead. It does not close what was given to Open.
func (f *File) Close() {
	if f.ahead != nil {
		f.ahead.stop()
	}
}

// Open tells r's form by its first bytes. Reads fail once ctx is done or a limit is passed.
func Open(ctx context.Context, r io.Reader, options Options) (*File, error) {
	limits := options.Limits.OrDefault()
	whole := wholeOf(r)
	if whole != nil && whole.Size() > limits.FileSize {
		return nil, &LimitError{FileSizeLimit, limits.FileSize}
	}
	stored := &meter{ctx: ctx, r: r, limit: LimitError{FileSizeLimit, limits.FileSize}, progress: options.Progress}
	start, text, err := peek(stored)
	if err != nil {
		return nil, err
	}
	file := &File{Compressed: true}
	switch {
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		text, err = openGzip(ctx, text, stored, whole, limits)
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		file.Archive, text, err = openZip(ctx, text, stored, whole, limits)
	default:
		file.Compressed = false
	}
	if err != nil {
		return nil, err
	}
	if options.Digest != nil {
		text = io.TeeReader(text, options.Digest)
	}
	file.Reader, err = asUTF8(text)
	if err != nil {
		return nil, err
	}
	if options.Ahead && whole != nil && whole.Size() > 2*chunkSize { // never a pipe, whose reads Close would wait on
		file.ahead = newReadAhead(file.Reader)
		file.Reader = file.ahead
	}
	return file, nil
}

// Decode returns data as UTF-8 without a byte order mark.
func Decode(data []byte) []byte {
	// Neither reading from memory nor transcoding fails: what is not UTF-16 becomes U+FFFD.
	text, _ := asUTF8(bytes.NewReader(data))
	decoded, _ := io.ReadAll(text)
	return decoded
}

// asUTF8 also knows UTF-16 that has no mark, by the zero bytes of its first two characters.
func asUTF8(r io.Reader) (io.Reader, error) {
	start, text, err := peek(r)
	var order unicode.Endianness
	switch unmarked := len(start) == 4; {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(start, []byte("\xef\xbb\xbf")):
		_, err := text.Read(make([]byte, 3))
		return text, err
	case bytes.HasPrefix(start, []byte("\xff\xfe")), unmarked && start[0] != 0 && start[1]|start[3] == 0:
		order = unicode.LittleEndian
	case bytes.HasPrefix(start, []byte("\xfe\xff")), unmarked && start[1] != 0 && start[0]|start[2] == 0:
		order = unicode.BigEndian
	default:
		return text, nil
	}
	return transform.NewReader(bufio.NewReaderSize(text, 64<<10), unicode.UTF16(order, unicode.UseBOM).NewDecoder()), nil
}

// peek returns up to four bytes of r, and a reader that begins with them.
func peek(r io.Reader) ([]byte, io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 16) // large reads go round so small a buffer
	start, err := buffered.Peek(4)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return start, buffered, err
}

// wholeOf returns all of r if it is a regular file that has not been read from, and otherwise nil.
func wholeOf(r io.Reader) *io.SectionReader {
	file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
		Stat() (fs.FileInfo, error)
	})
	if !ok {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	if at, err := file.Seek(0, io.SeekCurrent); err != nil || at != 0 {
		return nil
	}
	return io.NewSectionReader(file, 0, info.Size())
}

// A meter counts what is read, and stops at a limit or on cancellation.
type meter struct {
	ctx      context.Context
	r        io.Reader
	count    int64
	limit    LimitError
	progress func(int64)
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.r.Read(p[:min(len(p), 4<<20)])
	m.count += int64(n)
	if m.count > m.limit.Max {
		return 0, &m.limit
	}
	if m.progress != nil && n > 0 {
		m.progress(int64(n))
	}
	return n, err
}
