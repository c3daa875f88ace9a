package infer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A route is one tool, with what is learned about it.
type route struct {
	tool    evidence.Tool
	handler *model.Handler
	parts   []part
	slots   []*slot
	// path is the template without its suffix, and collection is that less a final parameter.
	path, collection string
	// calls holds all the route's calls, and ok those that succeeded.
	calls, ok []*call
	sites     []*site
	table     *table
	// lists says that the answers show an array of rows.
	lists bool
	write *writing
	// lines holds a sample of a list's calls, with the state at each.
	lines []*line
}

// A part is a segment of a template.
type part struct {
	literal string
	slot    *slot
}

// A slot is a path parameter. Routes with the same prefix share it.
type slot struct {
	// field is the member that repeats the value, if any, and after the literal before the parameter.
	field, after string
	format, name string
	// within is the member that repeats the value in the rows below it, if the value is not their key.
	within string
	rest   bool
	// values holds some that calls succeeded with.
	values []string
	// collection is the template before the parameter.
	collection string
	table      *table
	// by is the column that has the value, and also holds others that had it in some call.
	by   string
	also []string
}

func (r *route) String() string {
	return strings.TrimSpace(r.tool.Method + " " + r.tool.Template + " " + r.tool.Operation.Name)
}

// last returns the parameter that ends the path, or nil.
func (r *route) last() *slot { return r.parts[len(r.parts)-1].slot }

// namesKey reports whether a literal only says which key follows, as in /posts/slug/{slug} and /users/by-name/{name}.
func namesKey(literal string) bool { return keyRank(strings.TrimPrefix(literal, "by")) < otherRank }

// noun returns the last literal that names something.
func (r *route) noun() string {
	for i, p := range slices.Backward(r.parts) {
		if p.slot == nil && model.Fold(p.literal) != "" && (i == 0 || i == len(r.parts)-1 || !namesKey(p.literal)) {
			return p.literal
		}
	}
	return "root"
}

// isRPC reports whether the route's calls name their operation in the body.
func (r *route) isRPC() bool { return r.tool.Operation.Kind != "" || r.noun() == "graphql" }

// sibling returns the route of a method at a path, or nil.
func (l *learner) sibling(path, method string) *route {
	return first(l.byPath[path], func(r *route) bool { return r.tool.Method == method })
}

var (
	assetExtensions = words("js mjs css map htm html png jpg jpeg gif svg webp ico woff woff2 ttf otf")
	assetTypes      = words("html text/css javascript wasm image/ font/ audio/ video/")
)

// isPage reports whether a record is a browser's page or asset, rather than a call to an API.
func isPage(r *evidence.Record) bool {
	if r.Request.Method != "GET" || strings.HasPrefix(r.Request.Path, "/api/") || r.Response.Kind == evidence.JSONBody {
		return false
	}
	if at := strings.LastIndexByte(r.Request.Path, '.'); at > 0 && slices.Contains(assetExtensions, strings.ToLower(r.Request.Path[at+1:])) {
		return true
	}
	return r.Status < 400 && some(assetTypes, func(kind string) bool { return strings.Contains(strings.ToLower(r.Response.MediaType), kind) })
}

func (c *call) splitPath() {
	text := strings.TrimPrefix(c.Request.Path, "/")
	for _, suffix := range [...]string{"/", ".json"} {
		if rest, ok := strings.CutSuffix(text, suffix); ok && rest != "" && !strings.HasSuffix(rest, "/") && c.suffix == "" {
			text, c.suffix = rest, suffix
		}
	}
	c.written = strings.Split(text, "/")
	if c.segments = c.written; strings.Contains(text, "%") {
		c.segments = make([]string, len(c.written))
		for i, segment := range c.written {
			c.segments[i] = evidence.DecodeSegment(segment)
		}
	}
}

