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
	if c.Outcome == protocol.Created || wasMissedBefore(app, e, c) {
		return true
	}
	// The client chooses the keys, and nothing else makes such rows.
	return c.Route.LastParam().Format != "numeric" && app.Sibling(c.Route.Collection, protocol.Submit) == nil
}

// wasMissedBefore reports whether the capture shows that an entity was not there before a write to its address: a read
// of it found nothing, or a plain list lacked it and was longer with it afterwards.
func wasMissedBefore(app *facts.App, e *facts.Entity, c *facts.Call) bool {
	const callsSearched = 64 // A cap on work.
	list := app.Sibling(c.Route.Collection, protocol.Read)
	for _, earlier := range slices.Backward(app.Calls[max(c.Time-callsSearched, app.FirstOf(c.Capture).Time):c.Time]) {
		if earlier.Wrote() && earlier.Route.Collection == c.Route.Collection && earlier.Intent == protocol.Submit {
			return false // That may have made it, without saying so.
		}
		if earlier.Outcome == protocol.NotFound && earlier.Request.Path == c.Request.Path {
			return true
		}
		if earlier.Route == list && earlier.Succeeded() && len(earlier.Sent.Pairs) == 0 {
			return pick.Some(e.Observations, func(seen *facts.Observation) bool {
				return seen.Call.Route == list && seen.Call.Sent.Line() == earlier.Sent.Line() && keepsRows(earlier, seen.Call)
			})
		}
	}
	return false
}

// keepsRows reports whether a later list has more rows than an earlier one, and all of those. Otherwise the write may
// have moved an old row onto the page.
func keepsRows(earlier, later *facts.Call) bool {
	listed := map[*facts.Entity]bool{}
	for _, seen := range later.Shown {
		listed[seen.Entity] = true
	}
	return len(later.Shown) > len(earlier.Shown) && pick.Every(earlier.Shown, func(seen *facts.Observation) bool { return listed[seen.Entity] })
}
