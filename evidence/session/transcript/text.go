package transcript

import (
	"bytes"
	"errors"
	"io"
	"unsafe"
)

// readText reads all of content, which is likely to have the given size, and stops early if it cannot be JSON.
// Text that outgrows that size is kept in pieces until its end, so a gzip that passes the limit costs no more
// memory than the limit.
func readText(content io.Reader, size int64) (string, error) {
	const firstPiece, largestPiece = 4 << 10, 64 << 20
	const sniffed = 64 // A binary file is likely to have a zero among its first bytes.
	first := make([]byte, firstPiece)
	n, err := fill(content, first)
	if bytes.IndexByte(first[:min(n, sniffed)], 0) >= 0 {
		return "", errors.New("not an agent's transcript: it is neither JSON nor SQLite")
	}
	var pieces [][]byte
	piece := first[:n]
	if err == nil {
		piece = append(make([]byte, 0, max(size, firstPiece)+1), piece...)
	}
	for total := 0; err == nil; {
		if len(piece) == cap(piece) {
			pieces, total = append(pieces, piece), total+len(piece)
			piece = make([]byte, 0, min(total, largestPiece))
		}
		n, err = fill(content, piece[len(piece):cap(piece)])
		piece = piece[:len(piece)+n]
	}
	if !errors.Is(err, io.EOF) {
		return "", err
	}
	if pieces != nil {
		piece = bytes.Join(append(pieces, piece), nil)
	}
	return unsafe.String(unsafe.SliceData(piece), len(piece)), nil // nothing else refers to piece
}

// fill is io.ReadFull, but keeps the end of the input apart from a gzip that is cut short.
func fill(r io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = r.Read(buffer[n:])
		n += more
	}
	return n, err
}
