package facts

import (
	"sort"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Call is one recorded request, with its answer.
type Call struct {
	*model.Recording
	// Time is the call's index among all calls.
	Time int
	// Call is what the request asks for, and Outcome how it ended.
	protocol.Call
	Outcome protocol.Outcome

	// Binding is set by phase operations, for a call that restates an operation.
	Binding *model.Binding

	// Joints holds the texts round the parts of the address, if one is no slash. Phase routes sets it.
	//
	//	/Books(7)/Author has the parts Books, 7 and Author, and the joints "/", "(", ")/" and ""
	Joints []string

	// Route and Body are set by phase routes. Body is the answer, with any lifted keys.
	Route *Route
	Body  jsonview.Value

	// At is the place of the rows in the answer, Payload what is there, and Shown the observations of them.
	// Phase tables sets them, and Named, which holds for each path parameter the entity that it names, or nil.
	At      model.Path
	Payload jsonview.Value
	Shown   []*Observation
	Named   []*Entity

	// Mutations holds the writes that the call asked for. Phase effects sets it.
	Mutations []*Mutation
	// Changes holds all that is dated to the call, side effects too. Phase history sets it.
	Changes []model.Change
}

// AddCall adds a recording as the latest call.
func (app *App) AddCall(r *model.Recording) {
	spoken := protocol.Of(&r.Request)
	app.Calls = append(app.Calls, &Call{
		Recording: r, Time: len(app.Calls),
		Call: spoken.Decode(&r.Request), Outcome: spoken.DecodeAnswer(r.Status, r.Response).Outcome,
	})
}

// FirstOf returns the first call of a capture that has one.
func (app *App) FirstOf(capture int) *Call {
	return app.Calls[sort.Search(len(app.Calls), func(i int) bool { return app.Calls[i].Capture >= capture })]
}

// TimeOf returns a call's time. Nil stands for the start, which is before every call.
func TimeOf(c *Call) int {
	if c == nil {
		return -1
	}
	return c.Time
}

// Succeeded reports whether the call did what it asked.
func (c *Call) Succeeded() bool { return c.Outcome.Succeeded() }

// Wrote reports whether the call is a write that succeeded.
func (c *Call) Wrote() bool { return c.Succeeded() && !c.Route.Handler.Reads }

// PageToken returns the first string in a call's envelope that is named for the next page, or for the previous one.
//
//	{"items": […], "paging": {"next_cursor": "b2Zm"}} turns to the next page by "b2Zm"
func (c *Call) PageToken(to model.PageMove) (found jsonview.Value) {
	const envelopeDepth = 3
	layout.Leaves(c.Response.JSON, nil, envelopeDepth, false, func(at model.Path, v jsonview.Value) {
		if v.Kind() == jsonview.String && !found.Exists() && namesTurn(at.String(), to) {
			found = v
		}
	})
	return found
}

func namesTurn(name string, to model.PageMove) bool {
	if words.PreviousPage.Inside(name) {
		return to == model.ToPrevious // Even if it has a word of the other list, as "prev_cursor" does.
	}
	return to == model.ToNext && words.NextPage.Inside(name)
}

// A ListCall is one recorded call of a list, with the state that it saw.
type ListCall struct {
	*Call
	State *model.State
	// Found holds the rows that the path's parameters name.
	Found []*model.Row
	// Pairs holds the list's parameters, from the query or the body.
	Pairs []evidence.QueryPair
	// Rows holds what was listed.
	Rows []*model.Row
}

// Has reports whether the call gave a parameter.
func (c *ListCall) Has(name string) bool {
	return pick.Some(c.Pairs, func(pair evidence.QueryPair) bool { return pair.Name == name })
}
