package infer

import (
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/routes"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// publishCarriers gives each binding its route's handler, and puts the routes of the calls that were really made in
// the place of the restated ones.
func publishCarriers(app *facts.App) {
	if len(app.Carriers) == 0 {
		return
	}
	restated := &evidence.Manifest{}
	for _, r := range app.Routes {
		if r.Binding == nil {
			continue
		}
		r.Binding.Handler = r.Handler
		r.Binding.Query = slices.Compact(slices.Sorted(slices.Values(r.Tool.Query)))
		r.Binding.Unexplained = unexplainedNames(r)
		restated.Tools = append(restated.Tools, r.Tool)
		app.Model.Restated.Handlers = append(app.Model.Restated.Handlers, r.Handler)
	}
	app.Model.Restated.Router = evidence.NewRouter(restated)
	app.Routes = slices.DeleteFunc(app.Routes, func(r *facts.Route) bool { return r.Binding != nil })
	app.Routes = append(app.Routes, carrierRoutes(app)...)
}

// unexplainedNames returns the names that a list was sent, and with which the rules explain none of its calls.
func unexplainedNames(r *facts.Route) []string {
	return pick.Filter(r.Binding.Query, func(name string) bool {
		calls := pick.Filter(r.ListCalls, func(c *facts.ListCall) bool { return c.Has(name) && len(c.Rows) > 0 })
		return len(calls) > 0 && pick.Every(calls, func(c *facts.ListCall) bool { return c.PinnedKeys != nil })
	})
}

// carrierRoutes returns the routes of the calls that carry operations, with handlers that pass the operations on.
func carrierRoutes(app *facts.App) []*facts.Route {
	front := facts.NewApp(app.Ctx, facts.Options{})
	for _, c := range app.Carriers {
		front.AddCall(c.Recording)
	}
	routes.Find(front)
	for _, r := range slices.Clone(front.Routes) {
		h := r.Handler
		h.Carries = app.Carriers[r.Calls[0].Time].API
		var bindings []*model.Binding
		for _, c := range r.Calls {
			h.Record(c.Recording)
			for _, b := range app.Carriers[c.Time].Bindings {
				bindings = pick.AppendNew(bindings, b)
			}
		}
		isResolved := h.Carries.Resolver != nil
		isFixed := len(bindings) == 1 && !isResolved || isResolved && (r.Tool.Operation.Name != "" || r.Tool.Method == "GET")
		h.Reads = isFixed && !pick.Some(bindings, func(b *model.Binding) bool { return b.Intent.MayWrite() })
		h.Bodies.Object = r.Tool.Method != "GET"
		h.Bodies.Array = len(bindings) > 1 // It takes any operation, and so a batch of them.
		if len(bindings) == 1 && isFixed {
			h.Binding = bindings[0]
		}
		if isResolved && r.Tool.Method == "GET" {
			r.Tool.Query = append(r.Tool.Query, "query", "variables", "operationName")
		} else if r.Tool.Operation.Name != "" || isResolved {
			openToAny(front, r)
		}
	}
	return front.Routes
}

// openToAny gives the endpoint of a route a tool that takes any operation, and a batch of them.
func openToAny(front *facts.App, r *facts.Route) {
	plain := pick.First(front.ByPath[r.Path], func(other *facts.Route) bool {
		return other.Tool.Operation.Name == "" && other.Tool.Method == r.Tool.Method && other.Tool.Template == r.Tool.Template
	})
	if plain == nil {
		plain = front.NewRoute(r.Tool.Method, r.Parts, r.Tool.Template[len(r.Path):])
		plain.Tool.Query = slices.Clone(r.Tool.Query)
		plain.Handler = model.NewReplay(r.Tool.Method)
		plain.Handler.Carries = r.Handler.Carries
	}
	plain.Tool.AnyOperation = r.Handler.Carries.Resolver != nil
	plain.Handler.Bodies = model.Bodies{Object: true, Array: true, Text: true}
}
