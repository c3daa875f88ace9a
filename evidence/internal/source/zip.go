package source

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// An Archive is a zip that holds one recording, and perhaps its bodies.
type Archive struct {
	// Folder holds the members beside the recording.
	Folder fs.FS
}

// ErrNotOneRecording is in the chain of the error for a zip that holds no HAR, or several.
var ErrNotOneRecording = errors.New("a zip must hold one .har file")

func openZip(ctx context.Context, r io.Reader, stored *meter, whole *io.SectionReader, limits Limits) (*Archive, io.Reader, error) {
	if whole == nil {
		data, err := io.ReadAll(r)
		if err != nil {
			return nil, nil, err
		}
		whole = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	if stored.progress != nil {
		stored.progress(whole.Size() - stored.count)
	}
	z, err := zip.NewReader(whole, whole.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, nil, fmt.Errorf("the zip is cut off or damaged: %w", err)
	}
	recording, err := recordingIn(z, limits.InflatedSize)
	if err != nil {
		return nil, nil, err
	}
	folder, err := fs.Sub(z, path.Dir(recording.Name))
	if err != nil {
		return nil, nil, fmt.Errorf("the zip's member %q has an unsafe name", recording.Name)
	}
	text, err := recording.Open() // closing it would free nothing that the collector does not
	if err != nil {
		return nil, nil, fmt.Errorf("the zip's member %q: %w", recording.Name, err)
	}
	return &Archive{folder}, &meter{ctx: ctx, r: text, limit: LimitError{InflatedSizeLimit, limits.InflatedSize}}, nil
}

// recordingIn finds the one HAR. It can trust the stated sizes, since archive/zip fails a member that outgrows its own.
func recordingIn(z *zip.Reader, limit int64) (*zip.File, error) {
	var files, hars []*zip.File
	left := uint64(limit)
	for _, f := range z.File {
		if f.UncompressedSize64 > left {
			return nil, &LimitError{InflatedSizeLimit, limit}
		}
		left -= f.UncompressedSize64
		if strings.HasSuffix(f.Name, "/") || strings.HasPrefix(path.Base(f.Name), ".") {
			continue // a folder, or what macOS adds
		}
		files = append(files, f)
		if strings.EqualFold(path.Ext(f.Name), ".har") {
			hars = append(hars, f)
		}
	}
	switch {
	case len(hars) == 1:
		return hars[0], nil
	case len(hars) > 1:
		return nil, fmt.Errorf("%w, but this one holds %d; unpack it and name the folder", ErrNotOneRecording, len(hars))
	case len(files) == 1:
		return files[0], nil
	}
	return nil, fmt.Errorf("%w, but this one holds none; in Playwright, record with recordHar, not as a trace", ErrNotOneRecording)
}
