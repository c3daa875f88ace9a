package graphs

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A call is one recorded call of a root field.
type call struct {
	*graph.Recorded
	// carrier is the HTTP call that it was a part of.
	carrier *facts.Call
	root    *root
	// hidden says that the lists are fitted without this call, so that it can test them.
	hidden bool
	// time is its index among the calls of its API.
	time int
	// value is its answer as it was written, and use that as a tree. use is nil for a failure.
	value model.Value
	use   *use
	// entities holds those in the answer, outermost first.
	entities []*object
	// after is a restated call that leaves the state as this one does, or nil for the initial state.
	after *facts.Call
	// made holds the keys of the rows that a mutation made, and written all the rows that it wrote.
	made    []model.Value
	written []*model.Row
}

// An exchange is one GraphQL request of a recorded call, with its answer.
type exchange struct {
	graphql.Request
	carrier *facts.Call
	answer  model.Value
	// document is nil if the request cannot be read.
	document *graphql.Document
}

// split returns the GraphQL APIs, and the calls of root fields in each recorded call that goes to one.
func split(app *facts.App) (apis []*api, callsOf map[*facts.Call][]*call) {
	exchanges := map[string][]*exchange{} // by path
	var paths []string
	for _, c := range app.Calls {
		if found := exchangesIn(c); len(found) > 0 {
			paths = pick.AppendNew(paths, c.Request.Path)
			exchanges[c.Request.Path] = append(exchanges[c.Request.Path], found...)
		}
	}
	callsOf = map[*facts.Call][]*call{}
	for _, path := range paths {
		a := newAPI(app, path)
		if !a.parse(exchanges[path]) {
			continue
		}
		a.findSpaces(exchanges[path])
		for _, e := range exchanges[path] {
			callsOf[e.carrier] = append(callsOf[e.carrier], a.addCalls(e)...)
		}
		apis = append(apis, a)
	}
	return apis, callsOf
}

func newAPI(app *facts.App, endpoint string) *api {
	schema := &graph.Schema{
		Queries: map[string]*graph.Root{}, Mutations: map[string]*graph.Root{}, Spaces: map[graph.Space]string{},
		Arguments: map[string]bool{}, Persisted: map[string]string{}, Whole: map[string]*graph.Recorded{},
	}
	carried := &model.API{Carrier: schema, Resolver: schema, Bindings: map[model.OperationID]*model.Binding{}}
	return &api{Schema: schema, app: app, endpoint: endpoint, carried: carried}
}

func exchangesIn(c *facts.Call) (exchanges []*exchange) {
	if c.Binding != nil {
		return nil
	}
	requests, isBatch := graphql.Requests(&c.Request)
	for i, request := range requests {
		answer := protocol.JSONOf(c.Response)
		if isBatch {
			answer = answer.Index(i)
		}
		exchanges = append(exchanges, &exchange{Request: request, carrier: c, answer: answer})
	}
	return exchanges
}

// parse reads the documents, and reports whether the endpoint answers any as GraphQL does.
func (a *api) parse(exchanges []*exchange) (speaks bool) {
	a.findPersisted(exchanges)
	for _, e := range exchanges {
		e.document, _ = a.Parse(e.Request) // One that cannot be read is only replayed.
		isAnswer := e.answer.Get("data").Exists() || e.answer.Get("errors").Exists()
		speaks = speaks || isAnswer && (e.document != nil || e.Hash != "")
	}
	return speaks
}

// findSpaces finds the fields that only group root fields: they take no arguments, show no entity, and have a field
// that is a call of its own.
//
//	{ pages { list { id } } }
func (a *api) findSpaces(exchanges []*exchange) {
	isSpace, isNot := map[graph.Space]bool{}, map[graph.Space]bool{}
	for _, e := range exchanges {
		if e.document == nil {
			continue
		}
		for _, f := range e.document.Fields {
			space := graph.Space{Name: f.Name, Mutates: e.document.Mutates}
			isList := e.answer.Get("data").Get(f.Key).Kind() == jsonview.Array
			hasID := pick.Some(f.Fields, func(inner *graphql.Field) bool { return model.Fold(inner.Name) == "id" })
			isNot[space] = isNot[space] || f.Arguments.First().Exists() || isList || hasID
			isSpace[space] = isSpace[space] || pick.Some(f.Fields, func(inner *graphql.Field) bool {
				return inner.Arguments.First().Exists() || inner.Name == "list" || inner.Name == "all"
			})
		}
	}
	for space, is := range isSpace {
		if is && !isNot[space] {
			a.Spaces[space] = ""
		}
	}
}

