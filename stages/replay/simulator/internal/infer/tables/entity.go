package tables

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func findEntities(app *facts.App) {
	for _, t := range app.Tables {
		identify(t)
	}
	for _, s := range app.Params {
		bind(app, s)
	}
	for _, c := range app.Calls {
		resolve(c)
	}
}

// scope returns the path value of the parent that a sighting is under, or "".
func scope(s *facts.Observation) string {
	args := s.Call.Sent.Args
	if r := s.Source.Route; r != nil && r.LastParam() != nil && !r.Lists {
		args = args[:len(args)-1]
	}
	if s.Source.Route == nil || len(args) == 0 {
		return ""
	}
	return args[len(args)-1]
}

func identify(t *facts.Table) {
	var all []*facts.Observation
	for _, s := range t.Sources {
		all = append(all, s.Observations...)
	}
	slices.SortStableFunc(all, func(a, b *facts.Observation) int { return a.Call.Time - b.Call.Time })
	anywhere := map[string]string{}
	t.Within = scopeMember(t)
	if t.Scoped = !t.Document && (t.Within != "" || pick.Some(t.Sources, reusesKeys)); t.Scoped {
		t.Key = model.HiddenKey
		for _, seen := range all {
			anywhere[seen.Key()] = cmp.Or(anywhere[seen.Key()], scope(seen))
		}
	}
	t.ByKey = make(map[facts.EntityKey]*facts.Entity, len(t.Sources[0].Observations))
	for _, seen := range all {
		key := seen.Key()
		if t.Scoped {
			key = cmp.Or(seen.Object.Get(t.Within).Text(), scope(seen), anywhere[key]) + "/" + key
		}
		seen.Entity = t.Entity(seen.Call.Capture, key)
		seen.Entity.Observations = append(seen.Entity.Observations, seen)
	}
}

// reusesKeys reports whether one key names different things under different parents.
func reusesKeys(s *facts.Source) bool {
	earlier := map[string]*facts.Observation{}
	return s.Route != nil && len(s.Route.Params) > 0 && pick.Some(s.Observations, func(seen *facts.Observation) bool {
		other := earlier[seen.Key()]
		earlier[seen.Key()] = seen
		return other != nil && other.Call.Capture == seen.Call.Capture && scope(other) != scope(seen) &&
			!jsonview.Equal(seen.Object, other.Object) && (!alike(seen, other) || !words.IDs.Has(s.Key))
	})
}

// resolve finds the entities that a call's path names. A call that succeeded shows that they exist.
func resolve(c *facts.Call) {
	r := c.Route
	c.Named = make([]*facts.Entity, len(r.Params))
	var parents []*facts.Entity
	for i, s := range r.Params {
		if s.Table == nil {
			continue
		}
		text := c.Sent.Args[i]
		e := find(s, c, text, parents)
		if s == r.LastParam() && !r.Lists && len(c.Shown) == 1 && c.Shown[0].Entity.Table == s.Table && (e == nil || r.Handler.Reads) {
			e = c.Shown[0].Entity
		}
		if e == nil && c.Succeeded() && r.Intent != protocol.Remove && (!r.Lists || len(c.Shown) > 0) && (s != r.LastParam() || !r.Handler.Reads) {
			key := text
			if s.Table.Scoped && i > 0 {
				key = c.Sent.Args[r.ParentStep(i)] + "/" + text
			} else if s.By != s.Table.Key {
				key = "?" + text
			}
			e = s.Table.Entity(c.Capture, key)
			if s.Table.Within != "" && i > 0 {
				e.Hide(s.Table.Within, model.Str(c.Sent.Args[r.ParentStep(i)]))
			}
			e.Hide(s.By, model.Cast(model.Str(text), s.Table.KindOf(s.By)))
		}
		if c.Named[i] = e; e != nil {
			if c.Succeeded() {
				e.PlaceUnder(parents)
			}
			parents = append(parents, e)
		}
	}
	for _, seen := range c.Shown {
		seen.Entity.PlaceUnder(parents)
	}
}

func find(s *facts.PathParam, c *facts.Call, text string, parents []*facts.Entity) *facts.Entity {
	var found []*facts.Entity
	for _, member := range append([]string{s.By}, s.Also...) {
		found = append(found, pick.Filter(s.Table.Having(member, text), func(e *facts.Entity) bool { return e.Capture == c.Capture })...)
	}
	if step := slices.Index(c.Route.Params, s); s.Table.Scoped && step > 0 {
		return s.Table.ByKey[facts.EntityKey{Capture: c.Capture, Key: c.Sent.Args[c.Route.ParentStep(step)] + "/" + text}]
	}
	return pick.First(pick.Preferring(found, func(e *facts.Entity) bool {
		if len(parents) > 0 {
			return slices.Contains(e.Under, parents[len(parents)-1])
		}
		return len(e.Observations) > 0 && len(c.Args) > 1 && scope(e.Observations[len(e.Observations)-1]) == c.Sent.Args[len(c.Args)-2]
	}), func(*facts.Entity) bool { return true })
}

// scopeMember returns the member that repeats the parent's path value in items that are known by a name, or "".
func scopeMember(t *facts.Table) string {
	item := pick.First(t.Sources, func(s *facts.Source) bool {
		return s.IsItem() && len(s.Route.Params) > 1 && len(s.Observations) > 0 && !words.IDs.Has(s.Key)
	})
	if item == nil {
		return ""
	}
	return pick.First(item.Names, func(name string) bool {
		return name != item.Key && pick.Every(pick.Sample(item.Observations, 16), func(seen *facts.Observation) bool { return seen.Object.Get(name).Text() == scope(seen) })
	})
}
