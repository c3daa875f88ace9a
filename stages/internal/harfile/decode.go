package harfile

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow bounds the memory that a zstd stream can ask for. HTTP allows 8 MiB, and some servers use more.
const maxZstdWindow = 128 << 20

var decoders = map[string]func(io.Reader) (io.Reader, error){
	"identity": func(r io.Reader) (io.Reader, error) { return r, nil },
	"gzip":     openGzip,
	"x-gzip":   openGzip,
	"deflate":  openDeflate,
	"br":       func(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
	"zstd": func(r io.Reader) (io.Reader, error) {
		// With a concurrency of one it starts no goroutine, and needs no closing.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	},
}

func openGzip(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }

// openDeflate also reads the bare stream that some servers send in place of zlib's.
func openDeflate(r io.Reader) (io.Reader, error) {
	const zlibMethod = 8
	buffered := bufio.NewReader(r)
	if first, _ := buffered.Peek(1); len(first) == 1 && first[0]&0x0f == zlibMethod {
		return zlib.NewReader(buffered)
	}
	return flate.NewReader(buffered), nil
}

// Coding returns a message's Content-Encoding, as one list.
func Coding(header http.Header) string {
	return strings.ToLower(strings.Join(header.Values("Content-Encoding"), ","))
}

func codings(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

// CanDecode reports whether Decode knows all of a Coding.
func CanDecode(coding string) bool {
	return !slices.ContainsFunc(codings(coding), func(name string) bool { return decoders[name] == nil })
}

// Decode undoes a Coding. It reads nothing until it is read, so it does not wait for a stream's first bytes.
func Decode(coding string, r io.Reader) io.Reader {
	for _, name := range slices.Backward(codings(coding)) {
		r = &lazyDecoder{name: name, coded: r}
	}
	return r
}

type lazyDecoder struct {
	name         string
	coded, plain io.Reader
}

func (d *lazyDecoder) Read(p []byte) (int, error) {
	if d.plain == nil {
		open := decoders[d.name]
		if open == nil {
			return 0, fmt.Errorf("unknown coding %q", d.name)
		}
		plain, err := open(d.coded)
		if err != nil {
			return 0, err
		}
		d.plain = plain
	}
	return d.plain.Read(p)
}
