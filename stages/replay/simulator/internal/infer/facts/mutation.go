package facts

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A WriteTarget is how a route's calls find the rows that they write.
type WriteTarget struct {
	model.Write
	Table  *Table
	Target model.Target
	// action says that the path ends in a verb, after the row's key.
	Action bool
}

// An Effect is what a call did to an entity.
type Effect uint8

const (
	Updated Effect = iota
	Created
	Deleted
)

// A Mutation is one call's write to one entity.
type Mutation struct {
	Call   *Call
	Entity *Entity
	Effect Effect
	Sent   jsonview.Value
	// before and after are the entity's versions around the call.
	Before, After *Version
}
