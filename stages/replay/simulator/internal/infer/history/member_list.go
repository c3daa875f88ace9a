package history

import (
	"slices"
	"sort"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var memberListRule = decide.Rule{
	Name:    "member-list",
	Doc:     "rows that a write ties to a parent, or that show below two parents, are members of it and not its children",
	Example: `GET /issues/1/labels and GET /issues/2/labels both list {"id":9,"name":"bug"}`,
}

// listsMembers reports whether a list's rows are tied to the parent, rather than owned by it.
func listsMembers(app *facts.App, r *facts.Route) bool {
	witness := callThatTies(app, r)
	if witness == nil {
		witness = callThatShares(r)
	}
	return witness != nil && decide.Structure(app, decide.Decision{
		About: decide.Route(r), Question: "members", By: memberListRule,
		Text: "lists the " + r.Table.Name + " that its parent holds", Support: []*facts.Call{witness},
	})
}

// callThatTies returns a write, at the list's path or just below, that adds a member or removes one. It may be nil.
func callThatTies(app *facts.App, r *facts.Route) *facts.Call {
	near := app.ByPath[r.Path]
	if item := app.ParamAfter[r.Path]; item != nil {
		near = slices.Concat(near, app.ByPath[r.Path+item.Segment()])
	}
	for _, other := range near {
		if other.Write != nil && other.Write.Members != nil {
			return other.Successes[0]
		}
	}
	return nil
}

// callThatShares returns a call that lists, below a second parent, a row that no write can have moved. It may be nil.
func callThatShares(r *facts.Route) *facts.Call {
	lastParent := map[*facts.Entity]*facts.Entity{}
	for _, c := range r.Successes {
		parent := c.Named[len(c.Named)-1]
		for _, seen := range c.Shown {
			if other := lastParent[seen.Entity]; other != nil && other != parent && !seen.Entity.Changed() {
				return c
			}
			lastParent[seen.Entity] = parent
		}
	}
	return nil
}

// linkMembers ties a list to its parent's array, and takes each whole list as an observation of that array.
func linkMembers(r *facts.Route) []model.Link {
	step := len(r.Params) - 1
	parent := r.Params[step].Table
	column := parent.MemberColumn(r.Table, r)
	link := model.Link{Param: step, Child: model.Path{r.Table.Key}, Parent: model.Path{column}}
	embedded := parent.Embedded[column]
	if embedded != nil {
		link.Parent = model.Path{column, embedded.Key}
	}
	implied := &facts.Source{Route: r, Table: parent, Implied: true}
	for _, c := range r.Successes {
		holder := c.Named[step]
		if holder == nil || len(c.Sent.Pairs) > 0 {
			continue // A query may leave members out.
		}
		array := model.Const{Value: membersShown(c, embedded != nil)}
		seen := implied.Add(c, model.Object{{Name: column, Value: array}}.Eval(&model.Env{}))
		seen.Entity = holder
		at := sort.Search(len(holder.Observations), func(i int) bool { return holder.Observations[i].Call.Time > c.Time })
		holder.Observations = slices.Insert(holder.Observations, at, seen)
	}
	implied.Survey()
	parent.Sources = append(parent.Sources, implied)
	return []model.Link{link}
}

// membersShown returns the rows that a call listed, whole or as their keys.
func membersShown(c *facts.Call, whole bool) jsonview.Value {
	t := c.Route.Table
	members := make([]jsonview.Value, len(c.Shown))
	for i, seen := range c.Shown {
		members[i] = seen.Object
		if !whole {
			members[i] = model.Cast(model.Str(seen.Entity.Key), t.KindOf(t.Key))
		}
	}
	return model.ArrayOf(members)
}
