package effects

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
)

var readByAnswers = decide.Rule{
	Name:    "read-by-answers",
	Doc:     "a submission only reads if it always lists rows that were there before, just as they were",
	Example: `GET /books => [{"id": 7}], and then POST /books/browse => 200 [{"id": 7}]`,
}

// markRead decides whether a submission that its name did not give away only reads.
func markRead(app *facts.App, r *facts.Route) {
	if r.Handler.Reads || r.Intent != protocol.Submit || !r.Lists {
		return
	}
	if len(r.Params) > 0 {
		return // POST /issues/7/labels lists old labels too, but it has tied them to the issue.
	}
	if !pick.Every(r.Successes, showsNothingNew) {
		return
	}
	r.Handler.Reads = decide.Structure(app, decide.Decision{
		About: decide.Route(r), Question: "reads", By: readByAnswers, Text: "only reads", Support: r.Successes,
	})
}

func showsNothingNew(c *facts.Call) bool {
	return c.Outcome == protocol.Done && pick.Every(c.Shown, func(seen *facts.Observation) bool {
		return pick.Some(seen.Entity.Observations, func(other *facts.Observation) bool {
			return other.Call.Time < c.Time && jsonview.Equal(other.Object, seen.Object)
		})
	})
}
