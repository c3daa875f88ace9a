package serve

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator"
)

const snapshotVersion = 1

// getState returns the whole of a state, as REA's one data part.
func (s *Server) getState(header http.Header) (string, error) {
	st, err := s.states.of(header)
	if err != nil {
		return "", err
	}
	st.mu.Lock()
	defer st.mu.Unlock()
	snapshot := s.conceal.JSON(writeSnapshot(st.session.(simulated).State()))
	return `{"parts":[{"kind":"data","data":{"rea_state":` + snapshot.Raw() + `}}]}`, nil
}

// setState replaces the whole of a state, and starts an episode. A seed is checked, and is what the state is reset to
// from then on. After an error, nothing has changed.
func (s *Server) setState(header http.Header, params jsonview.Value, isSeed bool) error {
	origin, err := s.originOf(params, isSeed)
	if err != nil {
		return err
	}
	st, err := s.states.of(header)
	if err != nil {
		return err
	}
	st.mu.Lock()
	defer st.mu.Unlock()
	newSession := startingAt(origin)
	if isSeed {
		st.seed = newSession
	}
	s.states.begin(st, newSession(), s.states.editions.Add(1))
	return nil
}

// firstOrigin returns the state that the server starts from.
func (s *Server) firstOrigin(ctx context.Context) (*simulator.Origin, error) {
	path := s.options.StateFile
	if path == "" {
		return s.simulator.NewSession().Origin(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // It was only read.
	text, err := evidence.Loader{}.ReadJSON(ctx, path, file)
	if err != nil {
		return nil, err
	}
	given, err := jsonview.Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	origin, err := s.originOf(given, true)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return origin, nil
}

// originOf reads a given state.
func (s *Server) originOf(given jsonview.Value, check bool) (*simulator.Origin, error) {
	if given.Get("parts").Len() > 1 {
		return nil, errors.New("a state has one part")
	}
	snapshot, err := readSnapshot(s.reveal.JSON(unwrapped(given)))
	if err != nil {
		return nil, err
	}
	session := s.simulator.NewSession()
	if err := session.SetState(snapshot); err != nil {
		return nil, err
	}
	if limit := s.options.MaxStateSize; session.Size() > limit {
		return nil, fmt.Errorf("%w: the state's size is over the limit of %d bytes", errNoRoom, limit)
	}
	if !check {
		return session.Origin(), nil
	}
	if err := session.CheckState(); err != nil {
		return nil, errors.New(s.conceal.Text(err.Error()))
	}
	return session.Origin(), nil
}

// unwrapped finds the rea_state in the reply to data/get, or in any of the objects around it, or is given it alone.
func unwrapped(given jsonview.Value) jsonview.Value {
	for _, pointer := range []string{"/result", "/parts/0", "/data", "/rea_state"} {
		if inner := given.At(pointer); inner.Exists() {
			given = inner
		}
	}
	return given
}

func writeSnapshot(snapshot simulator.State) jsonview.Value {
	var b jsonview.Builder
	text := func(key, value string) {
		b.Key(key)
		b.String(value)
	}
	b.BeginObject()
	b.Key("version")
	b.Int(snapshotVersion)
	b.Key("entities")
	b.BeginArray()
	for _, entity := range snapshot.Entities {
		b.BeginObject()
		text("type", entity.Type)
		text("collection", entity.Collection)
		text("id", entity.ID)
		b.Key("fields")
		b.Value(entity.Fields)
		b.End()
	}
	b.End()
	b.Key("documents")
	b.BeginArray()
	for _, document := range snapshot.Documents {
		b.BeginObject()
		text("path", document.Path)
		b.Key("value")
		b.Value(document.Value)
		b.End()
	}
	b.End()
	b.End()
	return b.Finish()
}

func readSnapshot(v jsonview.Value) (snapshot simulator.State, err error) {
	entities, documents := v.Get("entities"), v.Get("documents")
	switch version, _ := v.Get("version").Int(); {
	case !entities.Exists() && !v.Get("version").Exists():
		return snapshot, errors.New(`a state is what data/get gives: {"parts":[{"kind":"data","data":{"rea_state":{…}}}]}`)
	case version != snapshotVersion:
		return snapshot, fmt.Errorf("rea_state.version must be %d", snapshotVersion)
	case entities.Kind() != jsonview.Array || documents.Exists() && documents.Kind() != jsonview.Array:
		return snapshot, errors.New("rea_state.entities and rea_state.documents must be arrays")
	}
	for i, entity := range entities.Elements() {
		kind, collection, id, fields := entity.Get("type"), entity.Get("collection"), entity.Get("id"), entity.Get("fields")
		hasNames := kind.Kind() == jsonview.String && (!collection.Exists() || collection.Kind() == jsonview.String)
		hasID := id.Kind() == jsonview.String || id.Kind() == jsonview.Number
		if !hasNames || !hasID || fields.Kind() != jsonview.Object {
			return snapshot, fmt.Errorf("rea_state.entities[%d] must have a type, an id and an object of fields", i)
		}
		snapshot.Entities = append(snapshot.Entities, simulator.Entity{
			Type: kind.Text(), Collection: collection.Text(), ID: id.Text(), Fields: fields,
		})
	}
	for i, document := range documents.Elements() {
		path, value := document.Get("path"), document.Get("value")
		if path.Kind() != jsonview.String || !value.Exists() {
			return snapshot, fmt.Errorf("rea_state.documents[%d] must have a path and a value", i)
		}
		snapshot.Documents = append(snapshot.Documents, simulator.Document{Path: path.Text(), Value: value})
	}
	return snapshot, nil
}
