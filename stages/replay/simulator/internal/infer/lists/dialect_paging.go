package lists

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// offerPaging offers the names that go with those that a list has: those that its envelope states, and an offset or
// a page beside a limit.
func offerPaging(r *facts.Route) {
	has := func(role model.Role) bool {
		return pick.Some(slices.Collect(maps.Values(r.Handler.List.Params)), func(p *model.Param) bool { return p.Role == role })
	}
	names := pagingNames(r)
	if r.Handler.List.InBody {
		names = append(names, "limit", "offset", "skip", "sort", "fields", "filter")
	}
	for _, name := range names {
		if role := words.RoleOf(name); !has(role) || r.Handler.List.InBody {
			offer(r, name, model.Param{Role: role})
		}
	}
	if limit := r.Handler.List.Params["limit"]; limit == nil || limit.Role != model.LimitRole || has(model.CursorRole) || has(model.AfterRole) {
		return
	}
	if !has(model.PageRole) && r.Handler.List.Params["offset"] != nil {
		offer(r, "page", model.Param{Role: model.PageRole})
	} else if !has(model.PageRole) && !has(model.OffsetRole) {
		offer(r, "offset", model.Param{Role: model.OffsetRole})
	}
}

// pagingNames returns the members of a list's envelope that are named as paging parameters are.
func pagingNames(r *facts.Route) (names []string) {
	for _, ln := range pick.Sample(r.ListCalls, 1) {
		layout.Leaves(ln.Response.JSON, nil, 3, false, func(at model.Path, v jsonview.Value) {
			if name := at[len(at)-1]; v.Kind() == jsonview.Number && words.Of("page limit offset skip perpage pagesize maxresults startat").Has(name) {
				names = append(names, name)
			}
		})
	}
	return names
}

// sharePageSize gives a list the default page size of another that has the same envelope, unless it listed more.
func sharePageSize(lists []*facts.Route) {
	sizes := map[string]int{}
	for _, r := range lists {
		sizes[envelope(r)] = cmp.Or(sizes[envelope(r)], r.Handler.List.Limit)
	}
	for _, r := range lists {
		list, size := r.Handler.List, sizes[envelope(r)]
		if list.Limit == 0 && words.Counts.Inside(envelope(r)) && pick.Every(r.ListCalls, func(ln *facts.ListCall) bool { return len(ln.Rows) <= size }) {
			list.Limit = size
		}
	}
}

// envelope names the members and the headers that come with a list's rows.
func envelope(r *facts.Route) string {
	if len(r.ListCalls) == 0 {
		return ""
	}
	var names []string
	for name, v := range r.ListCalls[0].Response.JSON.Members() {
		if !v.Same(r.ListCalls[0].Payload) {
			names = append(names, name)
		}
	}
	for _, header := range r.ListCalls[0].Headers {
		names = pick.AppendNew(names, header.Name)
	}
	return strings.Join(pick.Filter(names, func(name string) bool { return name != "Link" }), " ")
}
