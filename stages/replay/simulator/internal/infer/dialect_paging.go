package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// offerPaging offers the names that go with those that a list has: those that its envelope states, and an offset or
// a page beside a limit.
func (r *route) offerPaging() {
	has := func(role model.Role) bool {
		return some(slices.Collect(maps.Values(r.handler.List.Params)), func(p *model.Param) bool { return p.Role == role })
	}
	names := r.pagingNames()
	if r.handler.List.InBody {
		names = append(names, "limit", "offset", "skip", "sort", "fields", "filter")
	}
	for _, name := range names {
		if role := roleOf(name); !has(role) || r.handler.List.InBody {
			r.offer(name, model.Param{Role: role})
		}
	}
	if limit := r.handler.List.Params["limit"]; limit == nil || limit.Role != model.LimitRole || has(model.CursorRole) || has(model.AfterRole) {
		return
	}
	if !has(model.PageRole) && r.handler.List.Params["offset"] != nil {
		r.offer("page", model.Param{Role: model.PageRole})
	} else if !has(model.PageRole) && !has(model.OffsetRole) {
		r.offer("offset", model.Param{Role: model.OffsetRole})
	}
}

// pagingNames returns the members of a list's envelope that are named as paging parameters are.
func (r *route) pagingNames() (names []string) {
	for _, ln := range sample(r.lines, 1) {
		leaves(ln.Response.JSON, nil, 3, false, func(at path, v value) {
			if name := at[len(at)-1]; v.Kind() == jsonview.Number && words("page limit offset skip perpage pagesize maxresults startat").has(name) {
				names = append(names, name)
			}
		})
	}
	return names
}

// sharePageSize gives a list the default page size of another that has the same envelope, unless it listed more.
func sharePageSize(lists []*route) {
	sizes := map[string]int{}
	for _, r := range lists {
		sizes[r.envelope()] = cmp.Or(sizes[r.envelope()], r.handler.List.Limit)
	}
	for _, r := range lists {
		list, size := r.handler.List, sizes[r.envelope()]
		if list.Limit == 0 && countWords.inside(r.envelope()) && every(r.lines, func(ln *line) bool { return len(ln.rows) <= size }) {
			list.Limit = size
		}
	}
}

// envelope names the members and the headers that come with a list's rows.
func (r *route) envelope() string {
	if len(r.lines) == 0 {
		return ""
	}
	var names []string
	for name, v := range r.lines[0].Response.JSON.Members() {
		if !v.Same(r.lines[0].payload) {
			names = append(names, name)
		}
	}
	for _, header := range r.lines[0].Headers {
		names = appendNew(names, header.Name)
	}
	return strings.Join(filter(names, func(name string) bool { return name != "Link" }), " ")
}
