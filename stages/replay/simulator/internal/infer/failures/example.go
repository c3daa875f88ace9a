package failures

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// exampleIn returns a call as the interpreter sees it when it tries its guards in a state, but for its page.
// step is the first path parameter that names no row, or else the number of parameters.
func exampleIn(state *model.State, c *facts.Call) (example solve.Example, step int) {
	h := c.Route.Handler
	write := h.Writes[""]
	env := &model.Env{State: state, Request: c.Sent, Sent: c.Sent.JSON}
	example = solve.Example{Env: env, Call: c}

	found, step := state.Resolve(h, c.Sent)
	if write != nil && !h.Reads {
		env.Sent = write.At.In(env.Sent)
		if env.Sent.Kind() == jsonview.Array && h.Target == model.BodyRows {
			env.Sent = env.Sent.First() // One row stands for a batch.
		}
		if write.Create != nil && h.Target == model.PathRow && step == len(h.Lookups)-1 {
			step++ // The call makes the row that it names, so that row is not missing.
		}
	}
	if step != len(h.Lookups) {
		return example, step
	}

	env.Row, env.Parent = state.Subject(h, c.Sent, found)
	if h.Target == model.BodyRows && write.Key != nil && write.Key.In(env.Sent).IsScalar() {
		env.Row = state.Find(h.Table, write.By, write.Key.In(env.Sent).Text())
	}
	env.Old = env.Row
	return example, step
}

// addPage gives a call to a list the page that it asks for, if its path names no missing row.
func addPage(e solve.Example) {
	h, state := e.Call.Route.Handler, e.Env.State
	if h.Target != model.Listed {
		return
	}
	if found, step := state.Resolve(h, e.Call.Sent); step == len(h.Lookups) {
		e.Env.Page = state.Page(h.List, e.Call.Sent, found)
	}
}
