package history

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var outerLinkRule = decide.Rule{
	Name:    "outer-link",
	Doc:     "a list's rows are also tied to an earlier parameter that they repeat, since the last alone may not be unique",
	Example: `GET /repos/ann/shop/issues lists {"owner":"ann","repo":"shop"}, and bob has a shop too`,
}

// A linker finds the link between a parameter and a table once, for all the routes that share them.
type linker struct {
	app   *facts.App
	known map[linkKey][]model.Link
}

type linkKey struct {
	param *facts.PathParam
	table *facts.Table
}

// findLinks works out, for each route below a parameter, which of a table's rows are below which value.
func findLinks(app *facts.App) {
	l := linker{app: app, known: map[linkKey][]model.Link{}}
	for _, r := range app.Routes {
		for step := range r.Params {
			l.addLookup(r, step)
		}
		if r.Handler.Reads && r.Lists && r.Table != nil {
			r.Handler.List = &model.List{Table: r.Table.Table, InBody: r.Intent == protocol.Submit, Params: map[string]*model.Param{}}
			r.Handler.List.Links = l.listLinks(r)
		}
	}
}

// addLookup tells a handler how to find the row that one of its parameters names.
func (l linker) addLookup(r *facts.Route, step int) {
	param := r.Params[step]
	if param.Table == nil {
		return
	}
	lookup := &r.Handler.Lookups[step]
	lookup.Table, lookup.By = param.Table.Table, model.Path{param.By}
	for _, member := range param.Also {
		lookup.Also = append(lookup.Also, model.Path{member})
	}
	if !model.IsHidden(param.By) {
		r.Tool.Params[step].Field = param.By
	}
	if step == 0 {
		return // Nothing is above it.
	}
	if w := r.Write; w != nil && w.Members != nil && step > w.Members.Param {
		return // In PUT /issues/7/labels/2, the label is not below the issue yet.
	}
	parent := r.ParentParam(step)
	lookup.Links = l.between(param.Table, r.Params[parent], parent)
}

// listLinks returns the links that pick a list's rows by its path.
func (l linker) listLinks(r *facts.Route) []model.Link {
	if len(r.Params) == 0 {
		return nil
	}
	last := len(r.Params) - 1
	if callThatTies(l.app, r) == nil {
		if link, ok := reverseLink(l.app, r); ok {
			return []model.Link{link}
		}
	}
	if r.Params[last].Table != nil && listsMembers(l.app, r) {
		return linkMembers(r)
	}
	return slices.Concat(l.between(r.Table, r.Params[last], last), l.outerLinks(r))
}

func (l linker) between(t *facts.Table, param *facts.PathParam, step int) []model.Link {
	key := linkKey{param: param, table: t}
	if l.known[key] == nil {
		l.known[key] = []model.Link{linkToParent(l.app, t, param, step)}
	}
	return l.known[key]
}

// outerLinks ties a list's rows to the parameters before the last.
func (l linker) outerLinks(r *facts.Route) (links []model.Link) {
	last := len(r.Params) - 1
	parent := r.Params[last].Table
	for step, param := range r.Params[:last] {
		member := param.Within
		if parent != nil && parent.Within != "" && step == r.ParentParam(last) {
			member = parent.Within
		}
		if member == "" || !r.Table.Shows(member) || r.Table.KindOf(member) != jsonview.String {
			continue
		}
		if decide.Structure(l.app, decide.Decision{
			About: decide.Route(r), Question: "link " + param.Collection + param.Segment(), By: outerLinkRule,
			Text: "lists the rows whose " + member + " is that parameter", Support: r.Successes[:min(len(r.Successes), 1)],
		}) {
			links = append(links, model.Link{Param: step, Child: model.Path{member}})
		}
	}
	return links
}
