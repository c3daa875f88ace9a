package source

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

// A file that has given suspectSize bytes, at over suspectRatio for each of its own, is measured before more is kept.
const (
	suspectSize  = 16 << 20
	suspectRatio = 40
)

type gzipText struct {
	inflated, stored *meter
	// unmeasured is the whole file, until it has been measured. It is nil for a pipe.
	unmeasured *io.SectionReader
}

func openGzip(ctx context.Context, r io.Reader, stored *meter, whole *io.SectionReader, limits Limits) (io.Reader, error) {
	inflated, err := inflate(ctx, r, limits.InflatedSize)
	return &gzipText{inflated, stored, whole}, describeGzip(err)
}

func inflate(ctx context.Context, r io.Reader, limit int64) (*meter, error) {
	z, err := gzip.NewReader(bufio.NewReaderSize(r, 32<<10))
	return &meter{ctx: ctx, r: z, limit: LimitError{InflatedSizeLimit, limit}}, err
}

func (g *gzipText) Read(p []byte) (int, error) {
	if n := g.inflated.count; g.unmeasured != nil && n > suspectSize && n > suspectRatio*g.stored.count {
		// Inflating to nowhere finds a bomb before its contents have cost any memory.
		again, err := inflate(g.inflated.ctx, g.unmeasured, g.inflated.limit.Max)
		g.unmeasured = nil
		if err == nil {
			_, err = io.Copy(io.Discard, again)
		}
		if err != nil {
			g.inflated.r = failingReader{err}
		}
	}
	n, err := g.inflated.Read(p)
	return n, describeGzip(err)
}

type failingReader struct{ err error }

func (f failingReader) Read([]byte) (int, error) { return 0, f.err }

func describeGzip(err error) error {
	if err == nil {
		return nil
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the gzip data is cut off")
	case corrupt, errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader):
		return fmt.Errorf("the gzip data is damaged: %w", err)
	}
	return err
}
