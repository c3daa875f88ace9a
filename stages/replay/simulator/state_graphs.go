package simulator

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A version that learned no rows of a GraphQL API saved states with none, which stood for the recorded data. So a state
// in which such an API really has no rows says so, with a document at its endpoint and this suffix.
const emptiedSuffix = "/#emptied"

// rowlessGraphs returns the GraphQL endpoints that have tables, and no entity in a state.
func (s *Simulator) rowlessGraphs(state State) (endpoints []string) {
	for i, h := range s.model.Handlers {
		if h.Carries == nil || h.Carries.Resolver == nil {
			continue
		}
		endpoint := s.model.Router.Manifest().Tools[i].Template
		hasTables := slices.ContainsFunc(s.model.Tables, func(t *model.Table) bool { return strings.HasPrefix(t.Type, endpoint+"/") })
		hasRows := slices.ContainsFunc(state.Entities, func(e Entity) bool { return strings.HasPrefix(e.Type, endpoint+"/") })
		if hasTables && !hasRows && !slices.Contains(endpoints, endpoint) {
			endpoints = append(endpoints, endpoint)
		}
	}
	return endpoints
}

// withEmptiedGraphs marks the GraphQL APIs that have no rows left.
func (s *Simulator) withEmptiedGraphs(state State) State {
	for _, endpoint := range s.rowlessGraphs(state) {
		state.Documents = append(state.Documents, Document{Path: endpoint + emptiedSuffix, Value: model.True})
	}
	return state
}

// withGraphRows gives its initial rows to each GraphQL API of which a state says nothing, and takes the marks out.
func (s *Simulator) withGraphRows(state State) State {
	for _, endpoint := range s.rowlessGraphs(state) {
		if slices.ContainsFunc(state.Documents, func(d Document) bool { return d.Path == endpoint+emptiedSuffix }) {
			continue
		}
		for _, e := range s.NewSession().State().Entities {
			if strings.HasPrefix(e.Type, endpoint+"/") {
				state.Entities = append(slices.Clip(state.Entities), e)
			}
		}
	}
	state.Documents = slices.DeleteFunc(slices.Clone(state.Documents), func(d Document) bool { return strings.HasSuffix(d.Path, emptiedSuffix) })
	return state
}
