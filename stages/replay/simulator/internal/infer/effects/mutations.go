package effects

import (
	"slices"
	"sort"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A mutator notes what calls did to entities.
type mutator struct {
	app *facts.App
	// stands holds the decisions that have been taken, so that a route has one and not each of its calls.
	stands map[question]bool
}

type question struct {
	route *facts.Route
	name  string
}

// decideOnce takes a decision about a call's route, unless it has been taken, and reports whether it stands.
func (m *mutator) decideOnce(c *facts.Call, d decide.Decision) bool {
	asked := question{c.Route, d.Question}
	if _, decided := m.stands[asked]; !decided {
		d.About = decide.Route(c.Route)
		d.Support = []*facts.Call{c}
		m.stands[asked] = decide.Structure(m.app, d)
	}
	return m.stands[asked]
}

// applyWrites notes the mutations of every successful write, in order, and fills App.LastWrite.
func (m *mutator) applyWrites() {
	m.app.LastWrite = make([]*facts.Call, len(m.app.Calls))
	var last *facts.Call
	for _, c := range m.app.Calls {
		if last != nil && last.Capture != c.Capture {
			last = nil // Each capture starts afresh.
		}
		if c.Wrote() {
			last = c
			m.apply(c)
		}
		m.app.LastWrite[c.Time] = last
	}
}

// apply notes what one successful write did to which entities.
func (m *mutator) apply(c *facts.Call) {
	w := c.Route.Write
	if w == nil {
		return
	}
	if w.Members != nil {
		addMutation(c, c.Named[w.Members.Param], facts.Updated, jsonview.Value{})
		return
	}
	sent := w.Sent(c.Sent)
	switch w.Target {
	case model.PathRow:
		e := c.Named[len(c.Named)-1]
		if e != nil && !w.Delete && !w.Action && wasAbsent(m.app, e, c) {
			addMutation(c, e, facts.Created, sent)
			return
		}
		m.updateOrDelete(c, e, sent)
	case model.DocumentRow:
		addMutation(c, w.Table.Entity(c.Capture, model.DocumentKey(c.Sent.Args)), facts.Updated, sent)
	case model.FixedRow:
		m.updateOrDelete(c, entityByKey(w.Table, c, c.Route.Handler.Fixed), sent)
	case model.NamedRows:
		for _, key := range w.Key.In(c.Sent.JSON).Elements() {
			m.updateOrDelete(c, entityByKey(w.Table, c, key.Text()), sent)
		}
	case model.RowsContaining:
		for _, e := range w.Table.Entities {
			if e.Capture == c.Capture && contained(e, w.By, c) {
				addMutation(c, e, facts.Updated, jsonview.Value{})
			}
		}
	case model.BodyRows:
		for row, e := range describedEntities(w, c) {
			m.applyDescribed(c, e, row)
		}
	case model.Listed:
		for _, seen := range c.Shown {
			m.updateOrDelete(c, seen.Entity, sent)
		}
	}
}

// updateOrDelete notes a write to an entity that was there. A delete that the entity outlives only changed it, as a
// move to the bin does.
func (m *mutator) updateOrDelete(c *facts.Call, e *facts.Entity, sent jsonview.Value) {
	if e != nil && c.Route.Write.Delete && !outlives(m.app, e, c) {
		addMutation(c, e, facts.Deleted, jsonview.Value{})
		return
	}
	addMutation(c, e, facts.Updated, sent)
}

// applyDescribed notes a write to an entity that a part of the input describes.
func (m *mutator) applyDescribed(c *facts.Call, e *facts.Entity, sent jsonview.Value) {
	if !e.SeenBefore(c.Time) || isDeleted(e) {
		e.PlaceUnder(c.Named)
		addMutation(c, e, facts.Created, sent)
		return
	}
	w := c.Route.Write
	if member := keyMember(w, e, sent); member != "" {
		w.Key = model.Path{member}
		w.By = model.Path{member}
	}
	effect := facts.Updated
	if flag := m.deleteFlag(c, e, sent); flag != "" {
		w.DeleteFlag = flag
		effect = facts.Deleted
	}
	addMutation(c, e, effect, sent)
}

// addMutation notes a mutation with its call, its entity and its table. A nil entity is passed over.
func addMutation(c *facts.Call, e *facts.Entity, effect facts.Effect, sent jsonview.Value) {
	if e == nil {
		return
	}
	mutation := &facts.Mutation{Call: c, Entity: e, Effect: effect, Sent: sent}
	at := sort.Search(len(e.Mutations), func(i int) bool { return e.Mutations[i].Call.Time > c.Time })
	e.Mutations = slices.Insert(e.Mutations, at, mutation)
	c.Mutations = append(c.Mutations, mutation)
	e.Table.Mutations = append(e.Table.Mutations, mutation)
	if effect == facts.Created && at == 0 && !e.SeenBefore(c.Time) {
		e.CreatedBy = c
	}
}
