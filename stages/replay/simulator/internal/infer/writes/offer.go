package writes

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// AssumeRoutes adds the item routes that a table lacks and that the application's other tables have.
func AssumeRoutes(app *facts.App) {
	isItem := func(r *facts.Route) bool {
		return r.LastParam() != nil && r.Handler.Target == model.PathRow && r.Handler.Withheld == "" && len(r.Successes) > 0 && (r.Write == nil || r.Write.Members == nil)
	}
	items := pick.Filter(app.Routes, isItem)
	for _, method := range []string{"PATCH", "PUT", "DELETE"} {
		donors := pick.Filter(items, func(r *facts.Route) bool {
			return r.Tool.Method == method && (r.Handler.Writes[""].Update != nil || r.Handler.Writes[""].Delete)
		})
		for _, read := range pick.Filter(items, func(r *facts.Route) bool {
			return r.Intent == protocol.Read && len(donors) > 0 && app.Sibling(r.Path, protocol.REST.Intent(&evidence.Request{Method: method})) == nil
		}) {
			// A table that nothing writes may well be read-only.
			if t := read.Table; len(t.Mutations) > 0 && decide.Accept(app, decide.Decision{About: decide.RouteNamed(method + " " + read.Tool.Template), Hypothesis: "route", Text: "works as it does for " + donors[0].Write.Table.Name, Support: nil, Settle: "make the call, then read the entity"}) {
				offerWrite(app, read, donors[0])
			}
		}
	}
}

func offerWrite(app *facts.App, read, donor *facts.Route) {
	t, given := read.Table, donor.Handler.Writes[""]
	w := &model.Write{Delete: given.Delete, Reply: given.Reply}
	if len(given.At) > 0 {
		w.At = given.At
		if own := pick.First(t.Mutations, func(x *facts.Mutation) bool { return x.Sent.Exists() }); own != nil {
			w.At = own.Call.Route.Write.At
		}
	}
	if given.Reply.View != nil {
		reply := *read.Handler.Replies[""]
		if w.Reply = &reply; reply.From.Status != given.Reply.From.Status {
			return
		}
	}
	r := app.NewRoute(donor.Tool.Method, read.Parts, strings.TrimPrefix(read.Tool.Template, read.Path))
	r.Tool.Params, r.Handler = read.Tool.Params, model.NewReplay(r.Tool.Method)
	r.Write = &facts.WriteTarget{Table: t, Target: model.PathRow}
	if !w.Delete {
		w.Update = updatePlan(app, t, r, nil)
	}
	h := r.Handler
	h.Steps, h.Table, h.Target, h.Writes, h.Why = read.Handler.Steps, t.Table, model.PathRow, map[string]*model.Write{"": w}, ""
	if other := pick.First(app.ByPath[read.Path], func(other *facts.Route) bool { return other != r && other.Write != nil && !other.Write.Delete }); other != nil && !w.Delete {
		h.Guards = other.Handler.Guards
	}
}
