package evidence

import (
	"context"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fidelity/fidelity/evidence/internal/source"
)

// Limits bounds what reading one file may cost. A field that is zero takes its default.
type Limits struct {
	// FileSize is the most bytes in a file, and in the files attached to it: 16 GiB.
	FileSize int64
	// InflatedSize is the most bytes that come out of a gzip or a zip, and out of compressed bodies: 1.5 GiB.
	InflatedSize int64
	// ValueSize is the most bytes in one body or other value: 256 MiB.
	ValueSize int64
	// Depth is the deepest nesting: 10,000, and never over 50,000. A body that is nested deeper is text.
	Depth int
	// Records is the most entries in a file: 2,000,000.
	Records int
}

// A Loader reads captures and manifests, telling formats apart by content. The zero Loader is ready, and one may
// read several files at once. Every error from its methods is a *LoadError.
type Loader struct {
	Limits Limits
	// Jobs is how many goroutines index the bodies of one large file, while it is read on. With 1 the caller's
	// goroutine does everything. If it is not positive, there is one for each core.
	Jobs int
	// Headers names further response headers to keep in each record, in any case. A credential's name is passed over.
	Headers []string
	// RequestHeaders asks for each record's RequestHeaders, which only a call to a real server needs.
	RequestHeaders bool
	// Progress, if set, is told each further count of a file's bytes that were read, perhaps on another goroutine.
	Progress func(bytes int64)
}

// Load reads a capture with the default limits.
func Load(path string) (*Capture, error) { return Loader{}.Load(context.Background(), path) }

// LoadManifest reads a manifest with the default limits.
func LoadManifest(path string) (*Manifest, error) {
	return Loader{}.LoadManifest(context.Background(), path)
}

// Load reads a HAR or REA's Evidence of a capture: plain, gzipped or zipped, in UTF-8 or UTF-16.
// Attached bodies are looked for in the file's own folder, and never outside it.
func (l Loader) Load(ctx context.Context, path string) (*Capture, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, newLoadError(path, err)
	}
	defer func() { _ = f.Close() }()
	folder := &lazyRoot{path: filepath.Dir(path)}
	defer folder.close()
	capture, err := l.readCapture(ctx, f, folder)
	if err != nil {
		return nil, newLoadError(path, err)
	}
	capture.Label = filepath.Base(path)
	return capture, nil
}

// Read is Load for a stream, which label names. It opens no file, so only a zip can bring attached bodies.
func (l Loader) Read(ctx context.Context, label string, r io.Reader) (*Capture, error) {
	capture, err := l.readCapture(ctx, r, nil)
	if err != nil {
		return nil, newLoadError(label, err)
	}
	capture.Label = label
	return capture, nil
}

// LoadManifest reads REA's Evidence of an environment manifest.
func (l Loader) LoadManifest(ctx context.Context, path string) (*Manifest, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, newLoadError(path, err)
	}
	defer func() { _ = f.Close() }()
	return l.ReadManifest(ctx, path, f)
}

// ReadManifest is LoadManifest for a stream, which label names.
func (l Loader) ReadManifest(ctx context.Context, label string, r io.Reader) (*Manifest, error) {
	doc, err := l.readDocument(ctx, r, nil)
	if err != nil {
		return nil, newLoadError(label, err)
	}
	manifest, err := doc.manifest()
	if err != nil {
		return nil, newLoadError(label, err)
	}
	return manifest, nil
}

func (l Loader) readCapture(ctx context.Context, r io.Reader, folder fs.FS) (*Capture, error) {
	doc, err := l.readDocument(ctx, r, folder)
	if err != nil {
		return nil, err
	}
	if doc.isHAR {
		doc.plain.ID = digestPrefix + hex.EncodeToString(doc.digest)
		return doc.plain, nil
	}
	id, found, err := doc.capture()
	if err != nil {
		return nil, err
	}
	records := l.newCollector(ctx)
	for i := range found.Calls {
		records.add(&found.Calls[i])
	}
	capture := records.finish()
	capture.ID, capture.NoRequestBodies, capture.NoResponseBodies = id, found.NoRequestBodies, found.NoResponseBodies
	return capture, ctx.Err()
}

// digestPrefix starts the id of a plain HAR.
const digestPrefix = "sha256:"

// DecodeText returns a text file's bytes as UTF-8: it drops a byte order mark, and transcodes UTF-16.
func DecodeText(data []byte) []byte { return source.Decode(data) }

// A lazyRoot is a folder that nothing can lead out of, not even a link. It is opened only if a file is asked for.
type lazyRoot struct {
	path string
	root *os.Root
}

func (r *lazyRoot) open() (err error) {
	if r.root == nil {
		r.root, err = os.OpenRoot(r.path)
	}
	return err
}

func (r *lazyRoot) Open(name string) (fs.File, error) {
	if err := r.open(); err != nil {
		return nil, err
	}
	return r.root.FS().Open(name)
}

func (r *lazyRoot) Stat(name string) (fs.FileInfo, error) {
	if err := r.open(); err != nil {
		return nil, err
	}
	return fs.Stat(r.root.FS(), name)
}

func (r *lazyRoot) close() {
	if r.root != nil {
		_ = r.root.Close()
	}
}
