package judge

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/sent"
)

// sentPairs is the values that stood for each other in the two sides' requests. Few probes ask, so the requests are
// read only then.
type sentPairs struct {
	unread [][2]*evidence.Request
	pairs  map[[2]string]bool
}

// NoteRequests keeps two requests that both succeeded, for [Memory.WasSent].
func (m *Memory) NoteRequests(live, env *evidence.Request) {
	if !sent.Alike(live, env) {
		m.sent.unread = append(m.sent.unread, [2]*evidence.Request{live, env})
	}
}

// WasSent reports whether two requests that both succeeded had these two values in one place.
func (m *Memory) WasSent(live, env string) bool {
	if m.sent.pairs == nil {
		m.sent.pairs = map[[2]string]bool{}
	}
	for _, requests := range m.sent.unread {
		sent.Each(requests[0], requests[1], func(v *sent.Value) {
			if v.Live != v.Env {
				m.sent.pairs[[2]string{v.Live, v.Env}] = true
			}
		})
	}
	m.sent.unread = nil
	return m.sent.pairs[[2]string{live, env}]
}
