package formats

import (
	"fmt"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// A StoredSession is one session as docker-agent's SQLite store keeps it.
type StoredSession struct {
	WorkDir string
	Rows    []StoredRow
	// Messages is the JSON list of items, which older stores have in place of rows.
	Messages string
}

// A StoredRow is one item of a StoredSession.
type StoredRow struct {
	Position                               int
	Type, Agent, MessageJSON, SubSessionID string
}

// ReadStored reads a session of the store at path, and its sub-sessions. fetch returns nil for an unknown id.
func ReadStored(path, id string, maxDepth int, fetch func(id string) (*StoredSession, error)) (*session.Session, error) {
	r := storeReader{newReading(&file{path: path}), maxDepth, fetch, map[string]bool{}}
	s, err := r.read(id)
	if err != nil {
		return nil, err
	}
	if s == nil {
		return nil, fmt.Errorf("%s: session %s cannot be read", path, id)
	}
	s.Format = "docker-agent-sqlite"
	return r.finish(s)
}

type storeReader struct {
	*reading
	maxDepth int
	fetch    func(id string) (*StoredSession, error)
	seen     map[string]bool
}

func (r storeReader) read(id string) (*session.Session, error) {
	stored, err := r.fetch(id)
	if stored == nil || err != nil {
		return nil, err
	}
	r.seen[id] = true
	f := &file{path: r.root.path + "#" + id}
	r.files = append(r.files, f)
	read := r.readRows
	if len(stored.Rows) == 0 {
		read = r.readList
	}
	s, err := read(f, stored)
	if err == nil {
		s.ID, s.WorkDir = id, stored.WorkDir
	}
	return s, err
}

func (r storeReader) readList(f *file, stored *StoredSession) (*session.Session, error) {
	list, err := jsonview.ParseDepth(stored.Messages, r.maxDepth)
	if err != nil && stored.Messages != "" {
		return nil, fmt.Errorf("%s: column messages: not valid JSON: %w", f.path, err)
	}
	r.search(f, record{Value: list})
	return readDockerItems(r.reading, f, f.objects(record{}, list)), nil
}

func (r storeReader) readRows(f *file, stored *StoredSession) (*session.Session, error) {
	c := newConversation(r.reading, f, dockerAgent)
	for _, row := range stored.Rows {
		switch {
		case row.Type == "message":
			m, err := jsonview.ParseDepth(row.MessageJSON, r.maxDepth)
			if err != nil {
				return nil, fmt.Errorf("%s: item %d: message_json: not valid JSON: %w", f.path, row.Position, err)
			}
			r.search(f, record{Value: m})
			c.add(record{Value: m}, roleOf(record{Value: m}), row.Agent)
		case row.Type != "subsession":
			r.search(f, record{Value: asValue(row.MessageJSON)})
		case r.seen[row.SubSessionID]:
			r.warn(f, record{}, "item %d delegates to session %s, which is already part of the run, and was read once",
				row.Position, row.SubSessionID)
		default:
			sub, err := r.read(row.SubSessionID)
			if err != nil {
				return nil, err
			}
			if sub == nil {
				r.gap(f, record{}, "item %d delegates to a sub-session %q that is missing from the store, "+
					"so its turns were not compared", row.Position, row.SubSessionID)
				continue
			}
			c.delegate(sub)
		}
	}
	return c.session, nil
}
