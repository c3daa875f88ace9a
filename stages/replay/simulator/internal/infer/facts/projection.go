package facts

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// IsCut reports whether a call asks for only some fields, as ?fields=id,title does, so that it only names its rows.
func (r *Route) IsCut(c *Call) bool { return c.Binding == nil && r.asksForSome(c) }

// ShowsPart reports whether a call restates an operation that asks for only some fields. Such operations may never
// show a row whole, so the rows are pieced together from them.
func (c *Call) ShowsPart() bool { return c.Binding != nil && c.Route.asksForSome(c) }

func (r *Route) asksForSome(c *Call) bool {
	list := model.List{InBody: r.Handler.Reads}
	return pick.Some(list.Pairs(c.Sent), func(pair evidence.QueryPair) bool { return words.RoleOf(pair.Name) == model.KeepRole })
}

// Projection returns the meaning of a parameter that cuts or expands the route's rows.
func (r *Route) Projection(name string) *model.Param {
	p := &model.Param{Role: words.RoleOf(name)}
	if p.Role == model.KeepRole {
		p.Extra = r.alwaysKept(name)
	} else if r.Table.Shows(name) {
		p.Into = name
	}
	return p
}

// alwaysKept returns the members that a cut answer had without being asked for them.
//
//	?fields=title is answered with {"id": 7, "title": "Tides"}, so id is always kept
func (r *Route) alwaysKept(name string) (extra []string) {
	list := model.List{InBody: true}
	for _, c := range r.Successes {
		if !r.asksForSome(c) || !c.Payload.First().Exists() {
			continue
		}
		asked := pick.First(list.Pairs(c.Sent), func(pair evidence.QueryPair) bool { return pair.Name == name }).Value
		if asked == "" || strings.Contains(asked, "*") {
			continue // Any member may have been asked for.
		}
		for kept := range layout.ObjectsIn(c.Payload)[0].Members() {
			if !strings.Contains(asked, kept) {
				extra = pick.AppendNew(extra, kept)
			}
		}
	}
	return extra
}
