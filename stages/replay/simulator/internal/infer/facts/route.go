package facts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Route is the calls of one intent and one template, with what is learned about them. It is served as one tool.
type Route struct {
	Intent protocol.Intent
	// Tool is how the route is published, and Handler how it is answered.
	Tool    evidence.Tool
	Handler *model.Handler
	// Binding is set for a route that restates an operation. Such a route is no tool.
	Binding *model.Binding
	// Parts is the template, and Params the parameters among them.
	Parts  []Part
	Params []*PathParam
	// Path is the template without its suffix, and Collection is that less a final parameter.
	Path, Collection string
	// Calls holds all the route's calls, and Successes those that succeeded.
	Calls, Successes []*Call

	// Sources, Table and Lists are set by phase tables. Table holds the rows that the answers show, or is nil, and Lists
	// says that they show an array of them.
	Sources []*Source
	Table   *Table
	Lists   bool

	// Write is nil for a read, and for a write whose rows are not known. Phase effects sets it.
	Write *WriteTarget
	// ListCalls holds a sample of a list's calls. Phase lists sets it.
	ListCalls []*ListCall
}

// A Part is a segment of a template: a literal, or a parameter.
type Part struct {
	Literal string
	Param   *PathParam
}

// A PathParam is a segment that holds a key. Routes with the same prefix share it.
type PathParam struct {
	// Collection is the template before the parameter, and After the literal that ends that.
	Collection, After string
	// Field is the member of an answer that repeats the value, or "".
	Field string
	// Within is the member that repeats the value in the rows below it, if the value is not their key.
	Within string
	// Format is the one that all values have, such as "uuid", or "". Name is the tool's name for the parameter.
	Format, Name string
	// Rest says that a value may have slashes.
	Rest bool
	// Values holds some that calls succeeded with.
	Values []string

	// Table holds the rows that the values name, or is nil. By is the column that has the value, and Also holds others
	// that had it in some call. Phase tables sets them.
	Table *Table
	By    string
	Also  []string
}

// Segment returns the parameter as a template writes it, with its slash.
func (p *PathParam) Segment() string { return "/{" + cmp.Or(p.Format, p.Name) + "}" }

// Template joins parts, as in /authors/{numeric}/books.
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

// NewRoute adds a route that has no calls yet.
func (app *App) NewRoute(method string, parts []Part, suffix string) *Route {
	path := Template(parts)
	r := &Route{
		Intent: protocol.REST.Intent(&evidence.Request{Method: method}),
		Tool:   evidence.Tool{Method: method, Template: path + suffix},
		Parts:  slices.Clone(parts), Path: path, Collection: path,
	}
	r.addParams(suffix)
	if last := r.LastParam(); last != nil {
		r.Collection = last.Collection
	}
	app.Routes = append(app.Routes, r)
	app.ByPath[path] = append(app.ByPath[path], r)
	return r
}

// addParams lists the parameters among the route's parts. A name that is used twice is numbered: id, id_2.
func (r *Route) addParams(suffix string) {
	uses := map[string]int{}
	for i, p := range r.Parts {
		if p.Param == nil {
			continue
		}
		param := evidence.Param{Index: i, Name: p.Param.Name, Rule: cmp.Or(p.Param.Format, "key"), Rest: p.Param.Rest}
		uses[param.Name]++
		if n := uses[param.Name]; n > 1 {
			param.Name += "_" + strconv.Itoa(n)
		}
		if i == len(r.Parts)-1 && suffix != "/" {
			param.Suffix = suffix
		}
		r.Params = append(r.Params, p.Param)
		r.Tool.Params = append(r.Tool.Params, param)
	}
}

// String returns the route as people read it, such as "GET /books/{numeric}".
func (r *Route) String() string {
	if r.Binding != nil {
		return r.Binding.Name
	}
	return strings.TrimSpace(r.Tool.Method + " " + r.Tool.Template + " " + r.Tool.Operation.Name)
}

// LastParam returns the parameter that ends the path, or nil.
func (r *Route) LastParam() *PathParam { return r.Parts[len(r.Parts)-1].Param }

// ParentParam returns the index of the parameter that says where another's row is: the one that qualifies its key, or
// else the one just before.
func (r *Route) ParentParam(step int) int {
	within := r.Params[step].Table.Within
	at := slices.IndexFunc(r.Params[:step], func(p *PathParam) bool { return p.Within == within })
	if within == "" || at < 0 {
		return step - 1
	}
	return at
}

// Noun returns the last literal that names something. One in the middle that only says which key follows does not.
//
//	/posts/slug/{slug} and /posts/by-name/{name} are about posts
func (r *Route) Noun() string {
	for i, p := range slices.Backward(r.Parts) {
		if p.Param != nil || model.Fold(p.Literal) == "" {
			continue
		}
		inMiddle := i > 0 && i < len(r.Parts)-1
		if inMiddle && words.SuggestsKey(strings.TrimPrefix(p.Literal, "by")) {
			continue
		}
		return p.Literal
	}
	return "root"
}

// IsRPC reports whether the route's calls name their operation in the body.
func (r *Route) IsRPC() bool { return r.Tool.Operation.Kind != "" || r.Noun() == "graphql" }
