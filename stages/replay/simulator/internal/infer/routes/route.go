package routes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var (
	assetExtensions = words.Of("js mjs css map htm html png jpg jpeg gif svg webp ico woff woff2 ttf otf")
	assetTypes      = words.Of("html text/css javascript wasm image/ font/ audio/ video/")
)

// IsPage reports whether a record is a browser's page or asset, rather than a call to an API.
func IsPage(r *evidence.Record) bool {
	if r.Request.Method != "GET" || strings.HasPrefix(r.Request.Path, "/api/") || r.Response.Kind == evidence.JSONBody {
		return false
	}
	if at := strings.LastIndexByte(r.Request.Path, '.'); at > 0 && slices.Contains(assetExtensions, strings.ToLower(r.Request.Path[at+1:])) {
		return true
	}
	return r.Status < 400 && pick.Some(assetTypes, func(kind string) bool { return strings.Contains(strings.ToLower(r.Response.MediaType), kind) })
}

func findRoutes(app *facts.App) {
	finder := routeFinder{App: app, literals: map[string]bool{}, known: map[string]bool{}}
	for _, c := range app.Calls {
		finder.noteName(c)
		for _, segment := range c.Address.Parts[:min(len(c.Address.Parts), 3)] {
			if strings.HasSuffix(segment, "s") {
				finder.literals[words.Stem(segment)] = true
			}
		}
	}
	finder.descend(app.Calls, nil, nil)
	for _, r := range app.Routes {
		r.Handler = model.NewReplay(r.Tool.Method)
		r.Handler.Steps = make([]model.Step, len(r.Params))
		r.Handler.Reads = r.Handler.Reads || r.Intent == protocol.Submit && asks(r)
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
}

// asks reports whether a POST's name says that it only reads.
func asks(r *facts.Route) bool {
	if r.IsRPC() && r.Tool.Operation.Kind != "json-rpc" {
		return !strings.HasPrefix(strings.TrimSpace(r.Calls[0].Request.Body.JSON.Get("query").Text()), "mutation")
	}
	if r.IsRPC() {
		return words.Of("get list find search count read query").Inside(r.Tool.Operation.Name)
	}
	return r.LastParam() == nil && words.Queries.Has(r.Noun()) && !pick.Some(r.Calls, func(c *facts.Call) bool { return c.Status == 201 })
}

// addRoutes makes the routes of the calls whose paths are these parts.
func addRoutes(app *facts.App, calls []*facts.Call, parts []facts.Part) {
	type identity struct {
		method, suffix string
		operation      evidence.Operation
	}
	routes := map[identity]*facts.Route{}
	for _, c := range calls {
		id := identity{c.Request.Method, c.Address.Suffix, c.Operation}
		if routes[id] == nil {
			routes[id] = app.NewRoute(id.method, parts, id.suffix)
			routes[id].Tool.Operation = id.operation
		}
		c.Route, routes[id].Calls = routes[id], append(routes[id].Calls, c)
		for i, p := range parts {
			if p.Param != nil && p.Param.Rest {
				c.Args = append(c.Args, strings.Join(c.Address.Written[i:], "/"))
			} else if p.Param != nil {
				c.Args = append(c.Args, c.Address.Written[i])
			}
		}
	}
}

func chooseName(s *facts.PathParam) {
	byFormat := map[string]string{"numeric": "id", "uuid": "uuid", "hex": "hash", "iso-date": "date"}
	s.Name = cmp.Or(byFormat[s.Format], model.Snake.Call(model.Str(strings.TrimPrefix(s.Field, words.LiftedPrefix))).Text(), "id")
}
