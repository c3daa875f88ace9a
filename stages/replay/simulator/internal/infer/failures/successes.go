package failures

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
)

// maxSuccesses is how many of a route's successes a cause is tested on. It is a cap on work.
const maxSuccesses = 64

// contradicted reports whether a cause holds for a call of a route that succeeded.
func (g *guardFinder) contradicted(r *facts.Route, cause candidateCause) bool {
	if g.successes[r] == nil {
		for _, c := range pick.Sample(r.Successes, maxSuccesses) {
			example, _ := exampleIn(g.app.StateBefore(c), c)
			g.successes[r] = append(g.successes[r], example)
		}
	}
	return pick.Some(g.successes[r], func(e solve.Example) bool { return cause.Holds(e.Env) && g.canTest(e.Call, cause) })
}

// canTest reports whether the history knows enough of the state before a call to test a cause on it.
func (g *guardFinder) canTest(c *facts.Call, cause candidateCause) bool {
	if cause.kind != taken && cause.kind != exists && cause.kind != stale {
		return true
	}
	if c.Capture > 0 && g.app.FirstOf(c.Capture) == c {
		return false // The history has no state before a further capture, only the one after its first call.
	}
	if cause.kind != stale {
		return true
	}
	// A version that no answer showed is only a guess.
	return pick.Every(c.Mutations, func(w *facts.Mutation) bool { return w.Before == nil || w.Before.Sure(cause.member) })
}
