package history

import (
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A birthRule finds the call that made an entity which no write was seen to ask for.
type birthRule struct {
	decide.Rule
	// creator returns that call, or nil if the rule does not apply.
	creator func(appearance) *facts.Call
}

// An appearance is the first time that an entity was shown, after some write.
type appearance struct {
	app    *facts.App
	entity *facts.Entity
	call   *facts.Call
	// lastWrite is the latest write up to the call. previous is the last call that asked for the same list, or nil.
	lastWrite, previous *facts.Call
}

// birthRules are tried in order.
var birthRules = []birthRule{belowNewParent, newInList, stampedByWrite}

var belowNewParent = birthRule{
	Rule: decide.Rule{
		Name:    "below-new-parent",
		Doc:     "a row is no older than its parent",
		Example: `POST /boards makes board 3, and GET /boards/3/lanes lists a lane that nobody sent`,
	},
	creator: func(a appearance) *facts.Call {
		isNew := func(e *facts.Entity) bool { return e != nil && e.CreatedBy != nil }
		if pick.Some(a.entity.Under, isNew) || a.entity.Table.Document && pick.Some(a.call.Named, isNew) {
			return a.likeliestWrite()
		}
		return nil
	},
}

var newInList = birthRule{
	Rule: decide.Rule{
		Name:    "new-in-list",
		Doc:     "a row that makes a whole list longer after a write was made by that write",
		Example: `GET /events lists one, POST /notes follows, and GET /events lists two`,
	},
	creator: func(a appearance) *facts.Call {
		if a.previous == nil || a.previous.Capture != a.call.Capture {
			return nil
		}
		if len(a.call.Sent.Pairs) > 0 {
			return nil // An old row may have come to match the query.
		}
		if len(a.previous.Shown) >= len(a.call.Shown) || a.lastWrite.Time <= a.previous.Time {
			return nil
		}
		return a.likeliestWrite()
	},
}

var stampedByWrite = birthRule{
	Rule: decide.Rule{
		Name:    "stamped-by-write",
		Doc:     "a row whose time of creation is that of a write was made by it",
		Example: `POST /posts at noon, and then GET /tags lists {"id":9,"created_at":"…T12:00:00Z"}`,
	},
	creator: func(a appearance) *facts.Call {
		first := a.entity.Observations[0]
		made, ok := creationTime(first.Object)
		if !ok {
			return nil
		}
		if a.call.Wrote() && first.Source.Route == nil && !made.Before(a.call.Start.Truncate(time.Second)) {
			return a.call
		}
		return a.writeAt(made)
	},
}

// writeAt returns the write that was under way at an instant, or nil. A time in whole seconds stands for that second.
func (a appearance) writeAt(instant time.Time) *facts.Call {
	const writesSearched = 64 // A cap on work.
	precision := time.Millisecond
	if instant.Nanosecond() == 0 {
		precision = time.Second
	}
	if !instant.After(a.app.FirstOf(a.call.Capture).Start) {
		return nil // The data may have been seeded in the second that the capture began in.
	}
	w := a.lastWrite
	for range writesSearched {
		if !instant.Before(w.Start.Truncate(precision)) && !instant.After(w.Start.Add(w.Duration+time.Millisecond)) {
			return w
		}
		if w.Time == 0 || a.app.LastWrite[w.Time-1] == nil || a.app.LastWrite[w.Time-1].Capture != w.Capture {
			return nil
		}
		w = a.app.LastWrite[w.Time-1]
	}
	return nil
}

// likeliestWrite returns the last write to the entity's nearest parent, or else the last of all.
func (a appearance) likeliestWrite() *facts.Call {
	if under := a.entity.Under; len(under) > 0 {
		if w := under[len(under)-1].LastMutation(a.call.Time); w != nil {
			return w.Call
		}
	}
	return a.lastWrite
}

// creationTime returns the instant that an object says it was made at.
func creationTime(object jsonview.Value) (time.Time, bool) {
	for name, v := range object.Members() {
		if instant, _, ok := model.ParseTime(v); ok && words.Creation.Inside(name) {
			return instant, true
		}
	}
	return time.Time{}, false
}

// findBirths sets the creator of the entities that cannot have been there at the start.
func (h *historian) findBirths(t *facts.Table) {
	previous := previousListings(t)
	for _, e := range t.Entities {
		if e.CreatedBy != nil || len(e.Observations) == 0 {
			continue
		}
		c := e.Observations[0].Call
		if h.app.LastWrite[c.Time] == nil {
			continue // Nothing has been written yet.
		}
		if e.Changed() && e.Mutations[0].Call.Time <= c.Time {
			continue // A write found it there.
		}
		a := appearance{app: h.app, entity: e, call: c, lastWrite: h.app.LastWrite[c.Time], previous: previous[c]}
		for _, rule := range birthRules {
			creator := rule.creator(a)
			if creator != nil && h.applies(t, rule.Rule, "some rows are made by writes that do not ask for them", c) {
				e.CreatedBy = creator
				break
			}
		}
	}
}

// previousListings returns, for each call that lists a table, the last one before it with the same path and query.
func previousListings(t *facts.Table) map[*facts.Call]*facts.Call {
	previous := map[*facts.Call]*facts.Call{}
	for _, r := range listsOf(t) {
		latest := map[string]*facts.Call{}
		for _, c := range r.Successes {
			line := c.Sent.Line()
			previous[c] = latest[line]
			latest[line] = c
		}
	}
	return previous
}

// listsOf returns the plain reads that list a table.
func listsOf(t *facts.Table) (routes []*facts.Route) {
	for _, s := range t.Sources {
		if s.Route == nil || s.Implied {
			continue
		}
		if s.Route.Lists && s.Route.Intent == protocol.Read {
			routes = pick.AppendNew(routes, s.Route)
		}
	}
	return routes
}
