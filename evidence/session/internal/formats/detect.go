// Package formats reads the JSON transcripts of agents, with one file a format, and tells them apart by content.
package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// A Run is one of the runs that a file holds.
type Run struct {
	ID      string
	Title   string
	Started time.Time // zero if the file does not say
	Read    func() (*session.Session, error)
}

// Contents are the runs of a file, in the order written.
type Contents struct {
	Runs []Run
	// Whole, if set, reads all the runs as one. It is what a file means when no run is named.
	Whole func() (*session.Session, error)
}

// A NotTranscriptError reports valid JSON of no known format.
type NotTranscriptError struct{ path, advice string }

func (e *NotTranscriptError) Error() string { return e.path + ": " + e.advice }

// Open finds the runs in the text of the named file of a folder.
func Open(folder *Folder, name, text string) (Contents, error) {
	f, err := folder.parse(name, text)
	if err != nil {
		return Contents{}, err
	}
	contents := detect(f, f.records())
	if len(contents.Runs) == 0 && (f.err == nil || len(f.values) == 1) {
		return Contents{}, &NotTranscriptError{f.path, adviceFor(f.values)}
	}
	for i := range contents.Runs {
		contents.Runs[i].ID = cmp.Or(contents.Runs[i].ID, strconv.Itoa(i+1))
	}
	return contents, f.err
}

// detect tries the formats in a fixed order, since a looser one would also take the files of a stricter one.
func detect(f *file, records []record) Contents {
	some := func(is func(record) bool) bool { return slices.ContainsFunc(records, is) }
	one := func(id string, read func(*reading, []record) *session.Session) Contents {
		return Contents{Runs: []Run{newRun(f, id, records, func(r *reading) *session.Session { return read(r, records) })}}
	}
	switch {
	case some(isATIF):
		return Contents{Runs: atifRuns(f, records)}
	case some(isTrace):
		return otelContents(f, records)
	case some(isGeminiHeader):
		return one(firstField(records, "sessionId"), readGemini)
	case some(isCodexLine), len(records) > 0 && isOldCodexHeader(records[0]):
		return one(codexID(records), readCodex)
	case some(isClaudeRecord):
		return one(firstField(records, "sessionId"), readClaude)
	case some(isDockerItem):
		return one("", func(r *reading, items []record) *session.Session { return readDockerItems(r, r.root, items) })
	case some(isEntry):
		return one("", func(r *reading, list []record) *session.Session { return readMessages(r, record{}, list).session })
	}
	return Contents{Runs: wrappedRuns(f, records)}
}

// wrappedRuns finds the runs among objects that each hold a run's list, or a list of such objects.
func wrappedRuns(f *file, wrappers []record) []Run {
	var runs []Run
	for _, w := range wrappers {
		batch := firstOf(w.Value, "sessions", "simulations", "samples")
		switch {
		case isInspectSample(w):
			runs = append(runs, inspectRun(f, w))
		case isDockerSession(w):
			runs = append(runs, dockerRun(f, w))
		case messageList(w).Exists():
			runs = append(runs, messagesRun(f, w))
		case batch.Kind() == jsonview.Array:
			runs = append(runs, wrappedRuns(f, f.objects(w, batch))...)
		}
	}
	return runs
}

// newRun offers a run whose calls all stand in the given records, or in other files.
func newRun(f *file, id string, records []record, read func(*reading) *session.Session) Run {
	return Run{ID: id, Read: func() (*session.Session, error) {
		r := newReading(f)
		r.search(f, records...)
		s := read(r)
		s.ID = id
		return r.finish(s)
	}}
}

func firstField(records []record, key string) string {
	for _, r := range records {
		if value := r.field(key); value != "" {
			return value
		}
	}
	return ""
}

// ParseTime reads a time as transcripts and stores write it. It returns the zero time for any other text.
func ParseTime(text string) time.Time {
	text = strings.Replace(text, " ", "T", 1)
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t
	}
	t, _ := time.Parse("2006-01-02T15:04:05", text)
	return t
}

func adviceFor(values []record) string {
	if slices.ContainsFunc(values, isClaudeStream) {
		return "this is Claude Code's stream-json output, not its transcript; give the session's file from ~/.claude/projects"
	}
	v := values[0]
	if v.At("/log/entries").Exists() || v.Get("evidence_id").Exists() {
		return "this is a recording of HTTP calls, not an agent's transcript; compare recordings with `fidelity diff`"
	}
	return fmt.Sprintf("not an agent's transcript: it is a JSON %s, but of none of the formats that "+
		"`fidelity sessions --help` lists", v.Kind())
}
