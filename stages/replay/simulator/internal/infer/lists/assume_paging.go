package lists

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var (
	// bodyNames are what most searches that are sent in a body take.
	bodyNames = []string{"limit", "offset", "skip", "sort", "fields", "filter"}
	// echoedNames are the members with which an envelope repeats a paging parameter.
	echoedNames = words.Of("page limit offset skip perpage pagesize maxresults startat")
)

var assumePaging = nameAssumption{
	Rule: decide.Rule{
		Name:    "assume-paging",
		Doc:     "a list takes the paging names that its envelope states, and an offset or a page beside a limit",
		Example: `GET /books => {"page": 1, "items": […]}, so GET /books?page=2`,
	},
	offer: func(o *offers) {
		if !o.route.Lists {
			return
		}
		names := pagingNames(o.route)
		if o.list.InBody {
			names = append(names, bodyNames...)
		}
		for _, name := range names {
			if role := words.RoleOf(name); o.list.InBody || !o.hasRole(role) {
				o.add(name, model.Param{Role: role})
			}
		}
		o.addBesideLimit()
	},
}

// addBesideLimit offers a list that takes "limit" a way to reach the later pages.
func (o *offers) addBesideLimit() {
	if limit := o.list.Params["limit"]; limit == nil || limit.Role != model.LimitRole {
		return
	}
	if o.hasRole(model.CursorRole) || o.hasRole(model.AfterRole) || o.hasRole(model.PageRole) {
		return
	}
	if o.list.Params["offset"] != nil {
		o.add("page", model.Param{Role: model.PageRole})
	} else if !o.hasRole(model.OffsetRole) {
		o.add("offset", model.Param{Role: model.OffsetRole})
	}
}

func (o *offers) hasRole(role model.Role) bool {
	for _, p := range o.list.Params {
		if p.Role == role {
			return true
		}
	}
	return false
}

// pagingNames returns the members of a list's envelope that are named as paging parameters are.
func pagingNames(r *facts.Route) (names []string) {
	if len(r.ListCalls) == 0 {
		return nil
	}
	envelopeMembers(r.ListCalls[0].Call, func(name string, v jsonview.Value) {
		if v.Kind() == jsonview.Number && echoedNames.Has(name) {
			names = append(names, name)
		}
	})
	return names
}

var assumeFirstPage = decide.Rule{
	Name:    "assume-first-page",
	Doc:     "a list that was never asked for a page counts them from 0, if all those that were do",
	Example: `GET /books?page=1&size=2 => the third and fourth, so GET /users?page=1&size=2 too`,
}

func assumeFirstPages(app *facts.App, lists []*facts.Route) {
	wasNumbered := func(r *facts.Route) bool {
		return pick.Some(r.ListCalls, func(c *facts.ListCall) bool {
			return pick.Some(c.Pairs, func(pair evidence.QueryPair) bool { return words.RoleOf(pair.Name) == model.PageRole })
		})
	}
	numbered := pick.Filter(lists, wasNumbered)
	if len(numbered) == 0 || pick.Some(numbered, func(r *facts.Route) bool { return r.Handler.List.FirstPage != 0 }) {
		return
	}
	for _, r := range lists {
		d := decide.Decision{About: decide.Route(r), Question: "first page", By: assumeFirstPage, Text: "the first page is 0"}
		if !wasNumbered(r) && decide.Structure(app, d) {
			r.Handler.List.FirstPage = 0
		}
	}
}

var assumePageSize = decide.Rule{
	Name:    "assume-page-size",
	Doc:     "a list that states a count has the default page size of another with the same envelope, unless it listed more",
	Example: `GET /books => {"total": 40, "items": [25 rows]}, so GET /users has 25 to a page`,
}

func assumePageSizes(app *facts.App, lists []*facts.Route) {
	sizes := map[string]int{}
	for _, r := range lists {
		envelope := envelopeOf(r)
		sizes[envelope] = cmp.Or(sizes[envelope], r.Handler.List.Limit)
	}
	for _, r := range lists {
		envelope := envelopeOf(r)
		size := sizes[envelope]
		if size == 0 || r.Handler.List.Limit != 0 || !words.Counts.Inside(envelope) {
			continue
		}
		if pick.Some(r.ListCalls, func(c *facts.ListCall) bool { return len(c.Rows) > size }) {
			continue
		}
		stands := decide.Structure(app, decide.Decision{
			About: decide.Route(r), Question: "page size", By: assumePageSize, Text: "the page size is " + strconv.Itoa(size),
		})
		if stands {
			r.Handler.List.Limit = size
		}
	}
}

// envelopeOf names the members and the headers that come with a list's rows.
func envelopeOf(r *facts.Route) string {
	if len(r.ListCalls) == 0 {
		return ""
	}
	first := r.ListCalls[0]
	var names []string
	for name, v := range first.Response.JSON.Members() {
		if !v.Same(first.Payload) {
			names = append(names, name)
		}
	}
	for _, header := range first.Headers {
		names = pick.AppendNew(names, header.Name)
	}
	// Link comes only when there is another page.
	return strings.Join(pick.Filter(names, func(name string) bool { return name != "Link" }), " ")
}
