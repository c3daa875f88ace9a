package replies

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// addIncluded offers an answer the rows that its own have relationships with, as JSON:API sends them.
func addIncluded(app *facts.App, s *solve.Scope, t *facts.Table) {
	if !t.Shows("relationships") {
		return
	}
	included := model.Included{Tables: map[string]*model.Table{}}
	for _, other := range app.Tables {
		if types := other.Values(model.Path{"type"}); len(types) > 0 && included.Tables[types[0].Text()] == nil {
			included.Tables[types[0].Text()] = other.Table
		}
	}
	s.Add(solve.Operand{Expr: included, Name: "included", FromRequest: true})
}
