package formats

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/source"
	"github.com/fidelity/fidelity/evidence/session"
)

// A Folder is the folder that holds a transcript. A reader opens nothing outside it.
type Folder struct {
	// Path is the folder as the user named it, for messages.
	Path string
	// Text reads a file inside the folder. For any other name, its error wraps fs.ErrNotExist.
	Text func(name string) (string, error)
	// Names lists the files of a folder inside this one, sorted.
	Names func(dir string) []string
	// Limits bounds the nesting of JSON, and the records of one file.
	Limits source.Limits
}

func (d *Folder) parse(name, text string) (*file, error) {
	f := &file{folder: d, name: name, path: filepath.Join(d.Path, filepath.FromSlash(name)), text: text}
	return f, f.parse()
}

// A reading gathers what the files of one run have in common: the warnings, and the first error.
type reading struct {
	root     *file
	files    []*file
	opened   map[string]bool
	warnings []string
	err      error
}

func newReading(root *file) *reading {
	return &reading{root: root, files: []*file{root}, opened: map[string]bool{root.name: true}}
}

func (r *reading) warn(f *file, at record, format string, args ...any) {
	r.warnings = append(r.warnings, f.place(at)+": "+fmt.Sprintf(format, args...))
}

// open reads another file of the run. It returns nil for one that is missing, broken or already read.
func (r *reading) open(name string) *file { return r.openIf(name, "") }

// openIf is open for a file that may be another run's, and is passed over unless it mentions the given text.
func (r *reading) openIf(name, mention string) *file {
	if name = path.Clean(name); r.opened[name] || r.err != nil {
		return nil
	}
	text, err := r.root.folder.Text(name)
	if err != nil {
		if mention == "" && !errors.Is(err, fs.ErrNotExist) {
			r.err = err
		}
		return nil
	}
	if strings.TrimLeft(text, space) == "" || !strings.Contains(text, mention) {
		return nil
	}
	r.opened[name] = true
	f, err := r.root.folder.parse(name, text)
	if err != nil {
		if trimmed := strings.Trim(text, space); strings.Contains(trimmed, "\n") || !isCutShort(trimmed) {
			r.err = err
			return nil
		}
		f.cutAt = 1 // a sub-agent that had only begun to write
	}
	r.files = append(r.files, f)
	return f
}

// finish returns s with the warnings, or the first error of any file.
func (r *reading) finish(s *session.Session) (*session.Session, error) {
	if r.err != nil {
		return nil, r.err
	}
	for _, f := range r.files {
		if f.err != nil {
			return nil, f.err
		}
		r.warnings = append(r.warnings, f.warnings...)
		if f.cutAt > 0 {
			r.warn(f, record{line: f.cutAt}, "the last line is half written, and was left out")
		}
	}
	s.Warnings = r.warnings
	return s, nil
}

// stem returns a file's name without its folder and extensions.
func stem(name string) string {
	name = strings.TrimSuffix(path.Base(name), ".gz")
	return strings.TrimSuffix(name, path.Ext(name))
}

func addSubSession(s, sub *session.Session) {
	s.Items = append(s.Items, session.Item{SubSession: sub})
}
