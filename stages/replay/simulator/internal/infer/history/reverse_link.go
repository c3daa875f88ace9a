package history

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var reverseLinkRule = decide.Rule{
	Name:    "reverse-link",
	Doc:     "a list below a parent has the rows that hold the parent in an array which is named for it",
	Example: `GET /tags/9/posts lists post 7, and GET /posts/7 has "tags":[{"id":9},{"id":4}]`,
}

// reverseLink returns the link of a list that is the other side of an array in its rows, and whether it is one.
func reverseLink(app *facts.App, r *facts.Route) (model.Link, bool) {
	step := len(r.Params) - 1
	parent := r.Params[step].Table
	if parent == nil || parent == r.Table {
		return model.Link{}, false
	}
	for _, s := range r.Table.Sources {
		for _, member := range s.Names {
			if !app.GoesBy(parent, member) || r.Table.KindOf(member) != jsonview.Array || words.IsLifted(member) {
				continue
			}
			link := model.Link{Param: step, Child: model.Path{member}, Parent: model.Path{parent.Key}}
			if inner := r.Table.Embedded[member]; inner != nil {
				link.Child = link.Child.Then(inner.Key)
			}
			support := callsBearingOut(r, link)
			if support != nil && decide.Structure(app, decide.Decision{
				About: decide.Route(r), Question: "link", By: reverseLinkRule,
				Text: "lists the " + r.Table.Name + " that have its parent in " + member, Support: support,
			}) {
				return link, true
			}
		}
	}
	return model.Link{}, false
}

// callsBearingOut returns the calls of a list whose rows were seen to hold the parent. It is nil if a row that was
// never written was seen without.
func callsBearingOut(r *facts.Route, link model.Link) (support []*facts.Call) {
	for _, c := range pick.Sample(r.Successes, placementsTried) {
		parent := c.Named[link.Param]
		if parent == nil {
			continue
		}
		isParent := func(v jsonview.Value) bool { return layout.IsKey(v) && v.Text() == parent.Key }
		holdsParent := func(seen *facts.Observation) bool { return link.Child.Any(seen.Object, isParent) }
		for _, seen := range pick.Sample(c.Shown, placementsTried) {
			child := seen.Entity
			if pick.Some(child.Observations, holdsParent) {
				support = append(support, c)
			} else if child.First(link.Child[:1]).Exists() && !child.Changed() {
				return nil
			}
		}
	}
	return support
}
