package simulator

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// withOperationsAsTables reads a state that was saved by a version which took each operation for a route of its own,
// and so has types such as "/runs/search". It returns any other state as it is.
//
// Such a state is laid over the initial one, since it lacks the tables that were not found then. An entity goes to the
// table that its operation shows. A document, or an entity with no key, was only a copy of a recorded answer.
func (s *Simulator) withOperationsAsTables(state State) State {
	ofOperation := func(e Entity) bool { return s.carrierAt(e.Type) != nil || s.isEnvelopeType(e.Type) }
	isAnswer := func(d Document) bool {
		table, _ := s.documentAt(d.Path)
		return table == nil && s.carrierAt(d.Path) != nil
	}
	if !slices.ContainsFunc(state.Entities, ofOperation) && !slices.ContainsFunc(state.Documents, isAnswer) {
		return state
	}
	upgraded := State{Documents: slices.DeleteFunc(slices.Clone(state.Documents), isAnswer)}
	saved, has := map[string]bool{}, map[[2]string]bool{}
	for _, e := range state.Entities {
		if ofOperation(e) {
			e = s.entityOfOperation(e)
		}
		if e.Type != "" && !has[[2]string{e.Type, e.ID}] {
			saved[e.Type], has[[2]string{e.Type, e.ID}] = true, true
			upgraded.Entities = append(upgraded.Entities, e)
		}
	}
	for _, e := range s.NewSession().State().Entities {
		if !saved[e.Type] {
			upgraded.Entities = append(upgraded.Entities, e)
		}
	}
	return upgraded
}

// carrierAt returns the handler of the operations at a path, or nil if there are none or a table has that type.
func (s *Simulator) carrierAt(path string) *model.Handler {
	if s.model.Restated.Router == nil || s.hasType(path) {
		return nil
	}
	for _, method := range []string{"GET", "POST"} {
		match := s.model.Router.Route(&evidence.Request{Method: method, Path: path})
		if match.Tool != nil && s.model.Handlers[match.Index].Carries != nil {
			return s.model.Handlers[match.Index]
		}
	}
	return nil
}

// isEnvelopeType reports whether a type is that of objects inside answers to operations, such as "/#result".
func (s *Simulator) isEnvelopeType(name string) bool {
	return s.model.Restated.Router != nil && strings.HasPrefix(name, "/#") && !s.hasType(name)
}

func (s *Simulator) hasType(name string) bool {
	return slices.ContainsFunc(s.model.Tables, func(t *model.Table) bool { return t.Type == name })
}

// entityOfOperation returns an entity as a row of the table that its operation shows, or else the zero value.
func (s *Simulator) entityOfOperation(e Entity) Entity {
	h := s.carrierAt(e.Type)
	if h == nil || h.Binding == nil || h.Binding.Handler == nil || h.Binding.Handler.Table == nil {
		return Entity{}
	}
	table := h.Binding.Handler.Table
	layout := model.Layout{Groups: h.Binding.Layout.Groups, Omitted: h.Binding.Layout.Omitted}
	fields := layout.Plain(e.Fields, 1)[0]
	key := fields.Get(table.Key).Text()
	if key == "" {
		return Entity{}
	}
	return Entity{Type: table.Type, Collection: table.Type, ID: key, Fields: fields}
}
