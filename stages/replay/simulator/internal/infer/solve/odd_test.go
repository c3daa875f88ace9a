package solve_test

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func TestAnOddCallLeavesTheRuleForTheOthers(t *testing.T) {
	const calls, odd = 12, 5
	for query, want := range map[string]string{
		"quick=1": "if query.quick is absent then each else -1",
		"":        "each",
	} {
		s := &solve.Scope{}
		for i := range calls {
			request := &evidence.Request{Method: "GET"}
			if i == odd {
				request.Query = query
			}
			s.Examples = append(s.Examples, solve.Example{Env: &model.Env{Request: model.Decode(request, nil), Item: model.Int(int64(i*i + 1))}})
		}
		s.Add(solve.Operand{Expr: model.Field{Source: model.FromItem}, Name: "total"})
		s.Add(solve.Operand{Expr: model.Query("quick"), Name: "quick"})
		app := facts.NewApp(t.Context(), facts.Options{MaxRules: 4096})
		p := solve.Ask(app, s, model.Path{"total"}, func(i int) (jsonview.Value, bool) {
			if i == odd {
				return model.Int(-1), true
			}
			return s.Examples[i].Env.Item, true
		})
		check(t, p.Solve(), "odd-call", want)
	}
}
