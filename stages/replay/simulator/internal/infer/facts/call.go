package facts

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Call is one recorded request.
type Call struct {
	*model.Recording
	Time int
	// Call is what the request asks for, and Outcome how it ended.
	protocol.Call
	Outcome protocol.Outcome
	Route   *Route
	// body is the answer, with any lifted keys.
	Body jsonview.Value
	// at is the place of the rows in the answer, payload what is there, and shown the sightings of them.
	At      model.Path
	Payload jsonview.Value
	Shown   []*Observation
	// named holds the entity that each path parameter names, or nil.
	Named     []*Entity
	Mutations []*Mutation
	Changes   []model.Change
}

// Turn returns the string in a call's envelope that is named for the next page or the previous one.
func (c *Call) Turn(to model.Turn) (found jsonview.Value) {
	names := map[model.Turn]words.List{model.ToNext: words.Of("next after cursor token bookmark continu"), model.ToPrevious: words.Of("prev before")}
	layout.Leaves(c.Response.JSON, nil, 3, false, func(at model.Path, v jsonview.Value) {
		name := at.String()
		if v.Kind() == jsonview.String && !found.Exists() && names[to].Inside(name) && (to == model.ToPrevious || !names[model.ToPrevious].Inside(name)) {
			found = v
		}
	})
	return found
}

func (c *Call) Succeeded() bool { return c.Outcome.Succeeded() }

func (c *Call) Wrote() bool { return c.Succeeded() && !c.Route.Handler.Reads }
