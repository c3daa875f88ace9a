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
	// Action says that the path ends in a verb after the row's key, as in POST /posts/7/publish.
	Action bool
}

// An Effect is what a call did to an entity.
type Effect uint8

// The effects.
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
	// Sent is the part of the call's input that is about the entity.
	Sent jsonview.Value
	// Before and After are the entity's versions around the call. Before is nil for a create. Phase history sets them.
	Before, After *Version
}
