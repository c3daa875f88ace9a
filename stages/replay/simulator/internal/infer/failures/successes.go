package failures

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
)

// triedFirst is how many of a route's successes a cause is tested on before all the rest. It only saves work: most
// wrong causes fail on these.
const triedFirst = 64

// contradicted reports whether a cause holds for any call of a route that succeeded.
func (g *guardFinder) contradicted(r *facts.Route, cause candidateCause) bool {
	holdsFor := func(e solve.Example) bool { return cause.Holds(e.Env) && g.canTest(e.Call, cause) }
	if pick.Some(g.sampledSuccesses(r), holdsFor) {
		return true
	}
	if len(r.Successes) <= triedFirst {
		return false
	}
	past := &timeline{app: g.app}
	return pick.Some(r.Successes, func(c *facts.Call) bool {
		example, _ := exampleIn(past.stateBefore(c), c)
		if cause.kind == pastEnd { // No other cause reads the page, which is slow to make.
			addPage(example)
		}
		return holdsFor(example)
	})
}

func (g *guardFinder) sampledSuccesses(r *facts.Route) []solve.Example {
	if g.successes[r] == nil {
		for _, c := range pick.Sample(r.Successes, triedFirst) {
			example, _ := exampleIn(g.app.StateBefore(c), c)
			addPage(example)
			g.successes[r] = append(g.successes[r], example)
		}
	}
	return g.successes[r]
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
