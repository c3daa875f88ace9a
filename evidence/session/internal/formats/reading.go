package formats

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/fidelity/fidelity/evidence/session"
)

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

// gap notes work that could not be compared. Unlike a warning, it keeps the run from being identical to any.
func (r *reading) gap(f *file, at record, format string, args ...any) {
	gap := session.Gap{File: f.path, Line: at.line, Reason: fmt.Sprintf(format, args...)}
	r.gaps, r.warnings = append(r.gaps, gap), append(r.warnings, gap.String())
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
