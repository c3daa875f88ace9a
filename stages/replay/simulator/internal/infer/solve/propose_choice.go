package solve

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeChoice suggests a value that goes with each of the few values of a column whose name is part of this one's,
// as status_label goes with status. Some value must have been seen twice, or any two columns would fit.
func proposeChoice(h *Problem, try func(model.Expr) bool) {
	const fewValues = 12
	if h.Table == nil || h.Branched || len(h.At) != 1 || !pick.Every(h.Expected, jsonview.Value.IsScalar) || pick.Some(h.Expected, layout.IsClock) {
		return
	}
	for _, a := range pick.Filter(h.usable(), func(a *Operand) bool { return a.Column != "" && len(a.Name) > 2 }) {
		if field, ok := a.Expr.(model.Field); !ok || len(field.Path) > 1 || !strings.Contains(h.word().folded, words.Stem(a.Name)) || a.Column == h.Table.Key {
			continue
		}
		choice := model.Choice{By: a.Expr, Cases: map[string]jsonview.Value{}, Else: usual(h.Expected)}
		var rows []string
		for i, at := range h.Cases {
			choice.Cases[h.Value(a, at).Text()], rows = h.Expected[i], pick.AppendNew(rows, h.Examples[at].Env.Row.Key)
		}
		if n := len(choice.Cases); n > 1 && n <= fewValues && n < len(rows) && try(choice) {
			return
		}
	}
}
