package writes

import (
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var assumedRouteRule = decide.Rule{
	Name:    "assumed-route",
	Doc:     "a table that is written has the updates and deletes that the application's other tables have",
	Example: `DELETE /notes/1 and POST /tags were recorded, so DELETE /tags/1 works too`,
}

// AssumeRoutes adds the routes that a table's items lack, and that the application's other tables have. It needs the
// replies and the guards, which it copies.
func AssumeRoutes(app *facts.App) {
	items := pick.Filter(app.Routes, isServedItem)
	for _, intent := range []protocol.Intent{protocol.Amend, protocol.Replace, protocol.Remove} {
		pattern := pick.First(items, func(r *facts.Route) bool {
			return r.Intent == intent && (r.Handler.Writes[""].Update != nil || r.Handler.Writes[""].Delete)
		})
		if pattern == nil {
			continue
		}
		lacking := pick.Filter(items, func(r *facts.Route) bool { return r.Intent == protocol.Read && app.Sibling(r.Path, intent) == nil })
		for _, read := range lacking {
			if len(read.Table.Mutations) == 0 {
				continue // A table that nothing writes may well be read-only.
			}
			if decide.Accept(app, decide.Decision{
				About: decide.RouteNamed(pattern.Tool.Method + " " + read.Tool.Template), Question: "exists",
				By: assumedRouteRule, Hypothesis: "route",
				Text: "works as it does for " + pattern.Write.Table.Name, Settle: "make the call, then read the entity",
			}) {
				addRouteLike(app, pattern, read)
			}
		}
	}
}

// isServedItem reports whether a route reads or writes the one row that its path ends with.
func isServedItem(r *facts.Route) bool {
	if r.Binding != nil {
		return false // The name of an operation that was never recorded cannot be known.
	}
	if r.LastParam() == nil || r.Handler.Target != model.PathRow {
		return false
	}
	if r.Write != nil && r.Write.Members != nil {
		return false
	}
	return r.Handler.Withheld == "" && len(r.Successes) > 0
}

// addRouteLike adds, at the path of an item's read, a route that works as another table's does.
func addRouteLike(app *facts.App, pattern, read *facts.Route) {
	t := read.Table
	w := writeLike(pattern.Handler.Writes[""], read)
	if w == nil {
		return
	}
	r := app.NewRoute(pattern.Tool.Method, read.Parts, "")
	r.Tool.Template, r.Tool.Params = read.Tool.Template, read.Tool.Params
	r.Write = &facts.WriteTarget{Table: t, Target: model.PathRow}
	h := model.NewReplay(r.Tool.Method)
	h.Lookups, h.Table, h.Target = read.Handler.Lookups, t.Table, model.PathRow
	h.Writes = map[string]*model.Write{"": w}
	h.ReplayReason = ""
	r.Handler = h
	if w.Delete {
		return
	}
	w.Update = updatePlan(app, t, r, nil)
	isOtherUpdate := func(other *facts.Route) bool { return other != r && other.Write != nil && !other.Write.Delete }
	if other := pick.First(app.ByPath[read.Path], isOtherUpdate); other != nil {
		h.Guards = other.Handler.Guards
	}
}

// writeLike returns another table's write as it would be for the rows of a read, or nil if its answer cannot be made.
func writeLike(pattern *model.Write, read *facts.Route) *model.Write {
	w := &model.Write{Delete: pattern.Delete, Reply: pattern.Reply}
	if len(pattern.At) > 0 {
		// The row is wrapped, as in {"note": {…}}, and this table's writes say in what.
		w.At = pattern.At
		if own := pick.First(read.Table.Mutations, func(m *facts.Mutation) bool { return m.Sent.Exists() }); own != nil {
			w.At = own.Call.Route.Write.At
		}
	}
	if pattern.Reply.View == nil {
		return w
	}
	reply := *read.Handler.Replies[""] // It answers with the row, as the read does.
	if reply.From.Status != pattern.Reply.From.Status {
		return nil
	}
	w.Reply = &reply
	return w
}
