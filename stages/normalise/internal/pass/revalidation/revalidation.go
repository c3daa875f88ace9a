// Package revalidation is the pass for answers that tell a client to use its cache.
package revalidation

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass takes a 304 for the answer that it revalidates: that side's last one to the same address. So a stale 304 is
// still reported. If that answer came before the recording, only the statuses compare.
//
//	GET /config gets {"theme": "dark"} on both sides, and then 304 on one and {"theme": "dark"} on the other
var Pass = step.Pass{
	Name:    "revalidation",
	Doc:     "a 304 is compared as that side's last answer from the same address",
	Prepare: prepare,
}

// A cache holds one side's last answers, by address.
type cache map[address]*evidence.Body

type address struct{ origin, path, query string }

func prepare(s *step.Replayed) bool {
	live, env := s.Sides()
	if protocol.Of(live.Request).Intent(live.Request) != protocol.Read {
		return false
	}
	caches := step.State[struct{ live, env cache }](s.Probe)
	if caches.live == nil {
		caches.live, caches.env = cache{}, cache{}
	}
	liveWasCached, envWasCached := caches.live.resolve(s.Record.Origin, &live), caches.env.resolve(s.Record.Origin, &env)
	if liveWasCached == envWasCached {
		return false // Two that are cached have been judged already.
	}
	if env.Body.Kind == evidence.UnrecordedBody {
		live.Body = env.Body // There is nothing to compare it with.
	}
	s.Restate(live, env)
	return true
}

// resolve keeps an answer or, if it is a 304, replaces it by the one that was kept. It reports whether it replaced it.
func (c cache) resolve(origin string, side *step.Side) bool {
	const ok = 200
	at := address{origin, side.Request.Path, side.Request.Query}
	if protocol.REST.DecodeAnswer(side.Status, evidence.Body{}).Outcome != protocol.Unchanged {
		if side.Status == ok {
			c[at] = new(side.Body)
		}
		return false
	}
	side.Status, side.Body = ok, evidence.Body{Kind: evidence.UnrecordedBody}
	if kept, known := c[at]; known {
		side.Body = *kept
	}
	return true
}
