package recording

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/sent"
	"github.com/fidelity/fidelity/stages/step"
)

// planByOwnNames pairs the calls that are left, and whose paths differ only in names that each client gave in one write.
//
//	POST /users {"login": "qa_x7"} and {"login": "qa_k2"}, and then GET /users/qa_x7 and GET /users/qa_k2
func (a *alignment) planByOwnNames(live []step.Scripted, other []*evidence.Record) {
	waiting := map[[2]string][]int{}
	for j, call := range a.other {
		if key := [2]string{other[j].Request.Method, call.path}; call.plannedFor < 0 {
			waiting[key] = append(waiting[key], j)
		}
	}
	if len(waiting) == 0 || !slices.ContainsFunc(a.live, func(call liveCall) bool { return call.planned < 0 }) {
		return
	}
	partners := a.ownNames(live, other)
	for i, call := range a.live {
		if call.planned >= 0 {
			continue
		}
		segments := strings.Split(call.path, "/")
		for k, segment := range segments {
			if partner, ok := partners[segment]; ok {
				segments[k] = partner
			}
		}
		key := [2]string{live[i].Request.Method, strings.Join(segments, "/")}
		if queue := waiting[key]; len(queue) > 0 && key[1] != call.path {
			a.plan(i, queue[0])
			waiting[key] = queue[1:]
		}
	}
}

// ownNames returns the other client's value for each live one that paired writes have in one place of their bodies.
// It leaves out those that both clients wrote somewhere, which name one thing on both sides.
func (a *alignment) ownNames(live []step.Scripted, other []*evidence.Record) map[string]string {
	partners, liveWrote, otherWrote := map[string]string{}, map[string]bool{}, map[string]bool{}
	for i, call := range a.live {
		if call.planned < 0 || !protocol.MayWrite(live[i].Request) {
			continue
		}
		sent.Each(live[i].Request, &other[call.planned].Request, func(v *sent.Value) {
			if v.Part == sent.Body && !v.Unlike {
				partners[v.Live], liveWrote[v.Live], otherWrote[v.Env] = v.Env, true, true
			}
		})
	}
	for name, partner := range partners {
		if name == "" || otherWrote[name] || liveWrote[partner] {
			delete(partners, name)
		}
	}
	return partners
}
