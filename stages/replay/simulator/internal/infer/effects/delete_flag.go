package effects

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

var deleteByFlag = decide.Rule{
	Name:    "delete-by-flag",
	Doc:     "a row that is sent with a flag named for removal, and is not read again, is deleted",
	Example: `POST /books/bulk [{"id": 7, "_deleted": true}]`,
}

// deleteFlag returns the member of what was sent that deleted an entity, or "".
func (m *mutator) deleteFlag(c *facts.Call, e *facts.Entity, sent jsonview.Value) (flag string) {
	for name, v := range sent.Members() {
		if v.Raw() != "true" || !words.Removals.Inside(name) || outlives(m.app, e, c) {
			continue
		}
		if m.decideOnce(c, decide.Decision{Question: "flag/" + name, By: deleteByFlag, Text: "deletes the row that has it"}) {
			flag = name
		}
	}
	return flag
}
