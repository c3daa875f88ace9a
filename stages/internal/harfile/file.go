package harfile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/klauspost/compress/flate"
)

const (
	bufferSize  = 64 << 10
	tempPattern = ".fidelity-*.tmp"
	// gzipHeader names deflate, and no time, name or system (RFC 1952).
	gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
)

// A file takes text, and at each commit puts a tail after it that makes it whole. The next text overwrites that tail.
// It has a temporary name until it is published.
type file struct {
	target              string
	replaces, published bool

	disk *os.File
	out  *bufio.Writer
	// end is where the committed text ends on disk, and tail is what follows it.
	end  int64
	tail []byte

	// deflate is nil for a plain file. A gzip.Writer cannot be ended and then continued.
	deflate        *flate.Writer
	checksum, size uint32
}

func createFile(path string) (*file, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path // There is none yet.
	}
	old, _ := os.Stat(target)
	if old != nil && !old.Mode().IsRegular() {
		return nil, errors.New("a recording needs a regular file, not a folder, a pipe or a device")
	}
	disk, err := os.CreateTemp(filepath.Dir(target), tempPattern)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("its folder does not exist")
	}
	if err != nil {
		return nil, err
	}
	if old != nil {
		_ = disk.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	f := &file{target: target, replaces: old != nil && old.Size() > 0, disk: disk, out: bufio.NewWriterSize(disk, bufferSize)}
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		f.out.WriteString(gzipHeader)
		f.deflate, _ = flate.NewWriter(f.out, flate.DefaultCompression) // the level is valid
	}
	return f, nil
}

func (f *file) Write(text []byte) (int, error) {
	if f.deflate == nil {
		return f.out.Write(text)
	}
	f.checksum = crc32.Update(f.checksum, crc32.IEEETable, text)
	f.size += uint32(len(text))
	return f.deflate.Write(text)
}

func (f *file) commit() error {
	tail := []byte(closing)
	if f.deflate != nil {
		if err := f.deflate.Flush(); err != nil {
			return err
		}
		tail = f.gzipTail()
	}
	f.out.Write(tail)
	if err := f.out.Flush(); err != nil {
		return err
	}
	end, err := f.disk.Seek(-int64(len(tail)), io.SeekCurrent)
	if err != nil {
		return err
	}
	f.end, f.tail = end, tail
	return nil
}

// gzipTail is the closing line as deflate's last block, uncompressed (RFC 1951, 3.2.4), and then gzip's trailer.
func (f *file) gzipTail() []byte {
	const lastStoredBlock = 1
	tail := []byte{lastStoredBlock}
	tail = binary.LittleEndian.AppendUint16(tail, uint16(len(closing)))
	tail = binary.LittleEndian.AppendUint16(tail, ^uint16(len(closing)))
	tail = append(tail, closing...)
	tail = binary.LittleEndian.AppendUint32(tail, crc32.Update(f.checksum, crc32.IEEETable, []byte(closing)))
	return binary.LittleEndian.AppendUint32(tail, f.size+uint32(len(closing)))
}

// publish gives the file its name. It follows a commit.
func (f *file) publish() error {
	if f.published {
		return nil
	}
	// Without a sync, a crash could leave the name on an empty file. EINVAL comes from a file system that cannot sync.
	if err := f.disk.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	// Windows does not rename an open file.
	if err := f.disk.Close(); err != nil {
		return err
	}
	if err := os.Rename(f.disk.Name(), f.target); err != nil {
		return err
	}
	f.published = true
	disk, err := os.OpenFile(f.target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	f.disk = disk
	f.out.Reset(disk)
	_, err = disk.Seek(f.end, io.SeekStart)
	return err
}

// close drops whatever was written after the last commit, or the whole file if it was not published.
func (f *file) close() error {
	if !f.published {
		_ = f.disk.Close() // its contents are not wanted
		return os.Remove(f.disk.Name())
	}
	cutErr := f.disk.Truncate(f.end + int64(len(f.tail)))
	_, tailErr := f.disk.WriteAt(f.tail, f.end)
	return errors.Join(cutErr, tailErr, f.disk.Close())
}
