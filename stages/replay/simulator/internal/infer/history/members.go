package history

import (
	"slices"
	"sort"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// listsMembers reports whether a list's rows are tied to the parent rather than owned by it: a write ties them, or
// one is below two parents.
func listsMembers(app *facts.App, r *facts.Route) bool {
	writes := app.ByPath[r.Path]
	if item := app.ParamAfter[r.Path]; item != nil {
		writes = slices.Concat(writes, app.ByPath[r.Path+item.Segment()])
	}
	parents := map[*facts.Entity]*facts.Entity{}
	return pick.Some(writes, func(w *facts.Route) bool { return w.Write != nil && w.Write.Members != nil }) || pick.Some(r.Successes, func(c *facts.Call) bool {
		return pick.Some(c.Shown, func(seen *facts.Observation) bool {
			other, parent := parents[seen.Entity], c.Named[len(c.Named)-1]
			parents[seen.Entity] = parent
			return other != nil && other != parent && !seen.Entity.Changed()
		})
	})
}

// linkMembers ties a list to its parent's array, and takes each whole list as a sighting of that array.
func linkMembers(r *facts.Route) []model.Link {
	step, t := len(r.Params)-1, r.Table
	parent := r.Params[step].Table
	column := parent.MemberColumn(t, r)
	link := model.Link{Step: step, Child: model.Path{t.Key}, Parent: model.Path{column}}
	if parent.Embedded[column] != nil {
		link.Parent = model.Path{column, parent.Embedded[column].Key}
	}
	implied := &facts.Source{Route: r, Table: parent, Implied: true}
	for _, c := range pick.Filter(r.Successes, func(c *facts.Call) bool { return len(c.Sent.Pairs) == 0 && c.Named[step] != nil }) {
		members := make([]jsonview.Value, len(c.Shown))
		for i, seen := range c.Shown {
			if members[i] = seen.Object; len(link.Parent) == 1 {
				members[i] = model.Cast(model.Str(seen.Entity.Key), t.KindOf(t.Key))
			}
		}
		e, seen := c.Named[step], implied.Add(c, model.Object{{Name: column, Value: model.Const{Value: model.ArrayOf(members)}}}.Eval(&model.Env{}))
		at := sort.Search(len(e.Observations), func(i int) bool { return e.Observations[i].Call.Time > c.Time })
		seen.Entity, e.Observations = e, slices.Insert(e.Observations, at, seen)
	}
	implied.Survey()
	parent.Sources = append(parent.Sources, implied)
	return []model.Link{link}
}
