package formats

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/source"
	"github.com/fidelity/fidelity/evidence/session"
)

// A Folder is the folder that holds a transcript. A reader opens nothing outside it, but for Codex's other days.
type Folder struct {
	// Path is the folder as the user named it, for messages.
	Path string
	// Text reads a file inside the folder. For any other name, its error wraps fs.ErrNotExist.
	Text func(name string) (string, error)
	// Names lists the files of a folder inside this one, sorted.
	Names func(dir string) []string
	// Folders lists its folders likewise.
	Folders func(dir string) []string
	// FirstLine reads the first line of a file, or returns "".
	FirstLine func(name string) string
	// Above returns the folder that many levels up, and the way back down with slashes, such as "2026/03/02".
	Above func(levels int) (above *Folder, down string)
	// Limits bounds the nesting of JSON, and the records of one file.
	Limits source.Limits
}

func (d *Folder) parse(name, text string) (*file, error) {
	f := &file{folder: d, name: name, path: filepath.Join(d.Path, filepath.FromSlash(name)), text: text}
	err := f.parse()
	if err != nil && strings.Contains(text, `"epoch"`) {
		f = &file{folder: d, name: name, path: f.path, text: withConstantsQuoted(text)}
		err = f.parse()
	}
	return f, err
}

// filesUnder lists the files in dir and in the folders under it, down to the given depth.
func (d *Folder) filesUnder(dir string, depth int) []string {
	var names []string
	for _, name := range d.Names(dir) {
		names = append(names, path.Join(dir, name))
	}
	if depth == 0 {
		return names
	}
	for _, inner := range d.Folders(dir) {
		names = append(names, d.filesUnder(path.Join(dir, inner), depth-1)...)
	}
	return names
}

var dayFolder = regexp.MustCompile(`^\d{4}/\d\d/\d\d$`)

// withOtherDays returns the tree of YYYY/MM/DD folders that d is a day of, and the prefix of d's files in it.
// Any other folder is returned as it is.
func (d *Folder) withOtherDays() (tree *Folder, prefix string) {
	if above, down := d.Above(3); dayFolder.MatchString(down) {
		return above, down + "/"
	}
	return d, ""
}

// A reading gathers what the files of one run have in common: the calls, the warnings, and the first error.
type reading struct {
	ledger
	root         *file
	files        []*file
	opened       map[string]bool
	warnings     []string
	unknownKinds map[string]bool // the types of items that were warned of
	gaps         []session.Gap
	err          error
}

func newReading(root *file) *reading {
	r := &reading{root: root, files: []*file{root}, opened: map[string]bool{root.name: true}}
	r.accounted, r.ids, r.hosted = map[*byte]bool{}, map[string]bool{}, map[string]bool{}
	r.unknownKinds = map[string]bool{}
	return r
}

func (r *reading) warn(f *file, at record, format string, args ...any) {
	r.warnings = append(r.warnings, f.place(at)+": "+fmt.Sprintf(format, args...))
}

// open reads another file of the run. It returns nil for one that is missing, broken or already read.
func (r *reading) open(name string) *file { return r.openIn(r.root.folder, name, "") }

// openIn is open for a file that may be another run's, and is passed over unless it mentions the given text.
func (r *reading) openIn(folder *Folder, name, mention string) *file {
	name = path.Clean(name)
	if r.opened[name] || r.err != nil {
		return nil
	}
	text, err := folder.Text(name)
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
	f, err := folder.parse(name, text)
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
		if f != r.root { // which may hold other runs too
			r.search(f, f.values...)
		}
		if f.cutAt > 0 {
			r.noteCut(f)
		}
	}
	r.findUnread()
	s.Warnings, s.Gaps = r.warnings, r.gaps
	return s, nil
}

func (r *reading) noteCut(f *file) {
	written, at := strings.TrimRight(f.text, space), record{line: f.cutAt}
	if callInJSON.MatchString(written[strings.LastIndexByte(written, '\n')+1:]) {
		r.gap(f, at, "the last line is half written, so the call in it was not compared")
		return
	}
	r.warn(f, at, "the last line is half written, and was left out")
}

// isLog reports whether a file is named as one of JSON lines, compressed or not.
func isLog(name string) bool { return strings.HasSuffix(uncompressedName(name), ".jsonl") }

func uncompressedName(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
}

// stem returns a file's name without its folder and extensions.
func stem(name string) string {
	name = uncompressedName(path.Base(name))
	return strings.TrimSuffix(name, path.Ext(name))
}

func addSubSession(s, sub *session.Session) {
	s.Items = append(s.Items, session.Item{SubSession: sub})
}

// addSubSessions puts each delegated run after its turn, and those under nil before any.
func addSubSessions(s *session.Session, after map[*session.Message][]*session.Session) {
	turns := s.Items
	s.Items = nil
	for _, sub := range after[nil] {
		addSubSession(s, sub)
	}
	for _, item := range turns {
		s.Items = append(s.Items, item)
		for _, sub := range after[item.Message] {
			addSubSession(s, sub)
		}
	}
}
