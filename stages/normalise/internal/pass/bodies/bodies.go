// Package bodies is the pass that reads other bodies than plain JSON as structure. It excuses no value: it lets the
// other passes reach the values, and the report point at them.
package bodies

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/structure"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass restates two bodies as JSON, text as its changed lines, and a batch in one order.
//
//	<order><id>7</id></order> is judged as {"order": {"id": "7"}}
var Pass = step.Pass{
	Name:    "bodies",
	Doc:     "XML, forms, event streams and JSON lines are compared field by field, and text line by line",
	Prepare: prepare,
}

func prepare(s *step.Replayed) bool {
	live, env := s.Sides()
	restated := readAlike(&live.Body, &env.Body)
	if orderBatch(live, &env) {
		restated = true
	}
	if restated {
		s.Restate(live, env)
	}
	return restated
}

// readAlike restates both bodies or neither, and reports which.
func readAlike(live, env *evidence.Body) bool {
	if live.Kind == evidence.JSONBody && env.Kind == evidence.JSONBody {
		return false
	}
	a, b := structure.Of(*live), structure.Of(*env)
	if !a.Exists() || !b.Exists() {
		a, b = changedLines(*live, *env)
	}
	if !a.Exists() {
		return false
	}
	live.Kind, live.JSON = evidence.JSONBody, a
	env.Kind, env.JSON = evidence.JSONBody, b
	return true
}