func (l *learner) findRoutes() {
	finder := routeFinder{learner: l, literals: map[string]bool{}, known: map[string]bool{}}
	for _, c := range l.calls {
		finder.noteName(c)
		for _, segment := range c.segments[:min(len(c.segments), 3)] {
			if strings.HasSuffix(segment, "s") {
				finder.literals[stem(segment)] = true
			}
		}
	}
	finder.descend(l.calls, nil, nil)
	for _, r := range l.routes {
		r.handler = model.NewReplay(r.tool.Method)
		r.handler.Steps = make([]model.Step, len(r.slots))
		r.handler.Reads = r.handler.Reads || r.tool.Method == "POST" && r.asks()
		for _, c := range r.calls {
			c.Sent = model.Decode(&c.Request, c.Args)
			for _, pair := range c.Sent.Pairs {
				r.tool.Query = appendNew(r.tool.Query, pair.Name)
			}
			if c.Capture == 0 {
				r.tool.Ordinals = append(r.tool.Ordinals, c.Ordinal)
			}
		}
		r.ok = filter(r.calls, (*call).succeeded)
	}
}

// asks reports whether a POST's name says that it only reads.
func (r *route) asks() bool {
	if r.isRPC() && r.tool.Operation.Kind != "json-rpc" {
		return !strings.HasPrefix(strings.TrimSpace(r.calls[0].Request.Body.JSON.Get("query").Text()), "mutation")
	}
	if r.isRPC() {
		return words("get list find search count read query").inside(r.tool.Operation.Name)
	}
	return r.last() == nil && queryWords.has(r.noun()) && !some(r.calls, func(c *call) bool { return c.Status == 201 })
}

// addRoutes makes the routes of the calls whose paths are these parts.
func (l *learner) addRoutes(calls []*call, parts []part) {
	type identity struct {
		method, suffix string
		operation      evidence.Operation
	}
	routes := map[identity]*route{}
	for _, c := range calls {
		id := identity{c.Request.Method, c.suffix, c.Request.Operation()}
		if routes[id] == nil {
			routes[id] = l.newRoute(id.method, parts, id.suffix)
			routes[id].tool.Operation = id.operation
		}
		c.route, routes[id].calls = routes[id], append(routes[id].calls, c)
		for i, p := range parts {
			if p.slot != nil && p.slot.rest {
				c.Args = append(c.Args, strings.Join(c.written[i:], "/"))
			} else if p.slot != nil {
				c.Args = append(c.Args, c.written[i])
			}
		}
	}
}

func (l *learner) newRoute(method string, parts []part, suffix string) *route {
	r := &route{tool: evidence.Tool{Method: method}, parts: slices.Clone(parts), path: template(parts)}
	taken := map[string]int{}
	for i, p := range parts {
		if p.slot == nil {
			continue
		}
		param := evidence.Param{Index: i, Name: p.slot.name, Rule: cmp.Or(p.slot.format, "key"), Rest: p.slot.rest}
		if taken[param.Name]++; taken[param.Name] > 1 {
			param.Name += "_" + strconv.Itoa(taken[param.Name])
		}
		if i == len(parts)-1 && suffix != "/" {
			param.Suffix = suffix
		}
		r.slots, r.tool.Params = append(r.slots, p.slot), append(r.tool.Params, param)
	}
	if r.tool.Template, r.collection = r.path+suffix, r.path; r.last() != nil {
		r.collection = r.last().collection
	}
	l.routes, l.byPath[r.path] = append(l.routes, r), append(l.byPath[r.path], r)
	return r
}

func template(parts []part) string {
	var text strings.Builder
	for _, p := range parts {
		if p.slot != nil {
			text.WriteString(p.slot.segment())
		} else {
			text.WriteString("/" + p.literal)
		}
	}
	return text.String()
}

func (s *slot) segment() string { return "/{" + cmp.Or(s.format, s.name) + "}" }

func (s *slot) chooseName() {
	byFormat := map[string]string{"numeric": "id", "uuid": "uuid", "hex": "hash", "iso-date": "date"}
	s.name = cmp.Or(byFormat[s.format], model.Snake.Call(model.Str(strings.TrimPrefix(s.field, liftedPrefix))).Text(), "id")
}
