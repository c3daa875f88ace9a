package effects

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// isDeleted reports whether the last mutation that has been noted of an entity deleted it.
func isDeleted(e *facts.Entity) bool {
	return e.Changed() && e.Mutations[len(e.Mutations)-1].Effect == facts.Deleted
}

// outlives reports whether an answer shows an entity after a call, with no write between that could have made it anew.
// An embedded copy does not count, since it may be stale.
func outlives(app *facts.App, e *facts.Entity, c *facts.Call) bool {
	next := pick.First(e.Observations, func(seen *facts.Observation) bool {
		return seen.Call.Time > c.Time && seen.Source.Route != nil
	})
	if next == nil {
		return false
	}
	between := app.Calls[c.Time+1 : next.Call.Time+1]
	return !pick.Some(between, func(later *facts.Call) bool { return mayCreate(later, e, later == next.Call) })
}

// mayCreate reports whether a call could have made an entity. shows says that its answer has the entity.
func mayCreate(c *facts.Call, e *facts.Entity, shows bool) bool {
	w := c.Route.Write
	if !c.Wrote() || w == nil || w.Table != e.Table {
		return false
	}
	if w.Delete || w.Action || w.Members != nil {
		return false // These need the row to be there.
	}
	if c.Intent == protocol.Replace && slices.Contains(c.Named, e) {
		return true
	}
	return w.Target == model.BodyRows && (shows || keyMember(w, e, w.At.In(c.Sent.JSON)) != "")
}

// wasAbsent reports whether a write to the address of an entity created it.
func wasAbsent(app *facts.App, e *facts.Entity, c *facts.Call) bool {
	if isDeleted(e) {
		return true
	}
	if e.SeenBefore(c.Time) || c.Intent == protocol.Amend {
		return false
	}
	if c.Outcome == protocol.Created {
		return true
	}
	// The client chooses the keys, and nothing else makes such rows.
	return c.Route.LastParam().Format != "numeric" && app.Sibling(c.Route.Collection, protocol.Submit) == nil
}
