package serve

import (
	"errors"
	"fmt"
	"net/http"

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

// setState replaces the whole of a state. After an error, nothing has changed.
func (s *Server) setState(header http.Header, params jsonview.Value) error {
	part := params
	if parts := params.Get("parts"); parts.Len() > 1 {
		return errors.New("data/add takes one part")
	} else if parts.Exists() {
		part = parts.Index(0)
	}
	snapshot, err := readSnapshot(s.reveal.JSON(part.At("/data/rea_state")))
	if err != nil {
		return err
	}
	session := s.simulator.NewSession()
	if err := session.SetState(snapshot); err != nil {
		return err
	}
	if limit := s.options.MaxStateSize; session.Size() > limit {
		return fmt.Errorf("%w: the state's size is over the limit of %d bytes", errNoRoom, limit)
	}
	st, err := s.states.of(header)
	if err == nil {
		s.states.replace(st, simulated{session}, s.states.editions.Add(1))
	}
	return err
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
	case v.Kind() != jsonview.Object:
		return snapshot, errors.New(`data/add takes what data/get gives: {"parts":[{"kind":"data","data":{"rea_state":{…}}}]}`)
	case version != snapshotVersion:
		return snapshot, fmt.Errorf("rea_state.version must be %d", snapshotVersion)
	case entities.Kind() != jsonview.Array || documents.Exists() && documents.Kind() != jsonview.Array:
		return snapshot, errors.New("rea_state.entities and rea_state.documents must be arrays")
	}
	for i, entity := range entities.Elements() {
		kind, collection, id, fields := entity.Get("type"), entity.Get("collection"), entity.Get("id"), entity.Get("fields")
		hasNames := kind.Kind() == jsonview.String && collection.Kind() == jsonview.String
		hasID := id.Kind() == jsonview.String || id.Kind() == jsonview.Number
		if !hasNames || !hasID || fields.Kind() != jsonview.Object {
			return snapshot, fmt.Errorf("rea_state.entities[%d] must have a type, a collection, an id and an object of fields", i)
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
