package infer

import (
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// offerRoutes adds the item routes that a table lacks and that the application's other tables have.
func (l *learner) offerRoutes() {
	isItem := func(r *route) bool {
		return r.last() != nil && r.handler.Target == model.PathRow && r.handler.Withheld == "" && len(r.ok) > 0 && (r.write == nil || r.write.Members == nil)
	}
	items := filter(l.routes, isItem)
	for _, method := range []string{"PATCH", "PUT", "DELETE"} {
		donors := filter(items, func(r *route) bool {
			return r.tool.Method == method && (r.handler.Writes[""].Update != nil || r.handler.Writes[""].Delete)
		})
		for _, read := range filter(items, func(r *route) bool {
			return r.tool.Method == "GET" && len(donors) > 0 && l.sibling(r.path, method) == nil
		}) {
			// A table that nothing writes may well be read-only.
			if t := read.table; len(t.touches) > 0 && l.admit(claim{method + " " + read.tool.Template, "route", "works as it does for " + donors[0].write.table.Name, nil, "make the call, then read the entity"}) {
				l.offerWrite(read, donors[0])
			}
		}
	}
}

func (l *learner) offerWrite(read, donor *route) {
	t, given := read.table, donor.handler.Writes[""]
	w := &model.Write{Delete: given.Delete, Reply: given.Reply}
	if len(given.At) > 0 {
		w.At = given.At
		if own := first(t.touches, func(x *touch) bool { return x.sent.Exists() }); own != nil {
			w.At = own.call.route.write.At
		}
	}
	if given.Reply.View != nil {
		reply := *read.handler.Replies[""]
		if w.Reply = &reply; reply.From.Status != given.Reply.From.Status {
			return
		}
	}
	r := l.newRoute(donor.tool.Method, read.parts, strings.TrimPrefix(read.tool.Template, read.path))
	r.tool.Params, r.handler = read.tool.Params, model.NewReplay(r.tool.Method)
	r.write = &writing{table: t, target: model.PathRow}
	if !w.Delete {
		w.Update = l.updatePlan(t, r, nil)
	}
	h := r.handler
	h.Steps, h.Table, h.Target, h.Writes, h.Why = read.handler.Steps, t.Table, model.PathRow, map[string]*model.Write{"": w}, ""
	if other := first(l.byPath[read.path], func(other *route) bool { return other != r && other.write != nil && !other.write.Delete }); other != nil && !w.Delete {
		h.Guards = other.handler.Guards
	}
}
