package solve

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// WriteExamples returns examples for touches, with the row before and after each.
func WriteExamples(app *facts.App, touches []*facts.Mutation) []Example {
	examples := make([]Example, len(touches))
	for i, w := range touches {
		env := &model.Env{State: app.StateAt(w.Call), Request: w.Call.Sent, Sent: w.Sent, Row: w.After.Row}
		if w.Before != nil {
			env.Old = w.Before.Row
		}
		for _, parent := range w.Call.Named {
			if parent != nil && parent != w.Entity {
				env.Parent = env.State.Row(parent.Table.Table, parent.Key)
			}
		}
		examples[i] = Example{Env: env, Call: w.Call}
	}
	return examples
}
