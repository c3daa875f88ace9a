package effects

import (
	"slices"
	"sort"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func addMutation(c *facts.Call, e *facts.Entity, did facts.Effect, sent jsonview.Value) {
	if e == nil {
		return
	}
	t := &facts.Mutation{Call: c, Entity: e, Effect: did, Sent: sent}
	at := sort.Search(len(e.Mutations), func(i int) bool { return e.Mutations[i].Call.Time > c.Time })
	c.Mutations, e.Mutations, e.Table.Mutations = append(c.Mutations, t), slices.Insert(e.Mutations, at, t), append(e.Table.Mutations, t)
	if did == facts.Created && at == 0 && !e.SeenBefore(c.Time) {
		e.CreatedBy = c
	}
}

// touchRows finds what one successful write did to which entities.
func touchRows(app *facts.App, c *facts.Call, w *facts.WriteTarget) {
	w.Raw = w.Target == model.PathRow && pick.Some(pick.Sample(c.Route.Successes, 8), sendsText)
	t, sent := w.Table, w.Sent(c.Sent)
	change := func(e *facts.Entity) {
		if e != nil && w.Delete && !outlives(app, e, c) {
			addMutation(c, e, facts.Deleted, jsonview.Value{})
		} else {
			addMutation(c, e, facts.Updated, sent)
		}
	}
	switch {
	case w.Members != nil:
		addMutation(c, c.Named[w.Members.Step], facts.Updated, jsonview.Value{})
	case w.Target == model.PathRow:
		if e := c.Named[len(c.Named)-1]; e != nil && !w.Delete && !w.Action && wasAbsent(app, e, c) {
			addMutation(c, e, facts.Created, sent)
		} else {
			change(e)
		}
	case w.Target == model.DocumentRow:
		addMutation(c, t.Entity(c.Capture, model.DocumentKey(c.Sent.Args)), facts.Updated, sent)
	case w.Target == model.FixedRow:
		change(t.ByKey[facts.EntityKey{Capture: c.Capture, Key: c.Route.Handler.Fixed}])
	case w.Target == model.NamedRows:
		for _, key := range w.Key.In(c.Sent.JSON).Elements() {
			change(t.ByKey[facts.EntityKey{Capture: c.Capture, Key: key.Text()}])
		}
	case w.Target == model.Holders:
		for _, e := range pick.Filter(t.Entities, func(e *facts.Entity) bool { return e.Capture == c.Capture && held(e, w.By, c) }) {
			addMutation(c, e, facts.Updated, jsonview.Value{})
		}
	case w.Target == model.BodyRows:
		touchDescribed(app, c, w)
	case w.Target == model.Listed:
		for _, seen := range c.Shown {
			change(seen.Entity)
		}
	}
}

func touchDescribed(app *facts.App, c *facts.Call, w *facts.WriteTarget) {
	for i, sent := range parts(w, c) {
		switch e := described(w, c, i, sent); {
		case e == nil:
		case !e.SeenBefore(c.Time) || isDead(e):
			e.PlaceUnder(c.Named)
			addMutation(c, e, facts.Created, sent)
		default:
			if member := keyMember(w, e, sent); member != "" {
				w.Key, w.By = model.Path{member}, model.Path{member}
			}
			did := facts.Updated
			for name, v := range sent.Members() {
				if v.Raw() == "true" && words.Removals.Inside(name) && !outlives(app, e, c) {
					did, w.DeleteFlag = facts.Deleted, name
				}
			}
			addMutation(c, e, did, sent)
		}
	}
}

func parts(w *facts.WriteTarget, c *facts.Call) []jsonview.Value {
	return layout.ObjectsIn(w.At.In(c.Sent.JSON))
}

// keyMember returns the member of what was sent that names an entity.
func keyMember(w *facts.WriteTarget, e *facts.Entity, sent jsonview.Value) string {
	for name, v := range sent.Members() {
		if layout.IsKey(v) && (words.IDs.Has(name) || name == w.Table.Sources[0].Key) && e.First(model.Path{name}).Text() == v.Text() {
			return name
		}
	}
	return ""
}

// described returns the entity that a part of a body is about: the one that the answer or the part names, or else
// the first new one afterwards that has what was sent.
func described(w *facts.WriteTarget, c *facts.Call, i int, sent jsonview.Value) *facts.Entity {
	const lookAhead = 64
	t := w.Table
	if len(c.Shown) == len(parts(w, c)) && c.Shown[i].Entity.Table == t {
		return c.Shown[i].Entity
	}
	keys := []string{sent.Get(t.Key).Text(), c.Response.JSON.Text()}
	for _, header := range pick.Filter(c.Headers, func(h evidence.Header) bool { return strings.EqualFold(h.Name, "Location") }) {
		keys = append(keys, header.Value[strings.LastIndexByte(header.Value, '/')+1:])
	}
	for _, key := range keys {
		if e := t.ByKey[facts.EntityKey{Capture: c.Capture, Key: key}]; e != nil {
			return e
		}
	}
	at := sort.Search(len(t.Entities), func(i int) bool {
		return len(t.Entities[i].Observations) == 0 || t.Entities[i].Observations[0].Call.Time > c.Time
	})
	return pick.First(t.Entities[at:min(at+lookAhead, len(t.Entities))], func(e *facts.Entity) bool {
		balance := 0
		for name, v := range sent.Members() {
			if held := e.First(model.Path{name}); held.IsScalar() && held.Text() == v.Text() && layout.IsDistinctive(v) {
				balance++
			} else if held.IsScalar() && v.IsScalar() && held.Text() != v.Text() {
				balance--
			}
		}
		return e.CreatedBy == nil && e.Capture == c.Capture && balance > 0
	})
}

func isDead(e *facts.Entity) bool {
	return e.Changed() && e.Mutations[len(e.Mutations)-1].Effect == facts.Deleted
}

// held reports whether an array had a call's last path value, when last seen before the call.
func held(e *facts.Entity, at model.Path, c *facts.Call) bool {
	var last jsonview.Value
	for _, seen := range e.Observations {
		if v := at.In(seen.Object); seen.Call.Time < c.Time && v.Exists() {
			last = v
		}
	}
	return model.Path(nil).Any(last, func(v jsonview.Value) bool { return v.Text() == c.Sent.Args[len(c.Args)-1] })
}

// outlives reports whether an entity is read after a call, with no write that could have made it anew.
func outlives(app *facts.App, e *facts.Entity, c *facts.Call) bool {
	next := pick.First(e.Observations, func(s *facts.Observation) bool { return s.Call.Time > c.Time && s.Source.Route != nil })
	return next != nil && !pick.Some(app.Calls[c.Time+1:next.Call.Time+1], func(between *facts.Call) bool {
		w := between.Route.Write
		if !between.Wrote() || w == nil || w.Table != e.Table || w.Delete || w.Action || w.Members != nil {
			return false
		}
		return between.Intent == protocol.Replace && slices.Contains(between.Named, e) ||
			w.Target == model.BodyRows && (between == next.Call || keyMember(w, e, w.At.In(between.Sent.JSON)) != "")
	})
}

// wasAbsent reports whether a write to a key made its entity: it was deleted, or the answer says so, or nothing else
// makes such entities.
func wasAbsent(app *facts.App, e *facts.Entity, c *facts.Call) bool {
	if isDead(e) || e.SeenBefore(c.Time) || c.Intent == protocol.Amend {
		return isDead(e)
	}
	return c.Status == 201 || c.Route.LastParam().Format != "numeric" && app.Sibling(c.Route.Collection, protocol.Submit) == nil
}

// findVanished dates the end of entities that a list stopped showing, with no call that named them.
func findVanished(app *facts.App, writes []*facts.Route) {
	var deletes []*facts.Call
	for _, r := range pick.Filter(writes, func(r *facts.Route) bool { return r.Intent == protocol.Remove || r.Write != nil && r.Write.Delete }) {
		deletes = append(deletes, r.Successes...)
	}
	slices.SortFunc(deletes, func(a, b *facts.Call) int { return a.Time - b.Time })
	for _, r := range pick.Filter(app.Routes, func(r *facts.Route) bool { return r.Lists && r.Intent == protocol.Read && len(deletes) > 0 }) {
		earlier := map[string]*facts.Call{}
		for _, c := range r.Successes {
			before := earlier[c.Sent.Line()]
			if earlier[c.Sent.Line()] = c; before != nil && before.Capture == c.Capture && len(c.Shown) < len(before.Shown) {
				for _, seen := range before.Shown {
					vanish(app, seen.Entity, c, deletes)
				}
			}
		}
	}
}

func vanish(app *facts.App, e *facts.Entity, missed *facts.Call, deletes []*facts.Call) {
	last := e.Observations[len(e.Observations)-1].Call.Time
	if last >= missed.Time || isDead(e) || e.Changed() && e.Mutations[len(e.Mutations)-1].Call.Time > last {
		return
	}
	from := sort.Search(len(deletes), func(i int) bool { return deletes[i].Time > last })
	var cause *facts.Call
	best := 0
	for _, c := range deletes[from:min(len(deletes), from+64)] {
		if score := mayHaveDeleted(app, c, e); score > best && c.Time < missed.Time {
			cause, best = c, score
		}
	}
	if cause != nil {
		addMutation(cause, e, facts.Deleted, jsonview.Value{})
	}
}

// mayHaveDeleted scores a delete as the cause of an entity's end: it has no rows of its own and mentions the entity,
// or it deleted something that the entity names.
func mayHaveDeleted(app *facts.App, c *facts.Call, e *facts.Entity) int {
	object := e.Observations[len(e.Observations)-1].Object
	if w := c.Route.Write; w == nil || w.Target == model.Listed {
		if pick.Some(c.Sent.Pairs, func(pair evidence.QueryPair) bool {
			return strings.Contains(strings.ToLower(object.Raw()), strings.ToLower(pair.Value[strings.LastIndexAny(pair.Value, ":.=")+1:]))
		}) {
			return 3
		}
		if slices.Contains(near(app, c.Route), e.Table) {
			return 1
		}
	}
	for _, t := range pick.Filter(c.Mutations, func(t *facts.Mutation) bool { return t.Effect == facts.Deleted }) {
		for name, v := range object.Members() {
			key := layout.KeysOf(v, t.Entity.Table.Key).Text()
			if key == t.Entity.Key && (app.GoesBy(t.Entity.Table, name) || words.LooksRandom(key)) || slices.Contains(e.Under, t.Entity) {
				return 2
			}
		}
	}
	return 0
}

// sendsText reports whether a call's body is one value, rather than members.
func sendsText(c *facts.Call) bool {
	return c.Sent.Broken() || c.Sent.JSON.IsScalar() || c.Sent.Form && !strings.Contains(c.Request.Body.Text, "=")
}
