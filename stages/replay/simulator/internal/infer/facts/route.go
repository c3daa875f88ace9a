package facts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Route is one tool, with what is learned about it.
type Route struct {
	Intent  protocol.Intent
	Tool    evidence.Tool
	Handler *model.Handler
	Parts   []Part
	Params  []*PathParam
	// path is the template without its suffix, and collection is that less a final parameter.
	Path, Collection string
	// calls holds all the route's calls, and ok those that succeeded.
	Calls, Successes []*Call
	Sources          []*Source
	Table            *Table
	// lists says that the answers show an array of rows.
	Lists bool
	Write *WriteTarget
	// lines holds a sample of a list's calls, with the state at each.
	ListCalls []*ListCall
}

// A Part is a segment of a template.
type Part struct {
	Literal string
	Param   *PathParam
}

// A PathParam is a path parameter. Routes with the same prefix share it.
type PathParam struct {
	// field is the member that repeats the value, if any, and after the literal before the parameter.
	Field, After string
	Format, Name string
	// within is the member that repeats the value in the rows below it, if the value is not their key.
	Within string
	Rest   bool
	// values holds some that calls succeeded with.
	Values []string
	// collection is the template before the parameter.
	Collection string
	Table      *Table
	// by is the column that has the value, and also holds others that had it in some call.
	By   string
	Also []string
}

// ParentStep returns the parameter before a step that says where its row is: the one that qualifies its key, or else
// the nearest.
func (r *Route) ParentStep(step int) int {
	within := r.Params[step].Table.Within
	if at := slices.IndexFunc(r.Params[:step], func(s *PathParam) bool { return within != "" && s.Within == within }); at >= 0 {
		return at
	}
	return step - 1
}

// alwaysKept returns the members that a cut answer had without being asked for them.
func (r *Route) alwaysKept(name string) (extra []string) {
	for _, c := range pick.Filter(r.Successes, func(c *Call) bool { return r.IsCut(c) && c.Payload.First().Exists() }) {
		asked := pick.First((&model.List{InBody: true}).Pairs(c.Sent), func(pair evidence.QueryPair) bool { return pair.Name == name }).Value
		for kept := range layout.ObjectsIn(c.Payload)[0].Members() {
			if asked != "" && !strings.Contains(asked, kept) && !strings.Contains(asked, "*") {
				extra = pick.AppendNew(extra, kept)
			}
		}
	}
	return extra
}

// Shaper returns the meaning of a name that cuts or expands a route's rows.
func (r *Route) Shaper(name string) *model.Param {
	p := &model.Param{Role: words.RoleOf(name)}
	if p.Role == model.KeepRole {
		p.Extra = r.alwaysKept(name)
	} else if r.Table.Shows(name) {
		p.Into = name
	}
	return p
}

func (r *Route) String() string {
	return strings.TrimSpace(r.Tool.Method + " " + r.Tool.Template + " " + r.Tool.Operation.Name)
}

// LastParam returns the parameter that ends the path, or nil.
func (r *Route) LastParam() *PathParam { return r.Parts[len(r.Parts)-1].Param }

// namesKey reports whether a literal only says which key follows, as in /posts/slug/{slug} and /users/by-name/{name}.
func namesKey(literal string) bool {
	return words.KeyRank(strings.TrimPrefix(literal, "by")) < words.OtherRank
}

// Noun returns the last literal that names something.
func (r *Route) Noun() string {
	for i, p := range slices.Backward(r.Parts) {
		if p.Param == nil && model.Fold(p.Literal) != "" && (i == 0 || i == len(r.Parts)-1 || !namesKey(p.Literal)) {
			return p.Literal
		}
	}
	return "root"
}

// IsRPC reports whether the route's calls name their operation in the body.
func (r *Route) IsRPC() bool { return r.Tool.Operation.Kind != "" || r.Noun() == "graphql" }

func (app *App) NewRoute(method string, parts []Part, suffix string) *Route {
	r := &Route{Tool: evidence.Tool{Method: method}, Intent: protocol.REST.Intent(&evidence.Request{Method: method}), Parts: slices.Clone(parts), Path: Template(parts)}
	taken := map[string]int{}
	for i, p := range parts {
		if p.Param == nil {
			continue
		}
		param := evidence.Param{Index: i, Name: p.Param.Name, Rule: cmp.Or(p.Param.Format, "key"), Rest: p.Param.Rest}
		if taken[param.Name]++; taken[param.Name] > 1 {
			param.Name += "_" + strconv.Itoa(taken[param.Name])
		}
		if i == len(parts)-1 && suffix != "/" {
			param.Suffix = suffix
		}
		r.Params, r.Tool.Params = append(r.Params, p.Param), append(r.Tool.Params, param)
	}
	if r.Tool.Template, r.Collection = r.Path+suffix, r.Path; r.LastParam() != nil {
		r.Collection = r.LastParam().Collection
	}
	app.Routes, app.ByPath[r.Path] = append(app.Routes, r), append(app.ByPath[r.Path], r)
	return r
}

func Template(parts []Part) string {
	var text strings.Builder
	for _, p := range parts {
		if p.Param != nil {
			text.WriteString(p.Param.Segment())
		} else {
			text.WriteString("/" + p.Literal)
		}
	}
	return text.String()
}

func (s *PathParam) Segment() string { return "/{" + cmp.Or(s.Format, s.Name) + "}" }

// IsCut reports whether a call asks for only some fields.
func (r *Route) IsCut(c *Call) bool {
	list := model.List{InBody: r.Handler.Reads}
	return pick.Some(list.Pairs(c.Sent), func(pair evidence.QueryPair) bool { return words.RoleOf(pair.Name) == model.KeepRole })
}