// addCalls adds the calls of an exchange's root fields. If it cannot tell what each was answered, it keeps the exchange whole.
func (a *api) addCalls(e *exchange) (calls []*call) {
	if !e.answer.Exists() {
		return nil
	}
	if e.document != nil {
		calls = a.callsIn(e, graphql.Root{Document: e.document}, e.document.Fields, e.answer.Get("data"))
	}
	if len(calls) == 0 || !shareErrors(calls, e.answer) {
		if a.Whole[e.Identity()] == nil {
			a.Whole[e.Identity()] = &graph.Recorded{Recording: e.carrier.Recording, Answer: e.answer}
		}
		return nil
	}
	for _, c := range calls {
		c.Failed = len(c.Errors) > 0 || c.Mutates && saysFailure(c.Data)
		c.root, c.time = a.rootOf(c), len(a.calls)
		c.root.Record(c.Recorded)
		c.root.calls = append(c.root.calls, c)
		a.calls = append(a.calls, c)
	}
	return calls
}

func (a *api) callsIn(e *exchange, at graphql.Root, fields []*graphql.Field, data model.Value) (calls []*call) {
	for _, f := range graphql.Collect(fields, func(*graphql.Field) bool { return true }) {
		inner, v := at.Then(f), data.Get(f.Key)
		if _, isSpace := a.Spaces[graph.Space{Name: inner.Name(), Mutates: at.Mutates}]; isSpace {
			calls = append(calls, a.callsIn(e, inner, f.Fields, v)...)
			continue
		}
		if f.Name != graphql.TypeName {
			recorded := &graph.Recorded{Root: inner, Recording: e.carrier.Recording, Answer: e.answer, Data: graphql.Plain(f, v)}
			calls = append(calls, &call{Recorded: recorded, carrier: e.carrier, value: v})
		} else if v.Exists() {
			a.Spaces[graph.Space{Name: at.Name(), Mutates: at.Mutates}] = v.Text()
		}
	}
	return calls
}

// aboutTheQuery matches the errors that a query gets for how it is written, whatever its arguments' values.
var aboutTheQuery = regexp.MustCompile(`(?i)cannot query field|not found in type|n't exist on type|unknown (field|argument|type)|have a selection|persisted_?query`)

// shareErrors gives each error to the call that its path names. It reports false if an error is no call's, or a call has
// neither a value nor an error.
func shareErrors(calls []*call, answer model.Value) bool {
	for _, failure := range answer.Get("errors").Elements() {
		owner := pick.First(calls, func(c *call) bool {
			return slices.EqualFunc(c.Path, firstOf(failure.Get("path"), len(c.Path)), func(f *graphql.Field, key model.Value) bool {
				return f.Key == key.Text()
			})
		})
		if owner == nil && (len(calls) > 1 || aboutTheQuery.MatchString(failure.Get("message").Text())) {
			return false
		}
		owner = cmp.Or(owner, calls[0])
		owner.Errors = append(owner.Errors, failure)
	}
	return pick.Every(calls, func(c *call) bool { return c.value.Exists() || len(c.Errors) > 0 })
}

func firstOf(array model.Value, n int) []model.Value {
	elements := model.Elements(array)
	return elements[:min(n, len(elements))]
}

// statusDepth is how far inside a mutation's payload its status may be: {"responseResult": {"succeeded": false}}.
const statusDepth = 2

var (
	successWords = names.SetOf("success succeeded successful ok")
	errorWords   = names.SetOf("error errors")
)

// saysFailure reports whether a mutation's payload stands for a failure, though the answer has no errors.
//
//	null, false, {"success": false}, {"userErrors": [{…}]} and {"__typename": "NotFoundError"}
func saysFailure(payload model.Value) bool {
	return payload.Raw() == "null" || payload.Raw() == "false" || holdsFailure(payload, statusDepth)
}

func holdsFailure(object model.Value, depth int) bool {
	if depth == 0 {
		return false
	}
	if object.Get("id").Exists() && !object.Get("success").Exists() {
		return false // An entity may have any fields.
	}
	for name, v := range object.Members() {
		switch {
		case name == graphql.TypeName && graph.IsErrorType(v.Text()),
			successWords[name] && v.Raw() == "false",
			errorWords[names.Last(names.Split(name))] && !model.IsBlank(v),
			v.Kind() == jsonview.Object && holdsFailure(v, depth-1):
			return true
		}
	}
	return false
}
