package facts

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A ListCall is one recorded call of a list, with the state that it saw.
type ListCall struct {
	*Call
	State *model.State
	Found []*model.Row
	Pairs []evidence.QueryPair
	// rows holds what was listed.
	Rows []*model.Row
}

func (ln *ListCall) Has(name string) bool {
	return pick.Some(ln.Pairs, func(pair evidence.QueryPair) bool { return pair.Name == name })
}
