package traffic

import (
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// restoreStale gives each 304 the answer that it revalidates: the last one to the same read. It returns the reads that
// show nothing: a 304 with no such answer, and one whose body was dropped if another recording of it has a body.
func restoreStale(calls []*model.Recording) map[*model.Recording]bool {
	isStale := func(c *model.Recording) bool { return outcomeOf(c) == protocol.Unchanged || c.LacksBody() }
	if !pick.Some(calls, isStale) {
		return nil
	}
	type read struct{ path, query string }
	last, hasBody := map[read]*model.Recording{}, map[read]bool{}
	empty := map[*model.Recording]bool{}
	reads := pick.Filter(calls, isRead)
	for _, c := range reads {
		key := read{c.Request.Path, c.Request.Query}
		switch outcome := outcomeOf(c); {
		case outcome == protocol.Done:
			last[key], hasBody[key] = c, hasBody[key] || !c.LacksBody()
		case outcome == protocol.Unchanged && last[key] == nil:
			empty[c] = true
		case outcome == protocol.Unchanged:
			held := *last[key].Record
			held.Ordinal, held.Start, held.Duration = c.Ordinal, c.Start, c.Duration
			c.Record = &held
		}
	}
	for _, c := range reads {
		if outcomeOf(c) == protocol.Done && c.LacksBody() && hasBody[read{c.Request.Path, c.Request.Query}] {
			empty[c] = true
		}
	}
	return empty
}
