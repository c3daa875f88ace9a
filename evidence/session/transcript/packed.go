package transcript

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/fidelity/fidelity/evidence/internal/source"
	"github.com/fidelity/fidelity/evidence/session/internal/formats"
)

const zstdMagic = "\x28\xb5\x2f\xfd"

func isZstd(file *os.File) bool {
	start := make([]byte, len(zstdMagic))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == zstdMagic
}

// openZstd reads a file as Codex compresses its older rollouts.
func (l Loader) openZstd(ctx context.Context, file *os.File, size int64) (io.Reader, error) {
	if most := l.options().Limits.FileSize; size > most {
		return nil, &source.LimitError{Limit: source.FileSizeLimit, Max: most}
	}
	// With one worker the decoder starts no goroutine, so there is nothing to close.
	decoder, err := zstd.NewReader(bufio.NewReader(file), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	return l.openInflated(ctx, decoder)
}

// openInflated reads what a decompressor gives as UTF-8, within the limit on inflated size.
func (l Loader) openInflated(ctx context.Context, r io.Reader) (io.Reader, error) {
	options := l.options()
	options.Limits.FileSize = options.Limits.InflatedSize
	content, err := source.Open(ctx, r, options)
	return inflated{content}, describeInflating(err)
}

type inflated struct{ io.Reader }

func (i inflated) Read(p []byte) (int, error) {
	n, err := i.Reader.Read(p)
	return n, describeInflating(err)
}

func describeInflating(err error) error {
	if limit, ok := errors.AsType[*source.LimitError](err); ok {
		return &source.LimitError{Limit: source.InflatedSizeLimit, Max: limit.Max}
	}
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("the compressed data is cut off or damaged: %w", err)
}

// evalRuns returns the samples of a log of Inspect, which is a zip, and nothing for any other file.
func (l Loader) evalRuns(ctx context.Context, path string, file *os.File) []formats.Run {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > l.options().Limits.FileSize {
		return nil
	}
	archive, _ := zip.NewReader(file, info.Size())
	if archive == nil {
		return nil
	}
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	latest := map[string]*zip.File{} // A sample that is tried again is written again.
	for _, member := range archive.File {
		latest[member.Name] = member
	}
	folder := l.folder(ctx, filepath.Dir(path))
	var runs []formats.Run
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		unpack := func() (string, error) {
			text, err := l.readMember(ctx, latest[name])
			if err != nil {
				return "", fileError(filepath.Join(path, name), err)
			}
			return text, nil
		}
		if run, isSample := formats.EvalRun(folder, filepath.Base(path), name, unpack); isSample {
			runs = append(runs, run)
		}
	}
	return runs
}

func (l Loader) readMember(ctx context.Context, member *zip.File) (string, error) {
	packed, err := member.Open()
	if err != nil {
		return "", err
	}
	defer func() { _ = packed.Close() }()
	content, err := l.openInflated(ctx, packed)
	if err != nil {
		return "", err
	}
	return readText(content, 0)
}
