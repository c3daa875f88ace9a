package routes

import (
	"cmp"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// paramNames holds the name of a parameter whose values all have one format.
var paramNames = map[string]string{"numeric": "id", "uuid": "uuid", "hex": "hash", "iso-date": "date"}

// addParam names a parameter, for its format or else for the member that repeats it, and adds it to the application.
func addParam(app *facts.App, param *facts.PathParam) {
	if param.Rest {
		param.Format = "" // It was found from the keys of one segment alone.
	}
	member := strings.TrimPrefix(param.Field, words.LiftedPrefix)
	param.Name = cmp.Or(paramNames[param.Format], model.Snake.Call(model.Str(member)).Text(), "id")
	app.Params = append(app.Params, param)
	app.ParamAfter[param.Collection] = param
}

// addRoutes makes the routes of the calls whose addresses are these parts.
func addRoutes(app *facts.App, calls []*facts.Call, parts []facts.Part) {
	type identity struct {
		method, suffix, joints string
		operation              evidence.Operation
		binding                *model.Binding
	}
	byIdentity := map[identity]*facts.Route{}
	for _, c := range calls {
		id := identity{c.Request.Method, c.Address.Suffix, strings.Join(c.Joints, " "), c.Operation, c.Binding}
		r := byIdentity[id]
		if r == nil {
			r = app.NewRoute(id.method, parts, id.suffix)
			r.Tool.Operation, r.Binding = id.operation, id.binding
			if c.Joints != nil {
				respell(r, c.Joints, id.suffix)
			}
			byIdentity[id] = r
		}
		r.Calls = append(r.Calls, c)
		c.Route = r
		c.Args = argumentsOf(c, parts)
	}
}

// argumentsOf returns a call's value for each parameter, as it was sent.
func argumentsOf(c *facts.Call, parts []facts.Part) (args []string) {
	for i, part := range parts {
		if part.Param == nil {
			continue
		}
		if part.Param.Rest {
			args = append(args, strings.Join(c.Address.Written[i:], "/"))
		} else {
			args = append(args, c.Address.Written[i])
		}
	}
	return args
}

// complete gives a route a handler that only replays, and fills in what follows from its calls.
func complete(r *facts.Route) {
	r.Handler = model.NewReplay(r.Tool.Method)
	r.Handler.Lookups = make([]model.KeyLookup, len(r.Params))
	for _, c := range r.Calls {
		c.Sent = model.Decode(&c.Request, c.Args)
		for _, pair := range c.Sent.Pairs {
			r.Tool.Query = pick.AppendNew(r.Tool.Query, pair.Name)
		}
		if c.Capture == 0 {
			r.Tool.Ordinals = append(r.Tool.Ordinals, c.Ordinal)
		}
	}
	r.Successes = pick.Filter(r.Calls, (*facts.Call).Succeeded)
}
